// Says on every page what has yet to be sent and why, and asks before signing out.
(() => {
  const notice = document.getElementById("unsent-notice");
  const say = (what) => {
    notice.hidden = !what;
    for (const line of notice.children) line.hidden = line.dataset.says !== what;
  };

  document.addEventListener("tap:stuck", ({ detail }) => say(detail));
  document.addEventListener("records:sent", ({ detail }) => {
    const isHeld = detail.some((x) => x.outcome === "held") || !notice.querySelector("[data-says=held]").hidden;
    if (!refused().length) say(isHeld ? "held" : "");
    if (!outbox.waiting().length) showToast(notice.dataset.sent);
  });
  const refused = () => outbox.entries().filter((x) => x.answer?.outcome === "refused");
  document.addEventListener("outbox:changed", () => {
    notice.querySelector(".which").textContent = refused().map((x) => `${x.words}. ${x.answer.reason}`).join("\n");
    if (refused().length || !notice.querySelector("[data-says=refused]").hidden) say(refused().length ? "refused" : "");
  });
  notice.querySelector("button").addEventListener("click", () => refused().forEach((x) => outbox.remove(x.id)));
  if (!outbox.user) document.addEventListener("outbox:changed", () => say(outbox.holdsAny() ? "signIn" : ""));

  for (const form of document.querySelectorAll("[data-signs-out], [data-wipes]")) {
    form.addEventListener("submit", (event) => {
      const signsOut = "signsOut" in form.dataset;
      if (signsOut && outbox.waiting().length && !confirm(notice.dataset.signOut)) return event.preventDefault();
      // The server then has the browser wipe all that it stores.
      if (outbox.isRead() && !outbox.holdsAny()) form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "all-sent", value: "yes" }));
      if (!signsOut) return;
      outbox.forgetAllSent();
      document.dispatchEvent(new Event("signing-out"));
    });
  }
})();
