// The Compare form: turns ticked methods and their settings into the API's candidates, and back.
import { call } from "./api.js";
import { collect, isChanged } from "./inputs.js";
import { ALL, setValue, severalOf } from "./values.js";

const form = document.getElementById("compare");
const common = document.getElementById("common");
const otherTables = [...form.querySelectorAll("[name='dataset_ids[]']")];
const inputsOf = (box) => (box ? [...box.querySelectorAll("[name]")] : []);
const named = (box, name) => inputsOf(box).find((input) => input.name === name);
const copyOf = (id) => document.getElementById(id).content.cloneNode(true);
const PARAMETER = /^(selector\.)?params\./;
let sent = [];
let latestEstimate, estimateTimer;

function prepare(box) {
  const holder = box.querySelector("[data-preparation]");
  if (!holder.children.length) holder.append(copyOf("preparation"));
  offerAllValues(box);
}

function offerAllValues(box) {
  for (const menu of box.querySelectorAll("select")) {
    const choices = [...menu.options].map((option) => option.value).filter(Boolean);
    if (PARAMETER.test(menu.name) && choices.length > 1 && !choices.includes(ALL)) menu.add(new Option(form.dataset.allValues, ALL));
  }
}

function addVariant(row) {
  const variant = row.cloneNode(true);
  variant.querySelector("[data-preparation]").replaceChildren();
  for (const input of variant.querySelectorAll("input:not([type=checkbox]), textarea")) input.value = input.defaultValue;
  for (const input of variant.querySelectorAll("[type=checkbox]")) input.checked = input.defaultChecked;
  row.after(variant);
  prepare(variant);
  named(variant, "chosen").checked = true;
  return variant;
}

// A method's own settings come last, so they win over those for all methods.
function inputsFor(row) {
  const own = inputsOf(row).filter(isChanged);
  const overridden = (input) => own.some((mine) => mine.dataset.step && input.name.startsWith(`${mine.dataset.step}.`));
  return [...inputsOf(common).filter((input) => isChanged(input) && !overridden(input)), ...own];
}

function candidateOf(row) {
  const inputs = inputsFor(row).filter((input) => input.name !== "chosen");
  const several = Object.fromEntries(
    inputs.filter((input) => PARAMETER.test(input.name) && severalOf(input)).map((input) => [input.name.replace("params.", ""), severalOf(input)]),
  );
  const single = inputs.filter((input) => !(PARAMETER.test(input.name) && severalOf(input)));
  const { several: mode = "sweep", ready_space: readySpace, ...candidate } = collect(single, { algorithm: row.dataset.key, params: {} });
  for (const shared of form.querySelectorAll("[data-shared]")) {
    const unset = named(row, `params.${shared.name}`)?.value === "";
    if (unset && severalOf(shared)) several[shared.name] = severalOf(shared);
    else if (unset) collect([shared], candidate.params);
  }
  return { ...candidate, ...(readySpace && { tune: true }), ...(Object.keys(several).length && { [mode]: several }) };
}

function fill(box, values, prefix = "") {
  for (const [key, value] of Object.entries(values)) {
    const input = named(box, prefix + key);
    if (input) setValue(input, value);
    else if (value?.constructor === Object) fill(box, value, `${prefix}${key}.`);
  }
}

const rowOf = (algorithm) => [...form.querySelectorAll(".method")].findLast((each) => each.dataset.key === algorithm);

// Takes out of the candidates, and returns, the commonest value of a setting that they all have.
// Left in each method, it would win over a new value for all methods.
function takeShared(candidates, read, drop) {
  const values = candidates.map((each) => JSON.stringify(read(each) || undefined));
  if (!values.length || values.includes(undefined)) return undefined;
  const count = (value) => values.filter((each) => each === value).length;
  const commonest = values.reduce((best, value) => (count(value) > count(best) ? value : best));
  if (count(commonest) === 1 && values.length > 1) return undefined;
  candidates.filter((_, at) => values[at] === commonest).forEach(drop);
  return JSON.parse(commonest);
}

function restoreShared(candidates) {
  for (const key of ["imputer", "scaling", "selector", "log", "standardise_rows", "log_ratios", "correct_batches", "categories"]) {
    const severalIn = (each) => [each.sweep, each.tune].flatMap((space) => Object.entries(space ?? {})).filter(([name]) => name.startsWith(`${key}.`));
    const shared = takeShared(candidates, (each) => each[key] && [each[key], severalIn(each)], (each) => {
      delete each[key];
      for (const [name] of severalIn(each)) for (const space of [each.sweep, each.tune]) delete space?.[name];
    });
    if (!shared) continue;
    fill(common, { [key]: shared[0] });
    for (const [name, values] of shared[1]) fill(common, { [parameterName(name)]: values });
    common.open = true;
  }
  for (const input of form.querySelectorAll("[data-shared]")) {
    const takers = candidates.filter((each) => named(rowOf(each.algorithm), `params.${input.name}`));
    const value = takeShared(takers, (each) => each.params?.[input.name] ?? each.sweep?.[input.name], (each) => {
      for (const values of [each.params, each.sweep]) delete values?.[input.name];
    });
    if (value) setValue(input, value);
  }
}

