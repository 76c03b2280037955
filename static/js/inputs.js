// What a form's inputs hold, as the API takes it.
const DECIMAL_MARK = (0.5).toLocaleString(document.documentElement.lang)[1];

export const typed = (value) => (typeof value === "number" ? String(value).replace(".", DECIMAL_MARK) : value);

export function valueOf(input) {
  if (input.type === "checkbox" && !input.hasAttribute("value")) return input.checked;
  if (["checkbox", "radio"].includes(input.type) && !input.checked) return undefined;
  if (input.value === "" && !("keepEmpty" in input.dataset)) return "nullable" in input.dataset ? null : undefined;
  if ("json" in input.dataset) return JSON.parse(input.value);
  if ("lines" in input.dataset) return input.value.split("\n").map((line) => line.trim()).filter(Boolean);
  if ("number" in input.dataset) return numberOrText(input.value);
  return input.value;
}

// Where the decimal mark is a point, 1,500 may be either number, so it is refused instead of guessed.
export const isAmbiguous = (text) => DECIMAL_MARK === "." && /^\s*[1-9]\d{0,2}(,\d{3})+\s*$/.test(text);

// Either decimal mark is accepted, and spaces between thousands; what is not a number goes as typed, for the server to name.
export function numberOrText(text) {
  if (isAmbiguous(text)) return text;
  const number = Number(text.replace(",", ".").replace(/(?<=^\s*-?\d{1,3}(?:\s\d{3})*)\s(?=\d{3}(?!\d))/g, ""));
  return Number.isFinite(number) && text.trim() ? number : text;
}

export function collect(inputs, body = {}) {
  for (const input of inputs) {
    const value = input.name && !input.matches(":disabled") ? valueOf(input) : undefined;
    if (value === undefined) continue;
    const path = input.name.replace(/\[]$/, "").split(".");
    const last = path.pop();
    const holder = path.reduce((parent, key) => (parent[key] ??= {}), body);
    holder[last] = input.name.endsWith("[]") ? [...(holder[last] ?? []), value] : value;
  }
  return body;
}

export function isChanged(input) {
  if (input.type === "checkbox") return input.checked !== input.defaultChecked;
  if (input.options) return !input.selectedOptions[0]?.defaultSelected && (input.selectedIndex > 0 || input.querySelector("[selected]") !== null);
  return input.type === "hidden" ? valueOf(input) !== undefined : input.value !== input.defaultValue;
}
