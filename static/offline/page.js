// Shows the screen that the address names after its "#", so that Back and a reload work.
const screens = { waiting: waitingScreen };
const asked = () => new URLSearchParams(location.hash.slice(1));
const linkTo = (screen, values = {}) => {
  const pairs = Object.entries({ screen, ...values }).flatMap(([name, x]) => [x].flat().map((value) => [name, value]));
  return `#${new URLSearchParams(pairs.filter(([, value]) => value !== undefined))}`;
};

// A screen gives nothing if it is not hers, or names somebody who is not in the pack.
const showScreen = () => {
  const tabs = [...document.querySelectorAll(".nav a:not([hidden])")];
  const isAtTheDoor = `${location.pathname}${location.search}`.includes("/door/");
  const usual = [isAtTheDoor && "door", "people", "door", "mine"].find((x) => tabs.some((tab) => tab.dataset.screen === x)) ?? "mine";
  const wanted = asked().get("screen");
  const drawn = Object.hasOwn(screens, wanted) && screens[wanted](asked());
  const name = drawn || wanted === "mine" ? wanted : usual;
  document.getElementById("screen").replaceChildren(make("div.stack", drawn || screens[name]?.(new URLSearchParams())));
  document.getElementById("mine").hidden = name !== "mine";
  const current = tabs.find((x) => x.dataset.screen === name) ?? tabs.find((x) => x.dataset.screen === "people");
  for (const tab of tabs) tab.setAttribute("aria-current", tab === current);
  main.dataset.screen = name;
};

const changeScreen = () => {
  // First, since after the new screen is in place these would have it laid out at once.
  scrollTo(0, 0);
  document.getElementById("screen").focus({ preventScroll: true });
  showScreen();
};
addEventListener("hashchange", changeScreen);

// Left to the browser, a link takes a slow phone some frames longer.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#screen"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.href !== location.href) history.pushState(null, "", link.href);
  changeScreen();
});

// Back must not lead to the form that she has just sent.
const leaveForm = () => {
  history.replaceState(null, "", linkTo("people"));
  changeScreen();
};

(() => {
  const LOOK_MS = 10_000;
  const heading = document.getElementById("signal");
  const again = document.getElementById("again");
  if (location.pathname.startsWith("/offline/")) {
    const back = new URL(new URLSearchParams(location.search).get("back") ?? "/", location);
    again.href = back.origin === location.origin ? back.href : "/";
  }

  const look = async () => {
    if (document.hidden) return;
    const reply = await fetch("/healthz", { signal: AbortSignal.timeout(LOOK_MS) }).catch(() => null);
    heading.textContent = say(reply?.ok ? "hasSignal" : "noSignal");
    again.textContent = say(reply?.ok ? "goBack" : "tryAgain");
  };
  setInterval(look, LOOK_MS);
  for (const name of ["online", "offline"]) addEventListener(name, look);
  document.addEventListener("records:sent", look);

  document.getElementById("wipe").addEventListener("click", async ({ target }) => {
    if (!confirm(target.dataset.question)) return;
    await outbox.forgetAllSent();
    await kept.wipe();
    location.reload();
  });

  addEventListener("DOMContentLoaded", () => {
    look();
    if (!document.querySelector("[data-chronicle]")) showScreen(); // otherwise night.js does, once it has the pack
  });
})();
