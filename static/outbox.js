// Where the queue in send.js keeps what it has yet to send. Each entry is written through to the
// disk, which localStorage is not, so it outlasts a closed browser and a dead battery.
// An entry has its `user`, its `words`, and a `tap` or a `record`. The document hears "outbox:changed".
const outbox = (() => {
  const { user } = document.currentScript.dataset;
  const LISTED_MS = 3 * 24 * 3600 * 1000;
  let everybodys = [];
  let hers = []; // a new array whenever it changes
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

  const transact = async (act) => {
    const database = await (opening ??= open());
    const transaction = database.transaction("entries", "readwrite", { durability: "strict" });
    act(transaction.objectStore("entries"));
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
  };

  const hold = (all) => {
    everybodys = all;
    hers = all.filter((x) => x.user === user);
    document.dispatchEvent(new Event("outbox:changed"));
  };

  // One transaction, so two tabs cannot both have their way with an entry. Gives what `act` gave.
  const change = async (act) => {
    let result;
    let after;
    await transact((store) => {
      store.getAll().onsuccess = ({ target }) => {
        result = act(store, target.result.filter((x) => x.user === user), target.result);
        after = store.getAll();
      };
    });
    isRead = true;
    hold(after.result);
    return result;
  };

  // It reads nothing back, so a tap is as quick at the end of a long night. Gives its id.
  const add = async (given) => {
    const entry = { ...given, user, at: Date.now() };
    let added;
    await transact((store) => (added = store.add(entry)));
    hold([...everybodys, { ...entry, id: added.result }]);
    return added.result;
  };

  // What was sent stays listed for a while. It names characters, so it goes sooner if her pack does.
  const forgetSent = (olderThan) =>
    change((store, _own, all) => {
      const isOver = (x) => x.user !== user || Date.now() - x.at >= olderThan;
      for (const x of all) if (x.answer && x.answer.outcome !== "refused" && isOver(x)) store.delete(x.id);
    });

  // It stays until she has read why.
  const refuse = (id, reason) =>
    change((store, own) => {
      for (const x of own) if (x.id === id) store.put({ ...x, answer: { outcome: "refused", reason } });
    });

  return {
    user,
    change,
    entries: () => hers,
    read: () => forgetSent(LISTED_MS),
    forgetAllSent: () => forgetSent(-Infinity),
    refuse,
    add,
    remove: (id) => change((store) => store.delete(id)),
    waiting: () => hers.filter((x) => !x.answer),
    isRead: () => isRead,
    holdsAny: () => everybodys.some((x) => !x.answer),
  };
})();
