// The browser keeps what is typed in a `data-keep` box until the server has said that it is saved.
(() => {
  const prefix = `typed:${document.currentScript.dataset.user}:`;
  const keyOf = (box) => prefix + box.dataset.keep;
  try {
    const sent = sessionStorage.sentText;
    if (sent && document.querySelector("main > .notice.success")) localStorage.removeItem(sent);
    sessionStorage.removeItem("sentText");
    for (const box of document.querySelectorAll("[data-keep]")) {
      const kept = localStorage.getItem(keyOf(box));
      if (kept && kept.trim() !== box.value.trim()) {
        box.value = kept;
        for (const part of document.querySelectorAll(`[data-if-kept="${box.id}"]`)) part.hidden = false;
      }
      box.addEventListener("input", () => localStorage.setItem(keyOf(box), box.value));
      box.form?.addEventListener("submit", () => (sessionStorage.sentText = keyOf(box)));
      box.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
        if (key === "Enter" && (ctrlKey || metaKey) && "focus" in box.dataset) box.form?.requestSubmit(box.form.querySelector("button"));
      });
      box.dataset.kept = "";
      if ("focus" in box.dataset && matchMedia("(pointer: fine) and (min-width: 56rem)").matches) box.focus({ preventScroll: true });
    }
  } catch {} // storage may be forbidden, and then the page warns before it is left
})();
