// Two characters side by side. A pool that both have is on one row.
screens.compare = (asked) => {
  const ids = [asked.get("who"), asked.get("with")];
  const [one, other] = ids.map(withPools);
  if (!one) return null;
  if (!other) return choosing(one.name, say("besideWhom"), [one.id], (id) => linkTo("compare", { who: one.id, with: id }));

  const head = (person) => {
    const levels = person.trackers.map((x) => make("span", `${x.name} `, make("b", x.level), `/${x.maximum}`));
    const name = make("h2", make("a", { href: linkTo("person", { who: person.id }) }, person.name));
    const effects = person.effects.filter((x) => !x.on).map((x) => make("p.under", x.name));
    return make("section.card.tight", name, make("p.levels", levels), make("p", badgesOf(person)), effects, outdatedMark(person));
  };
  const cell = (parts) => make("td", parts && [make("strong.figure", number(sum(parts))), make("br"), make("small", termsOf(parts))]);
  const draw = () => {
    const people = ids.map(withPools);
    const pools = people.map((x, place) => new Map(allPoolsOf(x, people[1 - place])));
    const isShared = (name) => pools.every((x) => x.has(name));
    const names = [...new Set(pools.flatMap((x) => [...x.keys()]))].sort((a, b) => isShared(b) - isShared(a));
    const rows = names.map((name) => make("tr", make("th", { scope: "row" }, name), pools.map((x) => cell(x.get(name)))));
    const heading = make("thead", make("tr", make("th", say("pools")), people.map((x) => make("th", { scope: "col" }, x.name))));
    return make("div.stack", make("div.two", people.map(head)), make("table.beside", heading, make("tbody", rows)));
  };
  return [make("h1", say("sideBySide")), following(draw)];
};
