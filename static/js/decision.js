// The Compare form's decision rule: a menu and a number, kept in step with the hidden field that is sent.
import { numberOrText, typed } from "./inputs.js";

const kind = document.getElementById("decision-kind");
const value = document.getElementById("decision-value");
const sent = kind.form.elements.decision;
const field = value.closest(".field");

function showValue() {
  field.hidden = !kind.selectedOptions[0].dataset.usual;
  field.firstElementChild.textContent = kind.selectedOptions[0].text;
}

function write() {
  const number = numberOrText(value.value);
  const decision = field.hidden ? kind.value : { [kind.value]: kind.value === "costs" ? { false_negative: number } : number };
  sent.value = decision && JSON.stringify(decision);
}

function read() {
  const decision = JSON.parse(sent.value || "null") ?? "";
  const [name, number] = typeof decision === "string" ? [decision] : Object.entries(decision)[0];
  const cost = number?.false_negative && number.false_negative / (number.false_positive ?? 1);
  kind.value = name;
  value.value = typed(name === "costs" ? cost : number) ?? "";
  showValue();
}

kind.addEventListener("change", () => {
  value.value = typed(Number(kind.selectedOptions[0].dataset.usual));
  showValue();
  write();
});
value.addEventListener("input", write);
kind.form.addEventListener("api:problem", ({ detail }) => detail.field === "decision" && (detail.input = value));
read();
