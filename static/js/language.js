// <button data-language="ru"> is the language switch.
document.addEventListener("click", ({ target }) => {
  if (!target.dataset.language) return;
  document.cookie = `intan_language=${target.dataset.language}; path=/; max-age=31536000; samesite=lax`;
  location.reload();
});
