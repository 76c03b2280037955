// <form data-api="POST /api/v1/things"> sends its fields as JSON, or as multipart if its enctype says so.
//   data-body     JSON that the fields are added to. A field named "a.b" nests; "a[]" collects a list.
//   data-next     where to go then, with {id} and the like filled from the reply. By default the page refreshes.
//   data-confirm  a question to ask first.
//   data-edits    send only the fields that were changed, so that an old page undoes nobody's work. If it is
//                 "texts", also send what they were, and the server refuses to overwrite a newer text.
//   data-shows    on an element inside it: show that key of the reply there, and stay.
// A page's own script may change `event.detail` in "api:request" (method, path, body), and map a
// refusal's field to an input's name in "api:problem".
import { call, Problem, words } from "./api.js";
import { collect, isChanged } from "./inputs.js";
import { refresh } from "./regions.js";

// The API quotes a field by its key, but a person knows it by its label.
function titled(text, input) {
  const title = input.closest(".field")?.firstElementChild.textContent.trim();
  const key = input.name.split(".").pop();
  return text.replace(/(?<=\p{Pi})[\w.]+(?=\p{Pf})/u, (quoted) => (title && quoted.split(".").pop() === key ? title : quoted));
}

function showProblem(form, problem) {
  const detail = { field: problem.field, input: null };
  form.dispatchEvent(new CustomEvent("api:problem", { detail }));
  const input = detail.input ?? [...form.elements].find((each) => each.name === detail.field && each.type !== "hidden");
  const message = Object.assign(document.createElement("p"), { className: "form-error", role: "alert" });
  message.textContent = input ? titled(problem.message, input) : problem.message;
  if (input) {
    for (let box = input.closest("details"); box; box = box.parentElement.closest("details")) box.open = true;
    if (problem.code === "changed_meanwhile") input.dataset.replaces = "true";
    input.ariaInvalid = "true";
    input.focus();
  }
  (input?.closest(".field, li") ?? form.querySelector("[data-errors]") ?? form).append(message);
  message.scrollIntoView({ block: "nearest" });
}

function confirmed(question) {
  const dialog = document.getElementById("confirm");
  dialog.querySelector("p").textContent = question;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

function editsOf(form) {
  const changed = [...form.elements].filter((input) => input.name && isChanged(input));
  const was = changed.filter((input) => !input.dataset.replaces).map((input) => [input.name, input.defaultValue]);
  return collect(changed, form.dataset.edits === "texts" ? { was: Object.fromEntries(was) } : {});
}

// A switch, menu or file that was sent by itself must not go on showing what the server refused.
function takeBack(form) {
  if (form.querySelector("[data-submits]:is(select, [type=checkbox], [type=radio])")) form.reset();
  form.querySelectorAll("[data-submits][type=file]").forEach((input) => (input.value = ""));
}

function bodyOf(form) {
  if ("edits" in form.dataset) return editsOf(form);
  if (form.enctype !== "multipart/form-data") return collect(form.elements, JSON.parse(form.dataset.body ?? "{}"));
  const body = new FormData();
  for (const [name, value] of new FormData(form)) if (value.name ?? value) body.append(name, value);
  return body;
}

// Resolves to true if the browser is on its way to another page.
async function send(form) {
  const [method, path] = form.dataset.api.split(" ");
  const request = { method, path, body: method === "DELETE" ? undefined : bodyOf(form) };
  form.dispatchEvent(new CustomEvent("api:request", { detail: request }));
  const bar = form.querySelector("progress[data-upload]");
  const reply = await call(request.method, request.path, request.body, (share) => {
    if (bar) Object.assign(bar, { hidden: false, value: share });
  }).finally(() => bar && (bar.hidden = true));
  const output = form.querySelector("[data-shows]");
  if (output) {
    output.textContent = reply[output.dataset.shows];
    output.closest("[hidden]")?.removeAttribute("hidden");
  }
  if (form.dataset.next) goTo(form.dataset.next.replace(/{(\w+)}/g, (_, key) => encodeURIComponent(reply[key])));
  else if (output || form.closest("[data-region]")) return void (await refresh());
  else location.reload();
  return true;
}

function goTo(path) {
  const url = new URL(path, location.href);
  location.assign(url.origin === location.origin ? url : "/");
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.api) return;
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.confirm && !(await confirmed(form.dataset.confirm)))) return;
  form.querySelectorAll(".form-error").forEach((message) => message.remove());
  form.querySelectorAll("[aria-invalid]").forEach((input) => (input.ariaInvalid = null));
  form.ariaBusy = "true";
  let leaving = false;
  try {
    leaving = await send(form);
  } catch (error) {
    takeBack(form);
    showProblem(form, error instanceof Problem ? error : { message: words.offline });
    if (!(error instanceof Problem)) throw error;
  } finally {
    // It stays busy while the next page loads, or a second click would do the thing twice.
    if (!leaving) form.ariaBusy = null;
  }
});

// Back may bring the page as it was left.
addEventListener("pageshow", ({ persisted }) => persisted && document.querySelectorAll("form[aria-busy]").forEach((form) => (form.ariaBusy = null)));

// <input data-submits> sends its form as soon as it changes.
document.addEventListener("change", ({ target }) => "submits" in target.dataset && target.form.requestSubmit());
