// Recording a Clash of Wills: who, with which power, and who won.
const clashesOf = (person) => (person.actions ?? []).filter((x) => x.clash !== null);

// A power of each that the pack lists as clashing with the other. Those that are at work come first.
const likeliestPair = (one, other) => {
  const of = (action) => night.pack.powers[action.facts.power];
  const atWork = (person, { facts }) => [...person.effects, ...changesTo(person).map((x) => x.record.facts)].some((x) => x.power === facts.power);
  const pairs = clashesOf(one).flatMap((hers) => clashesOf(other).map((theirs) => [hers, theirs]));
  const clashing = pairs.filter(([hers, theirs]) => of(hers).clashes_with.some((x) => of(theirs).natures.includes(x)));
  const fit = ([hers, theirs]) => [atWork(one, hers), atWork(other, theirs)].filter(Boolean).length;
  return clashing.sort((a, b) => fit(b) - fit(a))[0] ?? [];
};

screens.clash = (asked) => {
  const people = asked.getAll("who").map(withPools);
  if (!people.length || !people.every((x) => x && clashesOf(x).length)) return null;
  const ids = people.map((x) => x.id);
  const names = people.map((x) => x.name).join(", ");
  if (people.length < 2 || asked.has("choose")) return choosing(names, say("clashWithWhom"), ids, (id) => linkTo("clash", { who: [...ids, id] }), (x) => clashesOf(x).length);

  const column = (person, place) => {
    const chosen = place ? likeliestPair(people[0], person)[1] : likeliestPair(person, people[1])[0];
    const options = clashesOf(person).map((x) => make("option", { value: x.facts.power, selected: x === chosen }, x.name));
    const power = make("select", { name: person.id, "aria-label": say("powerOf", person) }, options);
    const spends = chip(say("spendWillpower"), { type: "checkbox", name: `willpower ${person.id}` });
    const figure = make("div");
    const show = () => {
      const parts = [...person.side(person.actions.find((x) => x.facts.power === power.value).clash).parts, ...(spends.control.checked ? [night.pack.choices.willpower] : [])];
      figure.replaceChildren(poolCard(person.name, parts, [], person));
    };
    show();
    return make("div.stack.tight", { oninput: show }, power, figure, night.pack.choices.rolls_dice && spends);
  };

  const submit = async (values, { value: winner }) => {
    const contestants = people.map((x) => ({ character: x.id, power: values.get(x.id), willpower: values.has(`willpower ${x.id}`) }));
    const words = `${say("clash")} · ${names} · ${say("nameWon", withPools(winner))}`;
    if (await record(night, "clash", { contestants, winner }, words, ids)) leaveForm();
  };
  return form(
    "form.stack",
    submit,
    make("button", { hidden: true, disabled: true }), // Enter must not decide
    make("h1", say("clash")),
    make("div.two", people.map(column)),
    make("div", make("a.button", { href: linkTo("clash", { who: ids, choose: "yes" }) }, say("addSomebody"))),
    make("div.results.dock", people.map((x) => make("button.primary", { value: x.id }, say("nameWon", x)))),
  );
};
