// An open <details class="menu"> closes on Escape, and on a click elsewhere.
const openMenu = () => document.querySelector(".menu[open]");

document.addEventListener("click", ({ target }) => target.closest(".menu, dialog") || openMenu()?.removeAttribute("open"));
document.addEventListener("keydown", ({ key }) => {
  const menu = openMenu();
  if (key !== "Escape" || !menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
