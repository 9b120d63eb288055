// A player's own sheets: how old they are, what has run out since, her trackers and a downtime action.
(() => {
  const saved = document.getElementById("saved");

  const age = () => {
    saved.textContent = ago(Date.parse(saved.dateTime));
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
