// A <button data-sort> in a heading sorts the table by that column: by each cell's data-value, else its text.
const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });

document.addEventListener("click", ({ target }) => {
  const heading = target.closest("[data-sort]")?.closest("th");
  if (!heading) return;
  const numeric = heading.classList.contains("numeric");
  const descending = heading.ariaSort ? heading.ariaSort === "ascending" : numeric;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = descending ? "descending" : "ascending";

  const body = heading.closest("table").tBodies[0];
  const key = (row) => {
    const cell = row.cells[heading.cellIndex];
    return numeric ? parseFloat(cell?.dataset.value) : (cell?.textContent.trim() ?? "");
  };
  const compare = (a, b) => {
    if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) - Number.isNaN(b); // Undefined goes last.
    return (numeric ? a - b : collator.compare(a, b)) * (descending ? -1 : 1);
  };
  body.append(...[...body.rows].sort((a, b) => compare(key(a), key(b))));
});
