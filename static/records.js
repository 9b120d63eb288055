// What was done on the offline page, on its way to the server. The queue in send.js says when.
// A record is marked `tried` before it leaves, and gets an `answer` once the server has it.
const records = (() => {
  const BATCH = 20;
  const ANSWER_WITHIN_MS = 60_000;
  const LISTED_MS = 3 * 24 * 3600 * 1000;

  const newKey = () => [...crypto.getRandomValues(new Uint32Array(4))].map((x) => x.toString(36)).join("-");
  const device = () => withStorage(() => (localStorage.device ??= newKey())) ?? "unknown";
  const waitingFor = (url) => outbox.waiting().filter((x) => x.url === url);

  const request = (url, batch) => ({
    method: "POST",
    headers: { "Content-Type": "application/json", ...taps.identity() },
    body: JSON.stringify({
      device: device(),
      sent_at: new Date(),
      waiting: Math.max(waitingFor(url).length - batch.length, 0),
      records: batch.map((x) => x.record),
    }),
  });

  const post = async (url, batch, patience) => {
    const { reply, html } = await taps.fetchUntilThrough(url, () => request(url, batch), patience, () => showTrouble("offline"));
    trouble.hidden = true;
    if (!reply.ok) throw new Stuck(reply.status === 401 ? "signedOut" : "stuck");
    const answer = JSON.parse(html);
    withStorage(() => (localStorage.clockOffset = answer.offset));
    return answer.records;
  };

  // Sends all up to the entry `last`, oldest first.
  const deliver = async (last) => {
    const isDue = (x) => x.record && !x.answer && x.id <= last;
    for (let first; (first = outbox.entries().find(isDue)); ) {
      // Until the server has answered an empty batch nothing leaves, so all can still be taken back.
      await post(first.url, []);
      const batch = await outbox.change((store, entries) => {
        const due = entries.filter((x) => isDue(x) && x.url === first.url).slice(0, BATCH);
        for (const entry of due) store.put({ ...entry, tried: true });
        return due;
      });
      const answers = new Map((await post(first.url, batch, ANSWER_WITHIN_MS)).map((x) => [x.key, x]));
      await outbox.change((store, entries) => {
        for (const entry of entries) {
          if (answers.has(entry.record?.key)) store.put({ ...entry, answer: answers.get(entry.record.key) });
        }
      });
      document.dispatchEvent(new CustomEvent("records:sent", { detail: [...answers.values()] }));
    }
  };

  // `about` has the ids of the characters whose figures it may change.
  const add = async (url, kind, facts, words, about = []) => {
    const offset = withStorage(() => localStorage.clockOffset && Number(localStorage.clockOffset));
    const record = { key: newKey(), kind, at: new Date().toISOString(), offset, facts };
    const id = await outbox.add({ url, record, words, about });
    document.dispatchEvent(new CustomEvent("record:added", { detail: id }));
    taps.send({ lastRecord: id });
  };

  const takeBack = (id) =>
    outbox.change((store, entries) => entries.some((x) => x.id === id && x.record && !x.tried) && Boolean(store.delete(id)));

  // Those that were sent stay listed for a while. They name characters, so they go when the pack does.
  const forgetSent = (olderThan = LISTED_MS) =>
    outbox.change((store, entries) => {
      for (const x of entries) if (x.answer && Date.now() - x.at >= olderThan) store.delete(x.id);
    });

  // Tells the server that this phone is in signal, and how much it still holds.
  const report = (url) => fetch(url, request(url, []));

  return { add, deliver, device, forgetSent, report, takeBack };
})();
