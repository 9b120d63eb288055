// The buttons that settle a challenge or a power, each with what the server's tables say that it comes to.
// A `meeting` is her side and one opposing side, each with its `size`. It has `hits` if it is an attack.
const lookUp = (table, own, other) => {
  const { least, [table]: rows } = night.pack.throws;
  const place = (size) => Math.min(Math.max(size - least, 0), rows.length - 1);
  return rows[place(own)][place(other)] === "1";
};

const verdict = (name, facts, works, hit, hits) => {
  const failed = say(hits ? "miss" : "failure");
  return { name, facts, works, hit: works && hit, meaning: works ? (hit?.text ?? say("success")) : failed };
};

const decided = ({ hits }, successes) => [
  verdict("worked", { succeeded: true }, true, hits?.[successes - 1], hits),
  verdict("failed", { succeeded: false }, false, null, hits),
];

// A tie is sent with who took it, since the server's pools may have changed by the time that it arrives.
const thrown = (meetings) => {
  const [{ own, other, hits }] = meetings;
  const isCritical = other.size !== undefined && lookUp("criticals", own.size + own.edge, other.size + other.edge);
  const ties = new Set(meetings.map((x) => (x.other.size === undefined ? null : lookUp("ties", x.own.size, x.other.size))));
  const [takesTie] = ties;
  const tie = ties.size > 1 ? { name: "tied", facts: { throw: "tie" }, works: true } : verdict("tied", { throw: "tie", succeeded: takesTie }, takesTie, hits?.[0], hits);
  return [
    verdict("won", { throw: "win" }, true, hits?.[isCritical ? 1 : 0], hits),
    !ties.has(null) && tie,
    verdict("lost", { throw: "loss" }, false, null, hits),
  ].filter(Boolean);
};
