// The Table page. Names of columns and classes may hold any character, so they travel in data- attributes.
import { refresh } from "./regions.js";

const SEARCH_DELAY_MS = 200;
const part = (within, name) => within.querySelector(`[data-part="${name}"]`);
const list = (text) => text.split(";").map((item) => item.trim()).filter(Boolean);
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
    body.columns = [{ ...many, type, role }, ...single].filter((change) => change.type || change.role);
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
    const values = list(part(form, "values").value);
    options.filters.push({ column: part(form, "column").value, values: values.length ? values : [""], action: part(form, "action").value });
  },
};

document.addEventListener("api:request", ({ target, detail }) => complete[target.dataset.kind]?.(target, detail.body), { capture: true });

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
