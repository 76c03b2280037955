// A file dropped anywhere on a page with a .drop label goes to that label's input.
const zone = () => document.querySelector(".drop");

addEventListener("dragover", (event) => {
  if (!zone() || !event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  zone().classList.add("dragging");
});

addEventListener("dragleave", () => zone()?.classList.remove("dragging"));

addEventListener("drop", (event) => {
  if (!zone() || !event.dataTransfer.files.length) return;
  event.preventDefault();
  zone().classList.remove("dragging");
  const first = new DataTransfer();
  first.items.add(event.dataTransfer.files[0]);
  zone().control.files = first.files;
  zone().control.dispatchEvent(new Event("change", { bubbles: true }));
});

// <select data-destination> holds the API call of the form that it is in.
document.addEventListener("submit", ({ target }) => {
  const destination = target.querySelector("[data-destination]");
  if (destination) target.dataset.api = destination.value;
}, { capture: true });
