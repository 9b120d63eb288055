// Game night's comforts: time left counts down, and notices keep out of a panel's way.
(() => {
  let skew = 0; // a phone's clock may be minutes out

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
})();
