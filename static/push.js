// Says whether this device can have push, and subscribes it. service-worker.js shows what comes.
(async () => {
  const section = document.getElementById("push");
  const form = section.querySelector("[data-state=off]");
  const show = (...states) => {
    for (const part of section.querySelectorAll("[data-state]")) part.hidden = !states.includes(part.dataset.state);
  };

  if (!isSecureContext) return show("plain");
  // Only Apple's phones and tablets have `standalone` as well as a touch screen.
  const isIphone = "standalone" in navigator && navigator.maxTouchPoints > 0;
  if (!window.PushManager || !navigator.serviceWorker) return show(isIphone ? "iphone" : "unable");
  if (Notification.permission === "denied") return show("blocked");

  const registration = await navigator.serviceWorker.register("/service-worker.js").catch(() => null);
  if (!registration) return show("unable");
  const { pushManager } = await navigator.serviceWorker.ready;
  const current = await pushManager.getSubscription();
  const row = [...section.querySelectorAll("[data-endpoint]")].find((x) => x.dataset.endpoint === current?.endpoint);
  if (row) {
    row.querySelector(".badge").hidden = false;
    return show("on");
  }
  // One that the site does not know may be tied to another key, or to whoever signed in before.
  await current?.unsubscribe();
  show("off");

  form.querySelector("button").addEventListener("click", async () => {
    try {
      // Straight from the tap, or Safari does not ask.
      const options = { userVisibleOnly: true, applicationServerKey: section.dataset.key };
      const { endpoint, keys } = (await pushManager.subscribe(options)).toJSON();
      for (const [name, value] of Object.entries({ endpoint, ...keys })) form.elements[name].value = value;
      form.requestSubmit();
    } catch {
      if (Notification.permission === "denied") show("blocked");
      else show("failed", "off");
    }
  });
})();
