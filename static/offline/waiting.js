// What has been done with no signal: the last thing at the bottom of each screen, and all of it in a list.
const stateOf = ({ answer, tried, at }) => {
  const when = Date.now() - at > 60_000 && ` · ${ago(at)}`;
  if (!answer) return make("small.warn", say(tried ? "onItsWay" : "waiting"), when);
  if (answer.outcome === "applied") return make("small.good", say("sent"), when);
  return make("small.bad", `${say(answer.outcome)} ${answer.reason}`, when);
};

const takeBack = async ({ id, words, record: made }) => {
  const isTaken = await records.takeBack(id);
  showToast(isTaken ? say("takenBack", { words }) : say("tooLate"));
  if (isTaken && made.facts.text) giveBack(made);
};

// Each names its entry, so that a redraw cannot take one such button for another.
const takeBackButton = (entry) =>
  !entry.tap && !entry.tried && button("button.quiet.keep", say("takeBack"), () => takeBack(entry), { "data-entry": entry.id });

const entryRow = (entry) => make("div.item", make("span", make("span", entry.words), stateOf(entry)), takeBackButton(entry));

const waitingScreen = () => {
  const list = () => {
    const rows = [...outbox.entries()].reverse().map((x) => make("li", entryRow(x)));
    return make("ul.card.list", rows.length ? rows : make("li.empty", say("nothingYet")));
  };
  return [make("h1", say("recorded")), following(list)];
};

(() => {
  const count = () => make("span", say("waitingCount", { count: outbox.waiting().length }));
  document.getElementById("waiting-count").replaceChildren(following(count));

  // Only what was done on this page. After Take back it is empty, or a second tap would take another.
  const SETTLE_MS = 800;
  const place = document.getElementById("last");
  let last = null;
  let settling;
  document.addEventListener("record:added", ({ detail }) => {
    last = detail;
    showToast("");
    // It may come up over the button that she is tapping, and her next tap is meant for that.
    place.dataset.moved = "";
    clearTimeout(settling);
    settling = setTimeout(() => delete place.dataset.moved, SETTLE_MS);
    redraw();
  });
  const dock = () => {
    const entry = outbox.entries().find((x) => x.id === last);
    return make("div.card", { hidden: !entry }, entry && entryRow(entry));
  };
  place.append(following(dock));
})();
