// A character's trackers as the server gave them, with the steps that it has yet to count beside them.
// `find` gives her as she now stands, and `damage` has each kind with its name.
const trackersOf = (source, find, damage) => {
  const { id, name, trackers } = find();

  // Each has its `text`, and its `step` where that is known.
  const movesOf = (slug) =>
    uncounted(source, id).flatMap(({ record: { kind, facts }, moves = [] }) => {
      if (kind === "tracker" && facts.tracker === slug) return { step: facts.step, text: signed(facts.step) };
      if (kind === "wound" && slug === "health") return { step: -facts.amount, text: new Map(damage).get(facts.kind) };
      return moves.filter((x) => x.character === id && x.tracker === slug);
    });

  const since = (slug) => {
    const texts = movesOf(slug).map((x) => x.text);
    const counted = [...new Set(texts)].map((text) => [text, texts.filter((x) => x === text).length]);
    const changes = counted.map(([text, times]) => (times > 1 ? `${text} ×${times}` : text)).join("; ");
    return make("small.sum.since.warn", { "data-since": slug }, changes && say("since", { changes }));
  };

  // Only the steps added up, within the ends that the server gave. The server will have the last word.
  const reckoned = ({ slug, level, maximum }) => {
    const moves = movesOf(slug);
    const now = moves.reduce((sum, x) => Math.min(Math.max(sum + (x.step ?? 0), 0), maximum), level);
    return moves.length > 0 && make("strong.warn", { "data-reckoned": slug }, ` → ${moves.every((x) => "step" in x) ? now : "?"}`);
  };

  const figure = (slug) => {
    const { name: label, level, maximum } = find().trackers.find((x) => x.slug === slug);
    const marks = slug === "health" ? find().wounds : Array(maximum - level).fill("");
    return make(
      "div",
      make("p", make("small", label), " ", make("strong", { "data-tracker": slug }, level), reckoned({ slug, level, maximum }), " ", make("small", `/ ${maximum}`)),
      make(slug === "health" ? "span.dots.boxes" : "span.dots", { "aria-hidden": "true" }, Array.from({ length: level }, () => make("b")), marks.map((x) => make("i", { class: x }))),
    );
  };

  const stepper = (tracker, step) => {
    const change = `${tracker.name} ${signed(step)}`;
    const act = () => record(source, "tracker", { character: id, tracker: tracker.slug, step }, `${name}: ${change}`, [id]);
    return button("button", step < 0 ? "−" : "+", act, { "aria-label": change, disabled: step < 0 && !tracker.may_lower });
  };
  const wounder = ([kind, word]) => {
    const act = () => record(source, "wound", { character: id, kind, amount: 1 }, `${name}: ${word}`, [id]);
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
