// What a phone stores for when it has no signal: the outbox, and a copy of one page.

// Where the queue in send.js keeps what it has yet to send. Each entry is written through to the
// disk, which localStorage is not, so it outlasts a closed browser and a dead battery.
// An entry has its `user`, its `words`, and a `tap` or a `record`. The document hears "outbox:changed".
const outbox = (() => {
  const { user } = document.currentScript.dataset;
  const LISTED_MS = 3 * 24 * 3600 * 1000;
  let everybodys = [];
  let hers = []; // a new array whenever it changes
  let opening;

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
    holdsAny: () => everybodys.some((x) => !x.answer),
  };
})();

// Keeps one page for service-worker.js to show when there is no signal, and wipes what is no longer hers.
// The cache is named after that page's address, which names the account. The document hears "copy:saved".
const kept = (() => {
  const { copy, urgent } = document.currentScript.dataset;
  const PAUSE = 5000;
  const PACK_KEPT_MS = 3 * 24 * 3600 * 1000;
  const PACKS = "/offline/pack/";
  const isPossible = Boolean(navigator.serviceWorker && window.caches); // plain http has neither
  let timer;

  const wipe = async (except) => {
    for (const name of await caches.keys()) if (name !== except) await caches.delete(name);
  };
  const find = (path) => caches.match(path, { cacheName: copy, ignoreVary: true });

  // `reaches` has, by chronicle, all that a pack of hers may now hold.
  const wipePacks = async (reaches) => {
    if (!(await caches.has(copy))) return;
    const cache = await caches.open(copy);
    for (const { url } of await cache.keys()) {
      const [, chronicle] = url.split(PACKS);
      const headers = chronicle && (await cache.match(url))?.headers;
      if (!headers) continue;
      const isOld = Date.now() - headers.get("X-Stored") >= PACK_KEPT_MS;
      const isHers = !reaches || headers.get("X-Reach").split(" ").every((x) => reaches.get(chronicle)?.includes(x));
      if (isOld || !isHers) await cache.delete(url);
      if (!isHers) await outbox.forgetAllSent();
    }
  };

  const save = async () => {
    timer = null;
    sessionStorage.savedAt = Date.now();
    // Opened first: if somebody signs out meanwhile, this is no longer a cache that can be found.
    const cache = await caches.open(copy);
    const reply = await fetch(copy, { redirect: "manual" });
    if (reply.type === "opaqueredirect" || reply.status === 404) return caches.delete(copy);
    if (!reply.ok) return;
    const html = await reply.clone().text();
    const listed = html.matchAll(/data-chronicle="([^"]+)"\s+data-reach="([^"]*)"/g);
    const reaches = new Map([...listed].map(([, id, reach]) => [id, reach.split(" ")]));
    await wipePacks(reaches);
    const links = html.matchAll(/(?:href|src)="(\/static\/[^"]+)"/g);
    const assets = new Set([...links].map((link) => new URL(link[1], location).href));
    const held = (await cache.keys()).map((x) => x.url);
    await cache.addAll([...assets].filter((x) => !held.includes(x)));
    await cache.put("/offline/", reply);
    for (const url of held) if (!url.includes("/offline/") && !assets.has(url)) await cache.delete(url);
    document.dispatchEvent(new CustomEvent("copy:saved", { detail: reaches }));
  };

  const saveSoon = () => {
    // A page that is not found may mean that she has been removed, and her copy must go at once.
    const wait = urgent ? 0 : Math.max(PAUSE - Math.abs(Date.now() - (sessionStorage.savedAt ?? 0)), 0);
    timer ??= setTimeout(() => save().catch(() => {}), wait); // with no signal the old copy stays
  };

  const start = async () => {
    await wipe(copy);
    if (!copy) return sessionStorage.removeItem("savedAt");
    await wipePacks();
    // The page itself has the line first.
    if (document.readyState !== "complete") await new Promise((resolve) => addEventListener("load", resolve));
    await navigator.serviceWorker.register("/service-worker.js").catch(() => {}); // a browser may refuse
    await navigator.serviceWorker.ready;
    saveSoon();
    for (const name of ["htmx:afterSwap", "records:sent", "tap:stuck", "copy:wanted"]) document.addEventListener(name, saveSoon);
    for (const link of document.querySelectorAll("#trouble a")) {
      link.search = new URLSearchParams({ back: location.pathname });
      link.hidden = false;
    }
  };
  if (isPossible) start();

  // Even if the server cannot be reached. What has yet to be sent is not in any of these.
  document.addEventListener("signing-out", async () => {
    sessionStorage.clear();
    for (const key of Object.keys(localStorage)) if (key.startsWith("typed:")) localStorage.removeItem(key);
    if (!isPossible) return;
    clearTimeout(timer);
    timer = "never again";
    wipe();
    (await navigator.serviceWorker.getRegistration())?.unregister(); // which ends her push messages
  });

  const packOf = async (chronicle) => {
    await wipePacks();
    return find(PACKS + chronicle);
  };
  return { copy, isPossible, find, wipe, packOf, packPath: (chronicle) => PACKS + chronicle };
})();
