// Recording a challenge or a power as the table decided it: what, on whom, and then the result.
(() => {
  const numberField = (name, label, attributes) => field(say(label), make("input", { type: "number", inputmode: "numeric", name, ...attributes }));
  const select = (name, label, options, chosen) =>
    field(say(label), make("select", { name }, options.map(([value, text]) => make("option", { value: String(value), selected: value === chosen }, text))));
  const box = (name, label) => chip(say(label), { type: "checkbox", name });
  const MODIFIERS = Array.from({ length: 21 }, (_, place) => place - 10).map((x) => [x, x ? signed(x) : "0"]);

  const traitFields = (name, labels, usual) => {
    const { traits, attributes } = night.pack.choices;
    return [select(name, labels[0], traits.slice(0, attributes), usual), select(name, labels[1], traits, "composure")];
  };

  const powerFields = (power, isAimed) => {
    const checks = Array.from({ length: power.rouse_checks + 1 }, (_, count) => [count, count ? say("rouseFailed", { count }) : say("rousePassed")]);
    const amount = (name, [min, max, value]) => min !== max && numberField(name, name, { min, max, value, required: true });
    return [
      power.words && field(power.words, make("input", { name: "words", maxlength: 1000 })),
      power.rouse_checks > 0 && select("rouse_failures", "rouseChecks", [["", say("rouseLater")], ...checks]),
      amount("vitae", power.vitae),
      amount("willpower", power.willpower),
      power.leaves_the_body && field(say("bodyLocation"), make("input", { name: "body_location", maxlength: 200 })),
      isAimed && box("openly", "openly"),
    ];
  };

  // Her side, and one for each who opposes her.
  const sidesOf = ({ person, action, targets }, values) => {
    const [first] = targets;
    const own = action ? sideOf(person, action.own, first) : sideOfTraits(person, "starting", values.getAll("traits"), first);
    const opposing = targets
      .filter((x) => x !== person && (!action || action.meets))
      .map((x) => [x, action ? sideOf(x, x.defences[action.meets], person) : sideOfTraits(x, "resisting", values.getAll("against"), person)]);
    return { own, opposing };
  };

  const tickChips = (sides, ticked) => {
    const offered = [...new Map(sides.flatMap((x) => x.ticks).map((x) => [x.slug, x])).values()];
    return offered.map((tick) => {
      const rivals = offered.filter((x) => tick.one_of && x.one_of === tick.one_of);
      const checked = ticked.includes(tick.slug) || (rivals[0] === tick && !rivals.some((x) => ticked.includes(x.slug)));
      return chip(tick.label, { type: tick.one_of ? "radio" : "checkbox", name: `tick ${tick.one_of}`, value: tick.slug, checked });
    });
  };
  const tickedIn = (values) => [...values].filter(([name]) => name.startsWith("tick ")).map(([, slug]) => slug);

  const poolCards = (act, values) => {
    const { own, opposing } = sidesOf(act, values);
    const ticked = tickedIn(values);
    const notesOf = (side) => [...side.notes, ...side.ticks.filter((x) => ticked.includes(x.slug)).flatMap((x) => x.notes)];
    const hardest = opposing.map(([, side]) => side).sort((a, b) => sum(b.parts) - sum(a.parts))[0] ?? NO_SIDE;
    const parts = partsOf(own, hardest, ticked);
    if (parts.length && values.has("spend_willpower")) parts.push(night.pack.choices.willpower);
    if (parts.length && Number(values.get("modifier"))) parts.push([say("modifier"), Number(values.get("modifier"))]);
    const cards = opposing.map(([x, side]) => poolCard(x.name, partsOf(side, own, ticked), notesOf(side), x));
    const usual = act.action && act.person.side(act.action.difficulty)?.parts;
    const against = values.get("difficulty") ? [[say("difficulty"), Number(values.get("difficulty"))]] : usual;
    if (!cards.length && against?.length) cards.push(poolCard(say("against"), against, []));
    return [poolCard(act.person.name, parts, notesOf(own), act.person), ...cards];
  };

  const factsOf = ({ person, action, power, targets }, values) => {
    const facts = { character: person.id, ...action?.facts, ticks: tickedIn(values) };
    if (power) facts.targets = targets.map((x) => x.id);
    else if (targets.length) facts.target = targets[0].id;
    for (const name of ["traits", "against"]) if (values.has(name)) facts[name] = values.getAll(name);
    for (const name of ["openly", "spend_willpower"]) if (values.has(name)) facts[name] = true;
    for (const name of ["words", "body_location"]) if (values.get(name)) facts[name] = values.get(name);
    for (const name of ["rouse_failures", "vitae", "willpower", "successes", "difficulty", "modifier"]) {
      if (values.get(name)) facts[name] = Number(values.get(name));
    }
    return facts;
  };

  // A tie goes by the pools, which may be outdated here. So the table says who took it.
  const THROWN = { won: { throw: "win" }, tiedAndWon: { throw: "tie", succeeded: true }, tiedAndLost: { throw: "tie", succeeded: false }, lost: { throw: "loss" } };
  const DECIDED = { worked: { succeeded: true }, failed: { succeeded: false } };

  const resultScreen = (act, name, more) => {
    const { person, action, power, targets } = act;
    const { rolls_dice: rollsDice } = night.pack.choices;
    const isRolled = power ? power.is_rolled : rollsDice;
    const isThrown = power ? power.is_thrown : !rollsDice;
    const results = isThrown ? THROWN : DECIDED;
    const who = [person.name, targets.map((x) => x.name).join(", ")].filter(Boolean).join(" → ");
    const isOpposed = targets.some((x) => x !== person) && (!action || action.meets);

    const submit = async (values, { value }) => {
      const facts = { ...factsOf(act, values), ...results[value] };
      if (value === "failed") delete facts.successes;
      const about = [person, ...targets].map((x) => x.id);
      if (await record(night, power ? "power" : "challenge", facts, `${who} · ${name} · ${say(value)}`, about)) location.replace(linkTo("people"));
    };
    const ticks = make("div.chips");
    const cards = make("div.two");
    const element = form(
      "form.stack",
      submit,
      make("button", { hidden: true, disabled: true }), // Enter must not decide
      headed(who, name),
      power && make("small", `${power.cost} · ${power.lasts}`),
      !action && make("div.fields", traitFields("traits", ["attribute", "and"], "wits"), isOpposed && traitFields("against", ["theirAttribute", "andTheir"], "resolve")),
      ticks,
      cards,
      make(
        "div.fields.level",
        power && powerFields(power, targets.length > 0),
        isRolled && numberField("successes", "successes", { min: 1, max: 200, value: action?.facts.attack && 1 }),
        isThrown && !isOpposed && numberField("difficulty", "difficulty", { min: 0, max: 60 }),
        (isRolled || isThrown) && select("modifier", "modifier", MODIFIERS, 0),
        isRolled && !action?.facts.frenzy && box("spend_willpower", "spendWillpower"),
      ),
      more,
      make("div.results.dock", Object.keys(results).map((value) => make("button.primary", { value }, say(value)))),
    );
    const show = ({ target }) => {
      if (!target?.name.startsWith("tick ")) {
        const { own, opposing } = sidesOf(act, new FormData(element));
        ticks.replaceChildren(...tickChips([own, ...opposing.map(([, side]) => side)], tickedIn(new FormData(element))));
        ticks.hidden = !ticks.children.length;
      }
      cards.replaceChildren(...poolCards(act, new FormData(element)));
    };
    element.addEventListener("input", show);
    show({});
    return element;
  };

  screens.act = (asked) => {
    const person = withPools(asked.get("who"));
    const does = asked.get("does");
    const action = person?.actions.find((x) => x.key === does);
    const targets = asked.getAll("on").map(withPools);
    if (!person || (!action && does !== "traits") || targets.includes(undefined)) return null;
    const power = night.pack.powers[action?.facts.power];
    const name = action?.name ?? say("otherPool");
    const ids = targets.map((x) => x.id);
    const step = (values) => linkTo("act", { who: person.id, does, on: ids, ...values });
    const link = (words, values) => make("a.button", { href: step(values) }, say(words));

    const asksWhom = power ? power.asks_whom : !action?.facts.frenzy;
    if (asked.has("choose") || (asksWhom && !ids.length && !asked.has("nobody"))) {
      const [heading, list] = choosing(`${person.name} · ${name}`, say("onWhom"), [person.id, ...ids], (id) => step({ on: [...ids, id] }));
      const others = [power?.may_be_on_user && !ids.includes(person.id) && link("onItsUser", { on: [...ids, person.id] }), !action?.facts.attack && link("nobodyElse", { nobody: "yes" })];
      return [heading, others.some(Boolean) && make("div.fill", others), list];
    }
    return resultScreen({ person, action, power, targets }, name, power && make("div", link(ids.length ? "alsoOn" : "onSomebody", { choose: "yes" })));
  };
})();
