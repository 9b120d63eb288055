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

  // Her side and the other, once for each who opposes her.
  const meetingsOf = ({ person, action, targets }, values) => {
    const ticked = tickedIn(values);
    const added = [values.has("spend_willpower") && night.pack.choices.willpower, Number(values.get("modifier")) && [say("modifier"), Number(values.get("modifier"))]];
    const settled = (side, facing, more = []) => {
      const parts = side.parts.length ? [...partsOf(side, facing, ticked), ...more.filter(Boolean)] : [];
      const notes = [...side.notes, ...side.ticks.filter((x) => ticked.includes(x.slug)).flatMap((x) => x.notes)];
      return { ...side, parts, notes, size: parts.length ? sum(parts) : undefined };
    };
    const meet = (target, other) => {
      const own = action ? sideOf(person, action.own, target) : sideOfTraits(person, "starting", values.getAll("traits"), target);
      const hits = night.pack.hits[night.pack.blows[action?.blow]?.[target?.body]];
      return { own: settled(own, other, added), other: settled(other, own), hits };
    };
    const opposing = targets.filter((x) => x !== person && (!action || action.meets));
    const sideFor = (x) => (action ? sideOf(x, x.defences[action.meets], person) : sideOfTraits(x, "resisting", values.getAll("against"), person));
    if (opposing.length) return opposing.map((target) => ({ ...meet(target, sideFor(target)), target }));
    const difficulty = values.get("difficulty") && { ...NO_SIDE, parts: [[say("difficulty"), Number(values.get("difficulty"))]] };
    return [meet(targets[0], difficulty || (action && person.side(action.difficulty)) || NO_SIDE)];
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

  const poolCards = (person, meetings) =>
    meetings.flatMap(({ own, other, target }) => [
      (own.parts.length > 0 || own.notes.length > 0 || target) && poolCard(person.name, own.parts, own.notes, person),
      target && poolCard(target.name, other.parts, other.parts.length ? other.notes : [say("unopposed"), ...other.notes], target),
      !target && other.parts.length > 0 && poolCard(say("against"), other.parts, []),
    ]);

  const factsOf = ({ person, action, power, targets }, values) => {
    const facts = { character: person.id, ...action?.facts, ticks: tickedIn(values) };
    if (power) facts.targets = targets.map((x) => x.id);
    else if (targets.length) facts.target = targets[0].id;
    for (const name of ["traits", "against"]) if (values.has(name)) facts[name] = values.getAll(name);
    for (const name of ["openly", "spend_willpower"]) if (values.has(name)) facts[name] = true;
    for (const name of ["words", "body_location"]) if (values.get(name)) facts[name] = values.get(name);
    for (const name of ["rouse_failures", "vitae", "willpower", "successes", "target_successes", "difficulty", "modifier"]) {
      if (values.get(name)) facts[name] = Number(values.get(name));
    }
    return facts;
  };

  // The trackers that it will move, for their own lines to say.
  const movesOf = ({ person, power, targets }, name, facts, { works, hit }) => {
    const moves = (people, trackers, text, more) => people.flatMap((x) => trackers.map((tracker) => ({ character: x.id, tracker, text, ...more })));
    const checks = facts.rouse_failures === undefined ? "" : say(facts.rouse_failures ? "rouseFailed" : "rousePassed", { count: facts.rouse_failures });
    return [
      ...(hit ? moves(targets, ["health"], hit.text, { step: -hit.damage }) : []),
      ...(power ? moves([person], power.moves.user, [name, power.cost, checks].filter(Boolean).join(", ")) : []),
      ...(power && works ? moves(targets, power.moves.target, name) : []),
      ...(facts.spend_willpower ? moves([person], ["willpower"], name) : []),
    ];
  };

  const resultScreen = (act, name, more) => {
    const { person, action, power, targets } = act;
    const { rolls_dice: rollsDice } = night.pack.choices;
    const isRolled = power ? power.is_rolled : rollsDice;
    const isThrown = power ? power.is_thrown : !rollsDice;
    const names = targets.map((x) => x.name).join(", ");
    const who = [person.name, names].filter(Boolean).join(" → ");
    const isOpposed = targets.some((x) => x !== person) && (!action || action.meets);
    const [{ hits, other: first }] = action ? meetingsOf(act, new FormData()) : [{}];
    const isContest = isRolled && isOpposed && !power && (!action || first.is_contest);

    const verdictsOf = (values) => {
      const meetings = meetingsOf(act, values);
      const byHand = decided(meetings[0], isRolled ? values.get("successes") - values.get("target_successes") : 1);
      const isOpen = isThrown && !meetings.some((x) => x.own.is_foregone || x.other.is_foregone);
      return isOpen ? [thrown(meetings), byHand] : [byHand, []];
    };

    const submit = async (values, { value }) => {
      const chosen = verdictsOf(values).flat().find((x) => x.name === value);
      const facts = { ...factsOf(act, values), ...chosen.facts };
      if (!chosen.works) for (const counted of ["successes", "target_successes"]) delete facts[counted];
      // Where the dice were counted and bear it out, they say more than that it worked.
      if (!power && facts.successes > (isContest ? facts.target_successes : 0)) delete facts.succeeded;
      const words = [who, name, facts.words && `“${facts.words}”`, chosen.meaning ?? say(value)].filter(Boolean).join(" · ");
      const about = [person, ...targets].map((x) => x.id);
      if (await record(night, power ? "power" : "challenge", facts, words, about, movesOf(act, name, facts, chosen))) leaveForm();
    };
    const verdictButton = (what) => (x) =>
      make(what, { value: x.name, formnovalidate: !x.works && isRolled }, say(x.name), (x.hit || (isThrown && x.meaning)) && make("small", x.meaning));

    const ticks = make("div.chips");
    const cards = make("div.two");
    const remarks = make("div.stack.tight");
    const buttons = make("div.results.throws.dock");
    const others = make("div.fill.throws");
    const otherwise = make("details", make("summary", say("otherwise")), others);
    const element = form(
      "form.stack",
      submit,
      make("button", { hidden: true, disabled: true }), // Enter must not decide
      headed(who, name),
      power && make("p", power.summary, make("br"), make("small", [power.cost, power.lasts].filter(Boolean).join(" · "))),
      !action && make("div.fields", traitFields("traits", ["attribute", "and"], "wits"), isOpposed && traitFields("against", ["theirAttribute", "andTheir"], "resolve")),
      ticks,
      cards,
      remarks,
      make(
        "div.fields.level",
        power && powerFields(power, targets.length > 0),
        isRolled && numberField("successes", "successes", { min: 1, max: 200, required: Boolean(hits) }),
        isContest && numberField("target_successes", "theirSuccesses", { min: 0, max: 200 }),
        isThrown && !isOpposed && numberField("difficulty", "difficulty", { min: 0, max: 60 }),
        (isRolled || isThrown) && select("modifier", "modifier", MODIFIERS, 0),
        (action ? action.takes_willpower : rollsDice) && box("spend_willpower", "spendWillpower"),
      ),
      more,
      otherwise,
      buttons,
    );
    const show = ({ target }) => {
      if (!target?.name.startsWith("tick ")) {
        const sides = meetingsOf(act, new FormData(element)).flatMap((x) => [x.own, x.other]);
        ticks.replaceChildren(...tickChips(sides, tickedIn(new FormData(element))));
        ticks.hidden = !ticks.children.length;
      }
      const values = new FormData(element);
      cards.replaceChildren(...poolCards(person, meetingsOf(act, values)).filter(Boolean));
      const said = [
        hits && isRolled && make("small", say("withSuccesses", { count: 1, hit: hits[0].text })),
        hits && tickedIn(values).length > 0 && make("small.warn", say("beforeTicks")),
        power?.needs_attention && names && make("small.warn", say("needsAttention", { names })),
        (hits || power) && make("small", say("addedLater")),
      ];
      remarks.replaceChildren(...said.filter(Boolean));
      const [usual, rare] = verdictsOf(values);
      buttons.replaceChildren(...usual.map(verdictButton("button.primary")));
      others.replaceChildren(...rare.map(verdictButton("button")));
      otherwise.hidden = !rare.length;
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

    const asksWhom = action?.asks_whom ?? true;
    if (asked.has("choose") || (asksWhom && !ids.length && !asked.has("nobody"))) {
      const [heading, list] = choosing(`${person.name} · ${name}`, say("onWhom"), [person.id, ...ids], (id) => step({ on: [...ids, id] }));
      const others = [power?.may_be_on_user && !ids.includes(person.id) && link("onItsUser", { on: [...ids, person.id] }), !action?.facts.attack && link("nobodyElse", { nobody: "yes" })];
      return [heading, others.some(Boolean) && make("div.fill", others), list];
    }
    return resultScreen({ person, action, power, targets }, name, power && make("div", link(ids.length ? "alsoOn" : "onSomebody", { choose: "yes" })));
  };
})();
