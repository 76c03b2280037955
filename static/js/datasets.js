// The Table page. Names of columns and classes may hold any character, so they travel in data- attributes.
import { call } from "./api.js";
import { collect } from "./inputs.js";
import { refresh } from "./regions.js";

const SEARCH_DELAY_MS = 200;
const part = (within, name) => within.querySelector(`[data-part="${name}"]`);
const list = (text, separator = ";") => text.split(separator).map((item) => item.trim()).filter(Boolean);
const picked = (select) => (select.selectedOptions[0].defaultSelected ? undefined : select.value || undefined);
const ticked = (form) => [...form.querySelectorAll("[data-column]")].filter((row) => part(row, "tick").checked);

// Each completes the request of the form whose data-kind names it.
const complete = {
  reading(form, { options }) {
    const words = part(form, "gap-words");
    if (words && words.value !== words.defaultValue) options.gap_words = words.value.trim() ? list(words.value) : null;
  },
  columns(form, body) {
    const everyPage = part(form, "every-page");
    const [type, role] = [picked(part(form, "all-types")), picked(part(form, "all-roles"))];
    const many = everyPage?.checked ? { search: everyPage.value } : { names: ticked(form).map((row) => row.dataset.column) };
    const single = [...form.querySelectorAll("[data-column]")].map((row) => ({
      names: [row.dataset.column],
      type: picked(part(row, "type")),
      role: picked(part(row, "role")),
    }));
    body.columns.push(...[{ ...many, type, role }, ...single].filter((change) => change.type || change.role));
  },
  classes(form, { options }) {
    const [renamed, dropped] = [new Map(Object.entries(options.rename_classes)), new Set(options.drop_classes)];
    for (const row of form.querySelectorAll("[data-class]")) {
      const [old, name] = [row.dataset.class, part(row, "name").value.trim()];
      name && name !== old ? renamed.set(old, name) : renamed.delete(old);
      part(row, "keep").checked ? dropped.delete(old) : dropped.add(old);
    }
    Object.assign(options, { rename_classes: Object.fromEntries(renamed), drop_classes: [...dropped] });
  },
  filter(form, { options }) {
    const column = part(form, "column");
    // The page shows classes by their new names, and a filter speaks of them as the file does.
    const renamed = Object.entries(column.value === column.dataset.target ? JSON.parse(column.dataset.renamed) : {});
    const inFile = [...document.querySelectorAll("[data-class]")].map((row) => row.dataset.class);
    const values = list(part(form, "values").value, "\n").flatMap((value) => {
      const sources = renamed.filter(([, name]) => name === value).map(([old]) => old);
      const stays = inFile.includes(value) && !renamed.some(([old]) => old === value);
      return sources.length && !stays ? sources : [value, ...sources];
    });
    options.filters.push({ column: column.value, values: values.length ? values : [""], action: part(form, "action").value });
  },
  gaps(form, body) {
    body.columns.push({ names: [part(form, "column").value], gap_words: list(part(form, "values").value, "\n") });
  },
};

const isChanged = (input) => (input.options ? !input.selectedOptions[0]?.defaultSelected : input.value !== input.defaultValue);

// Whichever button asks for the new version, it takes every pending change, and only what was changed.
function gatherChanges({ target, detail }) {
  if (!detail.path.endsWith("/versions")) return;
  const pending = [...document.querySelectorAll(".apply:not([hidden])")].map((bar) => bar.closest("form"));
  const body = { options: {}, columns: [] };
  for (const form of new Set([target, ...pending])) {
    const { options, columns = [], ...rest } = JSON.parse(form.dataset.body ?? "{}");
    Object.assign(body, rest, { options: { ...options, ...body.options }, columns: [...body.columns, ...columns] });
    if (!form.checkValidity()) continue;
    collect([...form.elements].filter(isChanged), body);
    complete[form.dataset.kind]?.(form, body);
  }
  detail.body = body;
}

document.addEventListener("api:request", gatherChanges, { capture: true });

// A very wide table's menus get the rest of its columns when they are first used.
document.addEventListener("focusin", async ({ target }) => {
  const path = target.dataset?.allColumns;
  if (!path) return;
  delete target.dataset.allColumns;
  const [{ columns }, offered] = [await call("GET", path), new Set([...target.options].map((option) => option.value))];
  const more = document.createDocumentFragment();
  for (const { name } of columns) if (!offered.has(JSON.stringify(name))) more.append(new Option(name, JSON.stringify(name)));
  target.append(more);
});

let searchTimer;

function search(text) {
  const url = new URL(location.href);
  url.search = new URLSearchParams(text ? { q: text } : {});
  history.replaceState(null, "", url);
  clearTimeout(searchTimer);
  searchTimer = setTimeout(refresh, SEARCH_DELAY_MS);
}

document.addEventListener("input", ({ target }) => {
  if (target.id === "column-search") return search(target.value);
  const form = target.closest("form.version");
  if (!form) return;
  if (target.dataset.part === "tick-all") form.querySelectorAll('[data-part="tick"]').forEach((box) => (box.checked = target.checked));
  if (target.dataset.part?.startsWith("tick")) form.querySelector(".bulk").hidden = !ticked(form).length;
  else form.querySelector(".apply").hidden = false;
});

// Going on would drop a change that has not been applied.
document.getElementById("go-on")?.addEventListener("click", (event) => {
  const pending = document.querySelector(".apply:not([hidden])");
  if (!pending) return;
  event.preventDefault();
  pending.querySelector(".form-error")?.removeAttribute("hidden");
  pending.querySelector("button").focus();
});

document.addEventListener("reset", ({ target }) => target.querySelectorAll(".apply, .bulk").forEach((bar) => (bar.hidden = true)));
