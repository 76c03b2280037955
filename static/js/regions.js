// An element with an id and data-region is replaced when the server's version of it changes:
// over and over while the page holds a data-live element, on following <a data-swap>, and on changing
// a control with data-query and a name. The address always says what is shown, so Reload and Back work.
import { typed } from "./inputs.js";

const POLL_MS = 500;
const served = new Map([...document.querySelectorAll("[data-region]")].map((region) => [region.id, region.outerHTML]));
let latest = 0;
let timer;

export async function refresh() {
  clearTimeout(timer);
  const mine = ++latest;
  const response = await fetch(location.href, { headers: { Accept: "text/html" } }).catch(() => null);
  const text = await response?.text().catch(() => null);
  if (mine !== latest) return;
  if (!text || response.status >= 500) return void (timer = setTimeout(refresh, 6 * POLL_MS));
  const fresh = [...new DOMParser().parseFromString(text, "text/html").querySelectorAll("[data-region]")];
  if (!fresh.length || fresh.some((region) => !document.getElementById(region.id))) return location.reload();
  for (const region of fresh) if (served.get(region.id) !== region.outerHTML) replace(region);
  document.dispatchEvent(new Event("regions:changed"));
  keepLive();
}

function replace(region) {
  const focused = document.activeElement.id;
  served.set(region.id, region.outerHTML);
  document.getElementById(region.id).replaceWith(region);
  document.getElementById(focused)?.focus({ preventScroll: true });
}

function keepLive() {
  const live = document.querySelector("[data-live]");
  if (live) timer = setTimeout(refresh, (Number(live.dataset.live) || POLL_MS) * (document.hidden ? 10 : 1));
}

function show(url) {
  history.pushState(null, "", url);
  refresh();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-swap]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  show(link.href);
});

document.addEventListener("change", ({ target }) => {
  if (!("query" in target.dataset)) return;
  const url = new URL(location.href);
  url.searchParams.set(target.name, target.value);
  show(url);
});

// While a slider is dragged, the box beside it shows the number.
document.addEventListener("input", ({ target }) => {
  if (target.matches(".slider [type=range]")) target.nextElementSibling.value = typed(target.valueAsNumber);
});

addEventListener("popstate", () => served.size && refresh());
keepLive();
