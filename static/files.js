// A large file takes a while, and the browser's own spinner is easy to miss on a phone.
let ticking;
const showWorking = (form) => {
  const working = form.querySelector("[data-working]");
  if (!working) return;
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
};
addEventListener("submit", ({ target, defaultPrevented }) => defaultPrevented || showWorking(target));
document.addEventListener("tap:sending", ({ detail }) => showWorking(detail.tap.form));
const finished = () => {
  clearInterval(ticking);
  for (const working of document.querySelectorAll("[data-working]")) working.hidden = true;
};
document.addEventListener("tap:answered", ({ detail }) => detail.done || finished());
addEventListener("pageshow", finished);
addEventListener("file-saved", finished);
