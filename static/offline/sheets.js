// A player's own sheets: how old they are, what has run out since, her trackers and a downtime action.
(() => {
  const saved = document.getElementById("saved");
  const relative = new Intl.RelativeTimeFormat(document.documentElement.lang);

  const age = () => {
    const minutes = Math.max(Math.round((Date.now() - new Date(saved.dateTime)) / 60_000), 1);
    const [size, unit] = minutes < 120 ? [1, "minute"] : minutes < 2880 ? [60, "hour"] : [1440, "day"];
    saved.textContent = relative.format(-Math.round(minutes / size), unit);
    for (const ends of document.querySelectorAll("[data-over]:not(.bad) > time")) {
      if (new Date(ends.dateTime) > Date.now()) continue;
      ends.parentElement.classList.add("bad");
      ends.before(`${ends.parentElement.dataset.over} `);
    }
  };

  const actionForm = (source, { id, name }) => {
    const text = writing("action", id, { rows: 6, maxlength: 20000 });
    const submit = async () => {
      if (!text.value.trim()) return;
      const words = say("action", { name, text: text.value.slice(0, 80) });
      if (await record(source, "action", { character: id, text: text.value }, words)) text.clear();
    };
    return form("form.stack", submit, field(say("whatDoYouDo"), text), make("button.primary", say("submit")));
  };

  for (const sheet of document.querySelectorAll("[data-sheet]")) {
    const { url, received, damage, ...character } = JSON.parse(sheet.dataset.sheet);
    const source = { url, received: new Set(received) };
    sheet.querySelector("[data-trackers]").append(...trackersOf(source, () => character, damage));
    sheet.querySelector("[data-action]").append(actionForm(source, character));
  }

  if (!saved) return;
  age();
  setInterval(age, 20_000);
})();
