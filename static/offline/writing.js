// Recording a boon, and writing a note.
screens.boon = (asked) => {
  if (!night.pack?.is_storyteller) return null;
  const [debtor, creditor] = [asked.get("debtor"), asked.get("creditor")].map((id) => night.people.get(id));
  const pick = (eyebrow, title, but, valuesFor) => choosing(eyebrow, say(title), but, (id) => linkTo("boon", valuesFor(id)), () => true);
  if (!debtor) return pick(say("boon"), "whoOwes", [], (id) => ({ debtor: id }));
  if (!creditor) return pick(debtor.name, "toWhom", [debtor.id], (id) => ({ debtor: debtor.id, creditor: id }));

  const owes = say("owes", { debtor: debtor.name, creditor: creditor.name });
  const submit = async (values, { value: level, textContent }) => {
    const facts = { debtor: debtor.id, creditor: creditor.id, level, reason: values.get("reason"), secret: values.has("secret") };
    if (await record(night, "boon", facts, `${owes} · ${textContent}`, [debtor.id, creditor.id])) leaveForm();
  };
  return form(
    "form.stack",
    submit,
    make("button", { hidden: true, disabled: true }), // Enter must not decide
    headed(say("boon"), owes),
    field(say("whatFor"), make("input", { name: "reason", maxlength: 500 })),
    make("label.check", make("input", { type: "checkbox", name: "secret" }), make("span", say("secretBoon"))),
    make("div.results", night.pack.choices.boons.map(([value, name]) => make("button.primary", { value }, name))),
  );
};

screens.note = (asked) => {
  const person = withPools(asked.get("who"));
  const text = writing("note", person?.id, { rows: 5, maxlength: 2000 });
  const submit = async () => {
    if (!text.value.trim()) return;
    const words = [person?.name, say("noted", { text: text.value.slice(0, 80) })].filter(Boolean).join(" · ");
    if (await record(night, "note", { text: text.value, character: person?.id }, words)) text.clear();
  };
  return form("form.stack", submit, headed(person?.name, say("writeNote")), field(say("noteHint"), text), make("button.primary", say("saveNote")));
};
