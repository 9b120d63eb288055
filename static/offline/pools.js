// Looks pools up in the pack and adds up their terms. What the terms are is for the server alone.
const NO_SIDE = { parts: [], others: [], notes: [], ticks: [], edge: 0 };
const sum = (parts) => parts.reduce((total, [, dice]) => total + dice, 0);
const number = (x) => String(x).replace("-", "−");
const termsOf = (parts) => parts.map(([name, dice]) => `${dice < 0 ? "−" : "+"} ${name}\u00a0${Math.abs(dice)}`).join(" ").replace(/^\+ /, "");

// `places` has her side against nobody, and then against each kind. The last stands for the rest.
const sideOf = (person, places, other) => (places ? person.side(places[Math.min(other?.kind ?? 0, places.length - 1)]) : NO_SIDE);

// `table` is "starting" or "resisting".
const sideOfTraits = (person, table, traits, other) => {
  const [first, second] = traits;
  const key = [`${first}+${second}`, `${first}+*`, `*+${second}`, "*+*"].find((x) => x in person[table]);
  const added = sideOf(person, person[table][key], other);
  const terms = traits.flatMap((slug) => person.side(person.terms[night.pack.choices.traits.findIndex(([x]) => x === slug)]).parts);
  return { ...added, parts: [...terms, ...added.parts] };
};

// With its own ticks, and with what the other side adds to it.
const partsOf = (side, facing, ticked) => {
  if (!side.parts.length) return [];
  const chosen = (of, key) => of.ticks.filter((x) => ticked.includes(x.slug) && x[key]).map((x) => [x.label, x[key]]);
  return [...side.parts, ...chosen(side, "by"), ...facing.others, ...chosen(facing, "other_by")];
};

const isOver = (effect) => effect.ends_at && Date.parse(effect.ends_at) < serverNow();
const changesTo = (person) => uncounted(night, person.id).filter((x) => !["check-in", "paid", "boon", "note"].includes(x.record.kind));
const isOutdated = (person) => changesTo(person).length > 0 || person.effects.some(isOver);
const outdatedMark = (person) => isOutdated(person) && make("small.outdated.warn", say("outdated"));

const poolCard = (who, parts, notes, person) =>
  make(
    "div.card.tight.side-pool",
    make("span", who),
    parts.length > 0 && [make("strong.figure", number(sum(parts))), make("small", termsOf(parts))],
    notes.map((x) => make("small", x)),
    person && outdatedMark(person),
  );

// Her Defence once, unless it goes by the attack.
const defencesOf = (person, other) => {
  const found = night.pack.choices.attacks.map(([slug, name]) => [say("defenceAgainst", { attack: name }), sideOf(person, person.defences[slug], other).parts]);
  return new Set(found.map(([, parts]) => termsOf(parts))).size === 1 ? [[say("defence"), found[0][1]]] : found;
};

// All that she can throw or roll, each as its name and its terms.
const allPoolsOf = (person, other) => {
  const actions = (ofPowers) => person.actions.filter((x) => "power" in x.facts === ofPowers).map((x) => [x.name, sideOf(person, x.own, other).parts]);
  return [...defencesOf(person, other), [say("initiative"), person.initiative], ...actions(false), ...actions(true)].filter(([, parts]) => parts.length);
};
const poolList = (person, other) =>
  make("dl.pools", allPoolsOf(person, other).map(([name, parts]) => make("div", make("dt", name, make("small", termsOf(parts))), make("dd.figure", number(sum(parts))))));
