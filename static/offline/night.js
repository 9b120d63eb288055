// The pack of the chronicle that she is working in, which the other screens read.
const night = { pack: null, people: new Map(), url: "", zone: "UTC", received: new Set() };

const serverNow = () => Date.now() + 1000 * (records.offset() ?? 0);
const stateOfRecords = (id) => [night.pack?.fetched_at, ...uncounted(night, id).map((x) => [x.id, x.tried, Boolean(x.answer)])].join();
const withPools = (id) => (night.people.get(id)?.actions ? night.people.get(id) : undefined);

(() => {
  const desks = [...document.querySelectorAll("[data-chronicle]")];
  const state = document.getElementById("pack-state");
  let desk;
  let stored;

  const isOffered = {
    door: (pack) => pack.characters.some((x) => x.door) || pack.games.length > 0,
    people: (pack) => pack.characters.some((x) => x.actions),
    boon: (pack) => pack.is_storyteller,
  };

  const use = (pack) => {
    night.pack = pack;
    night.received = new Set(pack?.received);
    night.people = new Map();
    for (const person of pack?.characters ?? []) {
      person.side = (place) => pack.sides[place]; // of her own pack, which a newer one may replace
      person.words = plain(`${person.name} ${person.door?.player ?? ""}`);
      night.people.set(person.id, person);
    }
    for (const [name, test] of Object.entries(isOffered)) document.querySelector(`.nav [data-screen=${name}]`).hidden = !(pack && test(pack));
    state.textContent = pack ? say("fetched", { chronicle: desk.dataset.name, time: dayAndTime(stored, night.zone) }) : say(kept.isPossible ? "noPack" : "noHttps");
    if (pack && isBehind(desk.dataset.chronicle, stored)) state.append(" ", make("span.warn", say("behind")));
  };

  const load = async () => {
    const held = kept.isPossible && (await kept.packOf(desk.dataset.chronicle));
    const time = held ? storedAt(held) : 0;
    if (time === stored) return;
    stored = time;
    const before = [...night.people.keys()].filter(withPools);
    const hadPack = night.pack;
    use(held ? await held.json() : null);
    // A screen that she is using stays, unless it may show somebody who has gone.
    if (hadPack && night.pack && before.every(withPools)) redraw();
    else showScreen();
  };

  // That of the address, or else the one whose pack is the newest.
  const choose = async () => {
    const named = desks.find((x) => decodeURIComponent(location.pathname + location.search).includes(x.dataset.chronicle));
    if (named || !kept.isPossible) return named ?? desks[0];
    const times = await Promise.all(desks.map(async (x) => Number((await kept.packOf(x.dataset.chronicle))?.headers.get("X-Stored") ?? 0)));
    return desks[times.indexOf(Math.max(...times))];
  };

  addEventListener("DOMContentLoaded", async () => {
    desk = await choose();
    desk.hidden = true;
    night.zone = desk.dataset.zone;
    night.url = desk.dataset.records;
    await load();
    document.addEventListener("pack:changed", load);
    keepPack(desk.dataset);
  });
})();
