// Several values typed into one field: a list "1; 3; 9" or "1 3 9", or a range "0.01..100".
import { isAmbiguous, numberOrText, typed } from "./inputs.js";

export const ALL = "*";
const RANGE_STEPS = 5;

// A space parts two values, unless what follows can only be thousands, as in "1 000".
const bySpaces = (text) => text.split(/ +(?!0\d\d(?!\d))/).filter((item) => item.trim());

export function severalOf(input) {
  if (input.value === ALL && input.options) return [...input.options].map((option) => option.value).filter((value) => value && value !== ALL);
  if (!("number" in input.dataset) || isAmbiguous(input.value)) return null;
  const ends = input.value.split(/\.\.+|…/);
  if (ends.length === 2) {
    const [low, high] = ends.map(numberOrText);
    return { low, high, steps: RANGE_STEPS, log: low > 0 && high / low >= 100 };
  }
  // A comma is a decimal mark only where a fraction is possible and nothing else explains it.
  const commasSeparate = !input.value.includes(";") && (input.dataset.number === "integer" || /,\s|,.*,|\./.test(input.value));
  const items = input.value.trim().split(commasSeparate && input.value.includes(",") ? "," : ";").flatMap(bySpaces);
  return items.length > 1 ? items.map(numberOrText) : null;
}

export function setValue(input, value) {
  if (input.type === "checkbox") input.checked = Boolean(value);
  else if ("json" in input.dataset) input.value = JSON.stringify(value);
  else if ("lines" in input.dataset) input.value = (value ?? []).join("\n");
  else if (value?.low !== undefined) input.value = `${typed(value.low)}..${typed(value.high)}`;
  else if (Array.isArray(value)) input.value = input.options ? ALL : value.map(typed).join("; ");
  else input.value = typed(value) ?? "";
  input.dispatchEvent(new Event("change", { bubbles: true }));
}
