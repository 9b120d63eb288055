// Keeps one page, the player's own sheets, for service-worker.js to show when there is no signal.
// The cache is named after that page's address, which names the account.
document.querySelector("[data-signs-out]")?.addEventListener("submit", () => {
  // What keep.js and send.js still hold.
  sessionStorage.clear();
  for (const key of Object.keys(localStorage)) if (key.startsWith("typed:")) localStorage.removeItem(key);
});

(async () => {
  if (!navigator.serviceWorker || !window.caches) return; // plain http has neither
  const { copy, urgent } = document.currentScript.dataset;
  const PAUSE = 5000;
  let timer;

  const wipe = async (except) => {
    for (const name of await caches.keys()) if (name !== except) await caches.delete(name);
  };

  const save = async () => {
    timer = null;
    sessionStorage.savedAt = Date.now();
    // Opened first: if somebody signs out meanwhile, this is no longer a cache that can be found.
    const cache = await caches.open(copy);
    const reply = await fetch(copy, { redirect: "manual" });
    if (reply.type === "opaqueredirect" || reply.status === 404) return caches.delete(copy);
    if (!reply.ok) return;
    const links = (await reply.clone().text()).matchAll(/(?:href|src)="(\/static\/[^"]+)"/g);
    const assets = new Set([...links].map((link) => new URL(link[1], location).href));
    await cache.addAll([...assets]);
    await cache.put("/offline/", reply);
    for (const { url } of await cache.keys()) {
      if (url.includes("/static/") && !assets.has(url)) await cache.delete(url);
    }
  };

  const saveSoon = () => {
    // A page that is not found may mean that she has been removed, and her copy must go at once.
    const wait = urgent ? 0 : Math.max(PAUSE - Math.abs(Date.now() - (sessionStorage.savedAt ?? 0)), 0);
    timer ??= setTimeout(() => save().catch(() => {}), wait); // with no signal the old copy stays
  };

  // Signing out wipes the copy even if the server cannot be reached.
  document.querySelector("[data-signs-out]")?.addEventListener("submit", () => {
    clearTimeout(timer);
    wipe();
  });
  await wipe(copy);
  if (!copy) return sessionStorage.removeItem("savedAt");
  await navigator.serviceWorker.register("/service-worker.js").catch(() => {}); // a browser may refuse
  await navigator.serviceWorker.ready;
  saveSoon();
  document.addEventListener("htmx:afterSwap", saveSoon);
})();
