// A character's trackers as the server gave them, with the steps that it has yet to count beside them.
// `find` gives her as she now stands, and `damage` has each kind with its name.
const trackersOf = (source, find, damage) => {
  const { id, name, trackers } = find();
  const mine = (kind) => uncounted(source, id).filter((x) => x.record.kind === kind).map((x) => x.record.facts);
  const total = (facts, key) => facts.reduce((sum, x) => sum + x[key], 0);

  const since = (slug) => {
    const step = total(mine("tracker").filter((x) => x.tracker === slug), "step");
    const wounds = slug === "health" ? damage.map(([kind, word]) => [word, total(mine("wound").filter((x) => x.kind === kind), "amount")]) : [];
    const changes = [step && signed(step), ...wounds.map(([word, count]) => count && `${word} ${signed(count)}`)].filter(Boolean);
    return make("small.sum.since.warn", { "data-since": slug }, changes.length > 0 && say("since", { changes: changes.join(", ") }));
  };

  const figure = (slug) => {
    const { name: label, level, maximum } = find().trackers.find((x) => x.slug === slug);
    const marks = slug === "health" ? find().wounds : Array(maximum - level).fill("");
    return make(
      "div",
      make("p", make("small", label), " ", make("strong", { "data-tracker": slug }, level), " ", make("small", `/ ${maximum}`)),
      make(slug === "health" ? "span.dots.boxes" : "span.dots", { "aria-hidden": "true" }, Array.from({ length: level }, () => make("b")), marks.map((x) => make("i", { class: x }))),
    );
  };

  const stepper = (tracker, step) => {
    const change = `${tracker.name} ${signed(step)}`;
    const act = () => record(source, "tracker", { character: id, tracker: tracker.slug, step }, `${name}: ${change}`, [id]);
    return button("button", step < 0 ? "−" : "+", act, { "aria-label": change, disabled: step < 0 && !tracker.may_lower });
  };
  const wounder = ([kind, word]) => {
    const act = () => record(source, "wound", { character: id, kind, amount: 1 }, `${name}: ${word} +1`, [id]);
    return button("button", [make("span.dots.boxes", { "aria-hidden": "true" }, make("i", { class: kind })), word], act);
  };

  return trackers.map((x) =>
    make(
      "div.tracker",
      stepper(x, -1),
      following(() => figure(x.slug)),
      stepper(x, 1),
      x.slug === "health" && make("div.kinds", damage.map(wounder)),
      following(() => since(x.slug)),
    ),
  );
};
