// Checking people in, and ticking who has paid.
screens.door = (asked) => {
  if (!night.pack) return null;
  const { games, characters } = night.pack;
  const current = games.filter((x) => Date.parse(x.over_at) > serverNow());
  const { id, name } = games.find((x) => x.id === asked.get("game")) ?? current.find((x) => decodeURIComponent(location.href).includes(x.id)) ?? current[0] ?? {};
  if (!id) return [make("h1", say("door")), make("p.empty", say("noGame")), make("a.button", { href: linkTo("note") }, say("writeNote"))];
  const game = () => night.pack.games.find((x) => x.id === id) ?? games.find((x) => x.id === id);

  const made = (kind) => allUncounted(night).filter(({ record: x }) => x.kind === kind && x.facts.game === id);
  const entryFor = (kind, person) => made(kind).find((x) => x.record.facts.character === person.id);
  const count = (kind, counted) => new Set([...counted, ...made(kind).map((x) => x.record.facts.character)]).size;
  const tick = (kind, person, words) => record(night, kind, { game: id, character: person.id }, say(words, person), [person.id]);

  const row = (person) => {
    const { player, pays, is_hers: isHers } = person.door;
    const arrival = entryFor("check-in", person);
    const isHere = arrival || game().here.includes(person.id);
    const hasPaid = entryFor("paid", person) || game().paid.includes(person.id);
    const about = [game().expected.includes(person.id) && say("expected"), player].filter(Boolean).join(" · ");
    return make(
      "div.item.door",
      { id: `door-${person.id}` },
      make("span", person.name, make("small", about)),
      isHere && make(arrival && !arrival.answer ? "span.here.warn" : "span.here.good", `✓ ${say("here")}`),
      !isHere && (isHers ? make("small.here", say("askAnother")) : button("button.here", say("checkIn"), () => tick("check-in", person, "checkedIn"))),
      hasPaid ? make("small.fee.good", `✓ ${say("paid")}`) : pays && !isHers && button("button.fee", say("hasPaid"), () => tick("paid", person, "paidFor")),
    );
  };

  const everybody = characters.filter((x) => x.door);
  const expected = new Set(game().expected);
  const listed = everybody.filter((x) => x.door.is_listed).sort((a, b) => expected.has(b.id) - expected.has(a.id));
  return [
    headed(say("door"), name),
    games.length > 1 && make("div.chips", games.filter((x) => x.id !== id).map((x) => make("a.button", { href: linkTo("door", { game: x.id }) }, x.name))),
    following(() => make("h2", say("checkedInCount", { count: count("check-in", game().here) }))),
    finder(everybody, (x) => following(() => row(x), () => stateOfRecords(x.id)), { hint: say("characterOrPlayer"), unasked: listed, nobody: say("nobodyAtTheDoor") }),
  ];
};
