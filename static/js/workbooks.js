// A large workbook takes up to a minute to write, so its link shows that it is busy until the file is here.
document.addEventListener("click", async (event) => {
  const link = event.target.closest('a[href*="format=xlsx"]');
  if (!link) return;
  event.preventDefault();
  if (link.ariaBusy) return;
  link.ariaBusy = "true";
  try {
    const reply = await fetch(link.href);
    if (!reply.ok) return location.assign(link.href); // That page says why.
    const [, encoded, plain] = reply.headers.get("content-disposition").match(/utf-8''(.*)|"(.*)"/);
    const href = URL.createObjectURL(await reply.blob());
    Object.assign(document.createElement("a"), { href, download: plain ?? decodeURIComponent(encoded) }).click();
    URL.revokeObjectURL(href);
  } finally {
    link.ariaBusy = null;
  }
});
