// What was done on the offline page, on its way to the server. The queue in send.js says when.
// A record is marked `tried` before it leaves, and gets an `answer` once the server has it.
const records = (() => {
  const BATCH = 20;
  const ANSWER_WITHIN_MS = 60_000;
  const OFFSET_HOLDS_MS = 3 * 24 * 3600 * 1000;

  const newKey = () => [...crypto.getRandomValues(new Uint32Array(4))].map((x) => x.toString(36)).join("-");
  const device = () => withStorage(() => (localStorage.device ??= newKey())) ?? "unknown";
  const waitingFor = (url) => outbox.waiting().filter((x) => x.url === url);

  // The seconds by which this clock was behind the server's, if that was lately.
  const offset = () => {
    const { seconds, at } = withStorage(() => JSON.parse(localStorage.clock)) ?? {};
    return Math.abs(Date.now() - at) < OFFSET_HOLDS_MS ? seconds : undefined;
  };
  const noteClock = (answer) => withStorage(() => (localStorage.clock = JSON.stringify({ seconds: answer.offset, at: Date.now() })));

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
    if (!reply.ok) throw new Stuck({ 401: "signedOut", 404: "gone" }[reply.status] ?? "stuck");
    const answer = JSON.parse(html);
    noteClock(answer);
    return answer.records;
  };

  const deliverTo = async (url, isDue) => {
    while (waitingFor(url).some(isDue)) {
      // Until the server has answered an empty batch nothing leaves, so all can still be taken back.
      await post(url, []);
      const batch = await outbox.change((store, entries) => {
        const due = entries.filter((x) => isDue(x) && x.url === url).slice(0, BATCH);
        for (const entry of due) store.put({ ...entry, tried: true });
        return due;
      });
      const answers = new Map((await post(url, batch, ANSWER_WITHIN_MS)).map((x) => [x.key, x]));
      await outbox.change((store, entries) => {
        for (const entry of entries) {
          if (answers.has(entry.record?.key)) store.put({ ...entry, answer: answers.get(entry.record.key) });
        }
      });
      document.dispatchEvent(new CustomEvent("records:sent", { detail: [...answers.values()] }));
    }
  };

  // Sends all up to the entry `last`, oldest first. A chronicle that will not take its own holds up no other.
  const deliver = async (last) => {
    const isDue = (x) => x.record && !x.answer && x.id <= last;
    let fault;
    for (const url of new Set(outbox.entries().filter(isDue).map((x) => x.url))) {
      try {
        await deliverTo(url, isDue);
      } catch (error) {
        if (error.message !== "gone") fault = error;
        else for (const { id } of waitingFor(url).filter(isDue)) await outbox.refuse(id, toast.dataset.gone);
      }
    }
    if (fault) throw fault;
  };

  // `about` has the ids of the characters whose figures it may change, and `moves` what it does to their trackers.
  const add = async (url, kind, facts, words, about = [], moves = []) => {
    const record = { key: newKey(), kind, at: new Date().toISOString(), offset: offset(), facts };
    const id = await outbox.add({ url, record, words, about, moves });
    document.dispatchEvent(new CustomEvent("record:added", { detail: id }));
    taps.send({ lastRecord: id });
  };

  const takeBack = (id) =>
    outbox.change((store, entries) => entries.some((x) => x.id === id && x.record && !x.tried) && Boolean(store.delete(id)));

  // Tells the server that this phone is in signal, and how much it still holds.
  const report = async (url) => {
    const reply = await fetch(url, request(url, []));
    if (reply.ok) noteClock(await reply.json());
  };

  return { add, deliver, device, offset, report, takeBack };
})();
