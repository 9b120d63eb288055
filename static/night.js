// Game night's comforts. Every form works without them.
(() => {
  const SETTLE_MS = 500;
  const RETRY_MS = 1500;
  const PATIENCE_MS = 8000;
  let skew = 0; // a phone's clock may be minutes out

  document.addEventListener("htmx:beforeRequest", (event) => {
    if (document.hidden && event.target.id === "live") event.preventDefault();
  });
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && document.getElementById("live")) htmx.trigger("#live", "wake");
  });

  const tick = () => {
    for (const time of document.querySelectorAll("main time[datetime]:not([data-yours])")) {
      const left = Math.max(Math.ceil((Date.parse(time.dateTime) - Date.now() - skew) / 1000), 0);
      if (left < 86400) {
        time.dataset.left = new Date(left * 1000).toISOString().slice(11, 19).replace(/^00:|^0/, "");
      }
    }
  };
  const readClock = () => {
    const live = document.getElementById("live");
    if (live) skew = Date.parse(live.dataset.now) - Date.now();
    tick();
  };
  readClock();
  setInterval(tick, 1000);
  document.addEventListener("htmx:afterSwap", readClock);

  // Above a panel that goes on changing, a notice would soon be out of date.
  if (document.querySelector("main > #live")) {
    showNotices(document);
    for (const notice of document.querySelectorAll("main > .notice[role=status]")) notice.remove();
  }

  // The line-up's search narrows it as one types, and Enter has nothing to add.
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("#lineup input")) event.preventDefault();
  });

  // Somebody else's act may move a button just as a finger comes down. For a moment it takes no tap.
  const controls = () => [...document.querySelectorAll("#live :is(a, button)")];
  const placeOf = (control) => {
    const { left, top } = control.getBoundingClientRect();
    const what = control.id || `${control.getAttribute("formaction") ?? control.href} ${control.value}`;
    return `${what} ${Math.round(left)} ${Math.round(top)}`;
  };
  let places = new Set();
  const notePlaces = () => (places = new Set(controls().map(placeOf)));
  document.addEventListener("htmx:beforeSwap", ({ detail }) => detail.shouldSwap && notePlaces());
  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id !== "live") return;
    const moved = controls().filter((control) => !places.has(placeOf(control)));
    for (const control of moved) control.dataset.moved = "";
    setTimeout(() => moved.forEach((control) => delete control.dataset.moved), SETTLE_MS);
  });

  // The form carries a key, so the server acts once however often this sends it.
  const deliver = async (url, body, redirect) => {
    for (;;) {
      const patience = new AbortController();
      setTimeout(() => patience.abort(), PATIENCE_MS);
      try {
        const reply = await fetch(url, { method: "POST", body, redirect, signal: patience.signal });
        if (![502, 503, 504].includes(reply.status)) return [reply, await reply.text()];
      } catch {
        // the connection failed, so try again
      }
      showToast(toast.dataset.retrying, true);
      showTrouble("offline");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  };

  // The browser sends the same again, and shows the answer that the server has kept.
  const showAnswer = (url, body) => {
    const form = Object.assign(document.createElement("form"), { method: "post", action: url });
    for (const [name, value] of body) {
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    }
    document.body.append(form);
    form.submit();
  };

  const showPanel = (html) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    showNotices(page);
    notePlaces();
    htmx.swap("#live", page.getElementById("live").outerHTML, { swapStyle: "outerHTML" });
  };

  // Taps go out in the order that they were made. The same tap twice is one tap, except on a tracker.
  const unsent = new Set();
  let steps = 0;
  let queue = Promise.resolve();
  document.addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (event.defaultPrevented || !form.matches("[data-retry]")) return;
    event.preventDefault();
    const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
    const fields = [...new FormData(form)];
    if (submitter?.name) fields.push([submitter.name, submitter.value]);
    // A browser ends lines with CRLF, and the server knows a repeat only if it is the same.
    const body = new URLSearchParams(fields.map(([name, x]) => [name, x.replace(/\r?\n/g, "\r\n")]));
    if (body.has("step")) body.set("once", body.get("once") + ++steps);
    const tap = `${url} ${body}`;
    const inPanel = form.closest("#live");
    if (inPanel) form.ariaBusy = null; // all its buttons share one form, and the next must work
    if (unsent.has(tap)) return;
    unsent.add(tap);
    const send = async () => {
      const [reply, html] = await deliver(url, body, inPanel ? "follow" : "manual");
      showToast("");
      trouble.hidden = true;
      if (!inPanel || !reply.ok) showAnswer(url, body);
      else if (new URL(reply.url).pathname !== location.pathname) location.assign(reply.url);
      else showPanel(html);
    };
    queue = queue.then(send).catch(reportError).finally(() => unsent.delete(tap));
  });
})();
