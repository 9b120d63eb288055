// Keeps tonight's pack fresh while there is a signal, and says whether the phone is ready to lose it.
// The document hears "pack:changed".
const keepPack = ({ chronicle, pack: url, records: recordsUrl, zone }) => {
  const MINUTE = 60_000;
  const LOOK_MS = 5000;
  const LEAST_REST_MS = 15_000;
  const MOST_REST_MS = 2 * MINUTE;
  const REPORT_MS = 3 * MINUTE;
  const RESTS = 100; // times as long as the last pack took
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
    for (const part of line?.querySelectorAll("[data-says]") ?? []) part.hidden = !part.dataset.says.split(" ").includes(what);
  };
  const show = async () => {
    const held = await kept.packOf(chronicle);
    const isReady = held && (await kept.find("/offline/")) && (await navigator.serviceWorker.getRegistration())?.active;
    if (isReady && line) line.querySelector(".when").textContent = dayAndTime(storedAt(held), zone);
    if (isReady) say(isBehind(chronicle, storedAt(held)) ? "behind" : "ready");
    else say(hasFailed ? "failed" : "fetching");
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
    localStorage[`pack:${chronicle}:took`] = Date.now() - asked;
    const text = await reply.text();
    const headers = { "Content-Type": "application/json", "X-Stored": asked, "X-Reach": JSON.parse(text).reach.join(" ") };
    await cache.put(kept.packPath(chronicle), new Response(text, { headers }));
    await report();
  };

  const isDue = (held) => {
    const hasGrown = held && reach && reach.join(" ") !== held.headers.get("X-Reach");
    if (!held || hasGrown) return since(noted("asked")) > LEAST_REST_MS || (!held && !hasFailed);
    const rest = Math.min(Math.max(RESTS * noted("took"), LEAST_REST_MS), MOST_REST_MS);
    const isOld = since(storedAt(held)) > freshFor || (isGameNight && isBehind(chronicle, storedAt(held)));
    return isOld && since(noted("asked")) > rest;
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
  const noteChange = () => note("changed") && show();
  for (const name of ["tap:answered", "records:sent"]) document.addEventListener(name, noteChange);
  // A panel is redrawn only when something has happened. A page that has just come may differ from the last.
  document.addEventListener("htmx:afterSwap", ({ detail }) => detail.requestConfig?.path.includes("seen=") && noteChange());
  const panel = line && document.querySelector('[hx-get*="seen="]')?.getAttribute("hx-get").match(/seen=(\w+)/)[1];
  const seen = `pack:${chronicle}:${location.pathname}`;
  if (panel && localStorage[seen] !== panel) note("changed");
  if (panel) localStorage[seen] = panel;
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

const storedAt = (pack) => Number(pack.headers.get("X-Stored"));
const isBehind = (chronicle, stored) => Number(localStorage[`pack:${chronicle}:changed`]) > stored;

// By the chronicle's clock, as on every other page.
const dayAndTime = (moment, timeZone) =>
  new Date(moment).toLocaleString(document.documentElement.lang, { weekday: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZone });

if (document.currentScript.dataset.pack) keepPack(document.currentScript.dataset);
