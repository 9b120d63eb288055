// Finding anybody; and one character.
screens.people = () =>
  night.pack && [make("h1", say("people")), finder(likeliestFirst(), (x) => (x.actions ? personLink(x, linkTo("person", { who: x.id })) : make("div.item", make("span", x.name, make("small", say("noFigures"))))))];

const optionsOf = (person) => {
  const option = (action) => {
    const { parts } = sideOf(person, action.own);
    const href = linkTo("act", { who: person.id, does: action.key });
    return make(action.facts.power ? "a.button.power-option" : "a.button", { href }, action.name, parts.length > 0 && [" ", make("b", number(sum(parts)))]);
  };
  const link = (screen, words, values) => make("a.button.quiet", { href: linkTo(screen, { who: person.id, ...values }) }, say(words));
  return make("div.options", person.actions.map(option), link("act", "otherPool", { does: "traits" }), clashesOf(person).length > 0 && link("clash", "clash"), link("compare", "sideBySide"));
};

const conditionsOf = (id) => {
  const toggle = ([slug, label]) => {
    const person = withPools(id);
    const last = uncounted(night, id).findLast((x) => x.record.facts.condition === slug);
    const isHeld = last ? last.record.kind === "condition" : slug in person.conditions;
    const words = say(isHeld ? "noLonger" : "hasCondition", { name: person.name, condition: label });
    const act = () => (isHeld || slug !== "dead" || confirm(say("reallyDead"))) && record(night, isHeld ? "lift" : "condition", { character: id, condition: slug }, words, [id]);
    return button("button", label, act, { "aria-pressed": String(isHeld) });
  };
  const offered = new Map([...night.pack.choices.conditions, ...Object.entries(withPools(id).conditions)]);
  return make("div.kinds.conditions", [...offered].map((x) => following(() => toggle(x))));
};

const standingOf = (person) => {
  const effect = (x) => {
    const ends = x.ends_at ? say(isOver(x) ? "overSince" : "until", { time: dayAndTime(x.ends_at, night.zone) }) : x.lasts;
    const whose = (x.on && ` → ${x.on}`) || (x.from && ` · ${x.from}`);
    return make("li", x.name, whose, x.words && ` “${x.words}”`, make("br"), make("small", x.does, " "), make(isOver(x) ? "small.bad" : "small", ends));
  };
  const rows = [...person.effects.map(effect), ...changesTo(person).map((x) => make("li", entryRow(x)))];
  return make("ul.list", rows.length ? rows : make("li.muted", say("noEffect")));
};

const bloodOf = (person) => make("dl.facts.fixed", Object.entries(person.blood).map(([name, value]) => [make("dt", name), make("dd", value)]));

screens.person = (asked) => {
  const id = asked.get("who");
  const person = withPools(id);
  if (!person) return null;
  const card = (title, ...children) => make("section.card", make("h2", say(title)), children);
  const now = (draw) => following(() => draw(withPools(id)));
  return [
    make("div", make("p.eyebrow", person.lineage), make("h1", person.name), now((x) => make("p.marks", badgesOf(x), " ", outdatedMark(x)))),
    following(() => optionsOf(withPools(id)), () => night.pack.fetched_at),
    make(
      "div.grid",
      make("div.stack", make("section.card", { "aria-label": say("trackers") }, trackersOf(night, () => withPools(id), night.pack.choices.damage)), card("conditions", conditionsOf(id))),
      make("div.stack", card("pools", following(() => make("div", poolList(withPools(id)), bloodOf(withPools(id))), () => night.pack.fetched_at), now((x) => make("p", outdatedMark(x)))), card("asThingsStand", now(standingOf))),
    ),
    make("div.fill", night.pack.is_storyteller && make("a.button", { href: linkTo("boon", { debtor: id }) }, say("owesBoon")), make("a.button", { href: linkTo("note", { who: id }) }, say("writeNote"))),
  ];
};
