// A large file takes a while, and the browser's own spinner is easy to miss on a phone.
let ticking;
addEventListener("submit", (event) => {
  const working = event.target.querySelector("[data-working]");
  if (!working || event.defaultPrevented) return;
  const started = Date.now();
  clearInterval(ticking);
  working.hidden = false;
  ticking = setInterval(async () => {
    working.querySelector("time").textContent = `${Math.round((Date.now() - started) / 1000)} s`;
    const reply = working.dataset.working && (await fetch(working.dataset.working).catch(() => {}));
    const { doing, done, total } = reply?.ok ? await reply.json() : {};
    if (!total) return;
    working.querySelector("[role=status]").textContent = `${doing}: ${done} / ${total}`;
    working.querySelector("progress").value = done / total;
  }, 1000);
});
const finished = () => {
  clearInterval(ticking);
  for (const working of document.querySelectorAll("[data-working]")) working.hidden = true;
};
addEventListener("pageshow", finished);
addEventListener("file-saved", finished);
