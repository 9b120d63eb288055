// The saved page says how old it is, and which effects have run out since.
const saved = document.getElementById("saved");
const words = new Intl.RelativeTimeFormat(document.documentElement.lang);

const age = () => {
  const minutes = Math.max(Math.round((Date.now() - new Date(saved.dateTime)) / 60_000), 1);
  const [size, unit] = minutes < 120 ? [1, "minute"] : minutes < 2880 ? [60, "hour"] : [1440, "day"];
  saved.textContent = words.format(-Math.round(minutes / size), unit);
  for (const ends of document.querySelectorAll("[data-over]:not(.bad) > time")) {
    if (new Date(ends.dateTime) > Date.now()) continue;
    ends.parentElement.classList.add("bad");
    ends.before(`${ends.parentElement.dataset.over} `);
  }
};

if (saved) {
  age();
  setInterval(age, 20_000);
  document.getElementById("wipe").addEventListener("click", async () => {
    for (const name of await caches.keys()) await caches.delete(name);
    location.reload();
  });
}
