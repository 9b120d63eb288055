// A list of characters that narrows as she types. Only the first are drawn, so that it keeps up.
const finder = (people, row, { hint = say("searchByName"), unasked = people, nobody = say("nobodyMatches") } = {}) => {
  const SHOWN = 20;
  const list = make("ul.card.list");
  const box = make("input", { type: "search", placeholder: hint, "aria-label": hint });
  const fill = () => {
    const words = plain(box.value).split(" ").filter(Boolean);
    const found = words.length ? people.filter((x) => words.every((word) => x.words.includes(word))) : unasked;
    const last = (!found.length && nobody) || (found.length > SHOWN && say("thereAreMore"));
    list.replaceChildren(...found.slice(0, SHOWN).map((x) => make("li", row(x))), ...(last ? [make("li.empty", last)] : []));
  };
  box.addEventListener("input", fill);
  fill();
  return [box, list];
};

// Those whom she has dealt with lately come first, and then those who are here or expected.
const likeliestFirst = (but = []) => {
  const LATELY = 30;
  const [game] = night.pack.games;
  const lately = outbox.entries().slice(-LATELY).reverse().flatMap((x) => x.about ?? []);
  const order = new Set([...lately, ...night.pack.in_scenes, ...(game?.here ?? []), ...(game?.expected ?? []), ...night.people.keys()]);
  return [...order].filter((id) => !but.includes(id)).map((id) => night.people.get(id)).filter((x) => x?.is_active);
};

const badgesOf = (person) => [
  (person.badges ?? []).map((x) => [" ", make("span.badge.bad", x)]),
  Object.values(person.conditions ?? {}).map((x) => [" ", make("span.badge.warn", x)]),
];

const personLink = (person, href) =>
  make("a.item", { href }, make("span", person.name, badgesOf(person), make("small", [person.lineage, person.door?.player].filter(Boolean).join(" · "))));

const headed = (eyebrow, title) => make("div", eyebrow && make("p.eyebrow", eyebrow), make("h1", title));

// A step that adds one character to the address. `but` has those who are named already.
const choosing = (eyebrow, title, but, hrefFor, isOffered = (x) => x.actions) => [
  headed(eyebrow, title),
  finder(likeliestFirst(but).filter(isOffered), (x) => personLink(x, hrefFor(x.id))),
];
