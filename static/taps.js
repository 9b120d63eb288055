// A second tap must not land on whatever the first one brings under the finger, on this page or the
// next. So the spot is covered for a moment. This runs before the page is drawn.
(() => {
  const SECOND_TAP_MS = 500;
  const AFTER_ANSWER_MS = 300; // on a slow line the second tap may come just as the answer does
  const ANSWER_WITHIN_MS = 10000;
  const cover = Object.assign(document.createElement("div"), { id: "last-tap" });
  let timer;

  const guard = (least) => {
    const { x, y, at } = JSON.parse(sessionStorage.lastTap ?? "{}");
    const age = Math.abs(Date.now() - at);
    if (!(age < ANSWER_WITHIN_MS)) return;
    Object.assign(cover.style, { left: `${x}px`, top: `${y}px` });
    document.documentElement.append(cover);
    clearTimeout(timer);
    timer = setTimeout(() => cover.remove(), Math.max(SECOND_TAP_MS - age, least));
  };

  const remember = ({ detail, target, clientX: x, clientY: y }) => {
    if (target === cover) return;
    const control = detail && target.closest("a, button, summary"); // a key press has no detail
    // On a tracker every tap counts.
    if (!control || control.closest(".tracker")) return sessionStorage.removeItem("lastTap");
    sessionStorage.lastTap = JSON.stringify({ x, y, at: Date.now() });
    guard(0);
  };

  addEventListener("click", remember, true);
  for (const answer of ["DOMContentLoaded", "htmx:afterSwap"]) {
    addEventListener(answer, () => guard(AFTER_ANSWER_MS));
  }
  guard(AFTER_ANSWER_MS);
})();
