// The address holds only the filters that are set.
const search = document.getElementById("search");
search.addEventListener("change", ({ target }) => target.type !== "search" && search.requestSubmit());
search.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

const chosen = document.getElementById("chosen");
function allowComparing() {
  if (chosen) chosen.querySelector("button").disabled = !new FormData(chosen).has("experiment_id");
}
document.addEventListener("change", allowComparing);
addEventListener("pageshow", allowComparing);
