// A button with `data-record` can be kept as a record, which is applied at the time that it was tapped.
// The element round it names its character. send.js asks for that when it knows that there is no signal.
const asRecord = (() => {
  const FACTS = {
    tracker: ({ value }, { slug }) => ({ tracker: slug, step: Number(value) }),
    wound: ({ value }) => ({ kind: value, amount: 1 }),
    condition: ({ value }) => ({ condition: value }),
    "check-in": (_button, { game }) => ({ game }),
    paid: (_button, { game }) => ({ game }),
  };

  return (button) => {
    const kind = button?.dataset.record;
    if (!kind) return undefined;
    const about = button.closest("[data-character]").dataset;
    return { kind, facts: { character: about.character, ...FACTS[kind](button, about) } };
  };
})();
