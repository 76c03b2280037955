// The editor of templates/fields/costs.html. Its value is the JSON in its one named input.
import { call, Problem } from "./api.js";
import { numberOrText, typed } from "./inputs.js";

const MOST_ROWS = 300;
const AMOUNTS = ["cost", "group_cost"];
const place = () => document.querySelector("[data-costs-project]").dataset;
const holder = (editor) => editor.querySelector("input[name]");
const costsIn = (editor) => JSON.parse(holder(editor).value || "[]");

function addRow(editor, item = {}) {
  const row = editor.querySelector("template").content.firstElementChild.cloneNode(true);
  for (const input of row.querySelectorAll("input")) input.value = typed(item[input.dataset.key]) ?? "";
  return editor.querySelector("tbody").appendChild(row);
}

function draw(editor) {
  const costs = costsIn(editor);
  const editable = costs.length > 0 && costs.length <= MOST_ROWS;
  editor.querySelector("tbody").replaceChildren();
  if (editable) costs.forEach((item) => addRow(editor, item));
  editor.querySelector(".scroll").hidden = editor.querySelector("[data-costs=add]").hidden = !editable;
  editor.querySelector("[data-costs=type]").hidden = costs.length > 0;
  editor.querySelector("[data-costs=clear]").hidden = !costs.length;
  say(editor, costs.length > MOST_ROWS ? editor.dataset.counted.replace("{count}", costs.length) : "");
  editor.dataset.drawn = "";
}

function say(editor, text, bad = false) {
  Object.assign(editor.querySelector("[role=status]"), { textContent: text, className: bad ? "bad" : "" });
}

function store(editor, costs) {
  holder(editor).value = costs.length ? JSON.stringify(costs) : "";
}

function typedCosts(editor) {
  const items = [...editor.querySelectorAll("tbody tr")].map((row) => {
    const item = { feature: "", cost: "" };
    for (const { dataset, value } of row.querySelectorAll("input")) {
      if (value.trim()) item[dataset.key] = AMOUNTS.includes(dataset.key) ? numberOrText(value) : value.trim();
    }
    return item;
  });
  return items.filter((item) => item.feature);
}

async function oneForEachFeature(editor) {
  const { columns } = await call("GET", `/api/v1/datasets/${place().costsDataset}`);
  const features = columns.filter((column) => column.role === "feature");
  if (features.length > MOST_ROWS) throw new Problem({ detail: editor.dataset.tooMany });
  return features.map((column) => ({ feature: column.name, cost: 1 }));
}

async function uploaded(file) {
  const body = new FormData();
  body.append("file", file);
  let list = await call("POST", `/api/v1/projects/${place().costsProject}/cost_lists?wait=30`, body);
  while (["queued", "running"].includes(list.status)) list = await call("GET", `/api/v1/cost_lists/${list.id}?wait=30`);
  if (list.error) throw new Problem({ detail: list.error.text });
  return list.costs ?? [];
}

// The form cannot be sent meanwhile, or it would go without the costs.
async function replaceCosts(editor, coming) {
  const { form } = holder(editor);
  form.ariaBusy = "true";
  try {
    store(editor, await coming);
    draw(editor);
  } catch (problem) {
    say(editor, problem.message, true);
  } finally {
    form.ariaBusy = null;
  }
}

document.addEventListener("click", ({ target }) => {
  const editor = target.closest(".costs");
  const action = target.dataset.costs;
  if (action === "type") replaceCosts(editor, oneForEachFeature(editor));
  if (action === "clear") replaceCosts(editor, []);
  if (action === "add") addRow(editor).querySelector("input").focus();
});

document.addEventListener("input", ({ target }) => {
  const editor = target.closest(".costs");
  if (editor && target.dataset.key) store(editor, typedCosts(editor));
});

document.addEventListener("change", ({ target }) => {
  const editor = target.closest(".costs");
  if (editor && target.name) draw(editor);
  if (editor && target.files?.length) replaceCosts(editor, uploaded(target.files[0])).then(() => (target.value = ""));
});

const drawNew = () => document.querySelectorAll(".costs:not([data-drawn])").forEach(draw);
document.addEventListener("regions:changed", drawNew);
drawNew();
