// Keeps tonight's pack fresh while there is a signal, and says whether the phone is ready to lose it.
// The document hears "pack:changed".
const keepPack = ({ chronicle, pack: url, records: recordsUrl }) => {
  const MINUTE = 60_000;
  const LOOK_MS = 15_000;
  const REPORT_MS = 3 * MINUTE;
  const FETCH_WITHIN_MS = 2 * MINUTE;
  const line = document.getElementById("ready");
  // A pack is the server's heaviest read, so only game night's pages keep it really fresh.
  const isGameNight = line || document.querySelector("#live, [data-offline]#main");
  const freshFor = isGameNight ? 5 * MINUTE : 60 * MINUTE;
  let reach; // as the server last gave it
  let isFetching = false;
  let hasFailed = false;

  const noted = (what) => Number(localStorage[`pack:${chronicle}:${what}`] ?? 0);
  const note = (what) => (localStorage[`pack:${chronicle}:${what}`] = Date.now());
  const since = (moment) => Math.abs(Date.now() - moment); // the clock may have been put back

  const say = (what) => {
    for (const part of line?.children ?? []) part.hidden = !part.dataset.says.split(" ").includes(what);
  };
  const show = async () => {
    const held = await kept.packOf(chronicle);
    const isReady = held && (await kept.find("/offline/")) && (await navigator.serviceWorker.getRegistration())?.active;
    if (isReady && line) line.querySelector(".when").textContent = dayAndTime(Number(held.headers.get("X-Stored")));
    say(isReady ? "ready" : hasFailed ? "failed" : "fetching");
  };

  const report = async () => {
    note("reported");
    await records.report(recordsUrl);
  };

  const renew = async () => {
    const cache = await caches.open(kept.copy); // first, as in offline.js
    const asked = note("asked");
    const options = { headers: taps.identity(), signal: AbortSignal.timeout(FETCH_WITHIN_MS) };
    const reply = await fetch(`${url}?device=${records.device()}`, options);
    if ([401, 403, 404].includes(reply.status)) await cache.delete(kept.packPath(chronicle));
    if (!reply.ok) throw new Error(reply.statusText);
    const text = await reply.text();
    const headers = { "Content-Type": "application/json", "X-Stored": asked, "X-Reach": JSON.parse(text).reach.join(" ") };
    await cache.put(kept.packPath(chronicle), new Response(text, { headers }));
    await report();
  };

  const isDue = (held) => {
    if (!held) return since(noted("asked")) > LOOK_MS || !hasFailed;
    const stored = Number(held.headers.get("X-Stored"));
    const hasGrown = reach && reach.join(" ") !== held.headers.get("X-Reach");
    if (hasGrown) return since(noted("asked")) > LOOK_MS;
    return since(noted("asked")) > MINUTE && (since(stored) > freshFor || (isGameNight && noted("acted") > stored));
  };

  const look = async (isAsked) => {
    if (isFetching || document.hidden) return;
    isFetching = true;
    try {
      const held = await kept.packOf(chronicle);
      if (isAsked || (!taps.areWaiting() && isDue(held))) {
        if (isAsked) say("fetching");
        else await show();
        await renew();
        hasFailed = false;
      } else if (held && since(noted("reported")) > REPORT_MS) await report();
      if (!(await kept.find("/offline/"))) document.dispatchEvent(new Event("copy:wanted"));
    } catch {
      hasFailed = true; // with no signal the old pack stays
    }
    isFetching = false;
    await show();
    document.dispatchEvent(new Event("pack:changed"));
  };

  if (!kept.isPossible) return say("impossible");
  for (const name of ["tap:answered", "records:sent"]) document.addEventListener(name, () => note("acted"));
  document.addEventListener("copy:saved", ({ detail }) => {
    reach = detail.get(chronicle);
    show();
    look();
  });
  document.addEventListener("visibilitychange", () => look());
  document.addEventListener("click", ({ target }) => target.matches("[data-renews-pack]") && look(true));
  addEventListener("online", () => report().catch(() => {}));
  setInterval(look, LOOK_MS);
  show();
  addEventListener("load", () => navigator.serviceWorker.ready.then(() => look()));
};

const dayAndTime = (moment) =>
  new Date(moment).toLocaleString(document.documentElement.lang, { weekday: "short", hour: "2-digit", minute: "2-digit" });

if (document.currentScript.dataset.pack) keepPack(document.currentScript.dataset);