function restore({ candidates: all, dataset_ids: tables, test_dataset_ids: tests, ...plan }) {
  // Without the baseline, which is always added, and what the page names as left out.
  const candidates = all.filter((each) => rowOf(each.algorithm));
  restoreShared(candidates);
  for (const tick of form.querySelectorAll("[name=chosen]")) tick.checked = false;
  for (const { algorithm, sweep = {}, tune = false, ...settings } of candidates) {
    let row = rowOf(algorithm);
    if (named(row, "chosen").checked) row = addVariant(row);
    prepare(row);
    fill(row, { ...settings, chosen: true, ready_space: tune === true, several: tune.constructor === Object ? "tune" : "sweep" });
    for (const [name, values] of Object.entries({ ...sweep, ...tune })) fill(row, { [parameterName(name)]: values });
    row.querySelector("details").open = inputsOf(row).some((input) => input.name !== "chosen" && isChanged(input));
    row.parentElement.closest("details")?.setAttribute("open", "");
  }
  fill(form, plan);
  for (const tick of otherTables) tick.checked = tables.includes(Number(tick.value));
  showTestTables();
  tests?.forEach((test, at) => {
    const holder = at ? otherTables.find((tick) => Number(tick.value) === tables[at]).closest("div") : form;
    fill(holder, { "test_dataset_ids[]": test });
  });
}

const parameterName = (name) => (name.startsWith("selector.") ? name.replace(".", ".params.") : `params.${name}`);

// Each ticked table has a menu of its own, so the two lists of ids are sent in the same order.
function showTestTables() {
  const field = document.getElementById("test-table");
  if (!field) return;
  field.hidden = field.control.disabled = form.elements.protocol.value !== "test_table";
  for (const tick of otherTables) {
    const menu = tick.parentElement.nextElementSibling;
    if (field.hidden || !tick.checked) menu?.remove();
    else if (!menu) tick.parentElement.after(copyOf("its-test-table"));
  }
}

const chosenRows = () => [...form.querySelectorAll(".method")].filter((row) => named(row, "chosen").checked);

function experimentOf(rows) {
  const plan = [...inputsOf(document.getElementById("plan")), form.elements.name];
  return collect(plan, { ...JSON.parse(form.dataset.body), candidates: rows.map(candidateOf) });
}

// A plan that would be refused has no estimate; pressing the button says why.
async function showEstimate() {
  const output = document.getElementById("estimate");
  if (!output) return;
  const asked = (latestEstimate = call("POST", "/api/v1/estimates", experimentOf(chosenRows())).catch(() => ({ text: "" })));
  const { text } = await asked;
  if (asked === latestEstimate) output.textContent = text;
}

form.addEventListener("api:request", ({ detail: request }) => {
  clearTimeout(estimateTimer);
  sent = chosenRows();
  if ("adding" in form.dataset) request.body = sent[0] ? candidateOf(sent[0]) : {};
  else request.body = experimentOf(sent);
});

form.addEventListener("api:problem", ({ detail }) => {
  const [, position, rest] = detail.field?.match(/^candidates\.(\d+)\.?(.*)$/) ?? [];
  const row = sent[position];
  if (!row) return;
  const name = rest.replace(/^(?:sweep|tune)\.(.*)/, (_, swept) => parameterName(swept));
  const shared = [...form.querySelectorAll("[data-shared]")].find((input) => input.value && name === `params.${input.name}`);
  detail.input = inputsFor(row).findLast((input) => input.name === name) ?? shared ?? named(row, name) ?? named(row, "chosen");
});

form.addEventListener("change", ({ target }) => {
  if (target.dataset.step) {
    const fields = target.closest("[data-preparation]").querySelector(`[data-step-of=${target.dataset.step}]`);
    fields.replaceChildren(...(target.value ? [copyOf(`${target.dataset.step}-${target.value}`)] : []));
    fields.hidden = !fields.children.length;
    offerAllValues(fields);
  }
  // Changing a method's settings means wanting it. Selection may also lift an objection to a wide table.
  const row = target.closest(".method");
  if (row && target.name !== "chosen") Object.assign(named(row, "chosen"), { checked: true, disabled: false });
  showTestTables();
  clearTimeout(estimateTimer);
  estimateTimer = setTimeout(showEstimate, 300);
});

form.addEventListener("toggle", ({ target }) => target.parentElement.matches(".method") && prepare(target), { capture: true });
form.addEventListener("click", ({ target }) => "variant" in target.dataset && addVariant(target.closest(".method")).scrollIntoView({ block: "nearest" }));

if (common) prepare(common);
const start = JSON.parse(form.dataset.start);
if (start) restore(start);
const ticked = [...form.querySelectorAll(".method")].find((row) => row.dataset.key === new URLSearchParams(location.search).get("tick"));
if (ticked) {
  named(ticked, "chosen").checked = true;
  ticked.parentElement.closest("details")?.setAttribute("open", "");
}
showTestTables();
showEstimate();
