// Loaded on every page. Behaviour is asked for with data- attributes; see each module.
import "./charts.js";
import "./drop.js";
import "./forms.js";
import "./regions.js";
import "./sorting.js";
import "./workbooks.js";

// <button data-language="ru"> is the language switch.
document.addEventListener("click", ({ target }) => {
  if (!target.dataset.language) return;
  document.cookie = `intan_language=${target.dataset.language}; path=/; max-age=31536000; samesite=lax`;
  location.reload();
});

// An open <details class="menu"> closes on Escape, and on a click elsewhere.
const openMenu = () => document.querySelector(".menu[open]");

document.addEventListener("click", ({ target }) => target.closest(".menu, dialog") || openMenu()?.removeAttribute("open"));
document.addEventListener("keydown", ({ key }) => {
  const menu = openMenu();
  if (key !== "Escape" || !menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
