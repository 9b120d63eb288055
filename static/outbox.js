// Where the queue in send.js keeps what it has yet to send. Each entry is written through to the
// disk, which localStorage is not, so it outlasts a closed browser and a dead battery.
// An entry has its `user`, its `words`, and a `tap` or a `record`. The document hears "outbox:changed".
const outbox = (() => {
  const { user } = document.currentScript.dataset;
  const LISTED_MS = 3 * 24 * 3600 * 1000;
  let everybodys = [];
  let opening;
  let isRead = false;

  const open = () =>
    new Promise((resolve, reject) => {
      const request = indexedDB.open("outbox");
      request.onupgradeneeded = () => request.result.createObjectStore("entries", { keyPath: "id", autoIncrement: true });
      request.onerror = () => reject(request.error);
      request.onsuccess = () => {
        request.result.onclose = () => (opening = null); // as Safari does to a page in the background
        resolve(request.result);
      };
    });

  // One transaction, so two tabs cannot both have their way with an entry. Gives what `act` gave.
  const change = async (act) => {
    const database = await (opening ??= open());
    const transaction = database.transaction("entries", "readwrite", { durability: "strict" });
    const store = transaction.objectStore("entries");
    let result;
    let after;
    store.getAll().onsuccess = ({ target }) => {
      result = act(store, target.result.filter((x) => x.user === user), target.result);
      after = store.getAll();
    };
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    everybodys = after.result;
    isRead = true;
    document.dispatchEvent(new Event("outbox:changed"));
    return result;
  };

  // What was sent stays listed for a while. It names characters, so it goes sooner if her pack does.
  const forgetSent = (olderThan) =>
    change((store, _hers, all) => {
      const isOver = (x) => x.user !== user || Date.now() - x.at >= olderThan;
      for (const x of all) if (x.answer && x.answer.outcome !== "refused" && isOver(x)) store.delete(x.id);
    });

  // It stays until she has read why.
  const refuse = (id, reason) =>
    change((store, hers) => {
      for (const x of hers) if (x.id === id) store.put({ ...x, answer: { outcome: "refused", reason } });
    });

  const entries = () => everybodys.filter((x) => x.user === user);
  return {
    user,
    change,
    entries,
    read: () => forgetSent(LISTED_MS),
    forgetAllSent: () => forgetSent(-Infinity),
    refuse,
    add: async (entry) => (await change((store) => store.add({ ...entry, user, at: Date.now() }))).result,
    remove: (id) => change((store) => store.delete(id)),
    waiting: () => entries().filter((x) => !x.answer),
    isRead: () => isRead,
    holdsAny: () => everybodys.some((x) => !x.answer),
  };
})();
