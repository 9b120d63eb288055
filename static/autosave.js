// Saves a form after each pause and on leaving, and tries again until the server has it.
// Until then the browser keeps a copy, which is put back if the page is opened again.
// `data-autosave` changes once the form has been submitted, which outdates that copy.
(() => {
  const PAUSE = 600, RETRY = 3000, TIMEOUT = 10000, LEAVING = 1500;
  const saver = document.querySelector("[data-autosave]");
  const form = saver.closest("form");
  const status = document.getElementById("saved");
  const address = location.pathname + location.search;
  const key = `typed:${document.currentScript.dataset.user}:${address}`;
  const version = saver.dataset.autosave;
  let edits = 0, saved = 0, submitted = false, timer, unanswered, sending;

  const say = (what) => (status.textContent = status.dataset[what]);
  const stored = (act) => {
    try {
      return act(localStorage);
    } catch {} // storage may be full or forbidden
  };
  const typed = (...leftOut) => {
    const body = new URLSearchParams(new FormData(form));
    for (const name of ["once", ...leftOut]) body.delete(name);
    return body;
  };
  const keep = () => stored((x) => x.setItem(key, JSON.stringify({ version, body: `${typed("csrfmiddlewaretoken")}` })));
  const post = (body, options) => fetch(address, { method: "POST", body, headers: { "HX-Request": "true" }, ...options });
  const later = (wait) => {
    clearTimeout(timer);
    timer = setTimeout(save, wait);
  };

  const send = async () => {
    while (saved < edits && !submitted) {
      // One whose answer was lost may have arrived. It goes again first, to learn what is stored.
      unanswered ??= { body: typed(), edits };
      const limit = new AbortController();
      setTimeout(() => limit.abort(), TIMEOUT);
      const reply = await post(unanswered.body, { signal: limit.signal });
      if (reply.status >= 500) throw new Error(reply.statusText);
      const html = await reply.text();
      const sent = unanswered;
      unanswered = null;
      if (![200, 400].includes(reply.status) || reply.headers.has("HX-Redirect")) return say("failed");
      htmx.swap(status, html, { swapStyle: "innerHTML" });
      saved = sent.edits;
      if (saved === edits) return stored((x) => x.removeItem(key));
      keep();
      say("saving");
    }
  };
  const retry = () => {
    say("waiting");
    later(RETRY);
  };
  const save = () => (sending ??= send().catch(retry).finally(() => (sending = null)));

  const edited = () => {
    edits += 1;
    submitted = false;
    keep();
    if (status.textContent !== status.dataset.waiting) say("saving");
    later(PAUSE);
  };
  saver.addEventListener("input", ({ target }) => target.form && edited());
  addEventListener("online", save);
  addEventListener("pageshow", () => (submitted = false));
  addEventListener("submit", (event) => (submitted = event.target === form && !event.defaultPrevented));

  // A link waits for the save, so that the next page shows the last words.
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]");
    if (!link || saved === edits || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    await Promise.race([save(), new Promise((resolve) => setTimeout(resolve, LEAVING))]);
    if (!submitted) location.assign(link.href);
  });
  const leave = () => saved < edits && !submitted && post(typed(), { keepalive: true }).catch(() => {});
  addEventListener("pagehide", leave);
  document.addEventListener("visibilitychange", () => (document.hidden ? leave() : save()));

  const copy = stored((x) => JSON.parse(x.getItem(key)));
  if (copy?.version !== version) return stored((x) => x.removeItem(key));
  const body = new URLSearchParams(copy.body);
  for (const field of form.elements) {
    if (field.type === "checkbox") field.checked = body.getAll(field.name).includes(field.value);
    else if (body.getAll(field.name).length === 1 && field.type !== "submit") field.value = body.get(field.name);
  }
  edited();
})();
