// What saves itself after a pause also saves on leaving, which may come before the pause.
for (const saver of document.querySelectorAll("[data-autosave]")) {
  const form = saver.closest("form");
  let unsaved = false;
  saver.addEventListener("input", () => (unsaved = true));
  form.addEventListener("submit", () => (unsaved = false));
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden || !unsaved) return;
    const body = new URLSearchParams(new FormData(form));
    body.delete("once");
    fetch(location.pathname, { method: "POST", body, keepalive: true, headers: { "HX-Request": "true" } });
  });
}
