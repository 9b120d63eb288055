// Sends each tap once, in the order that they were made, until it gets through.
// A form carries a key, so the server acts once however often this sends it.
//
// A form with `data-redraws` names the parts of the page that its answer replaces, and can be tapped
// again at once. Any other waits for its answer, which is a new page.
// The document hears "tap:sending", and then "tap:answered", or "tap:stuck" if it must wait for more
// than a signal. The offline page's records take their turn in the same queue: see `records`, below.
class Stuck extends Error {}

const taps = (() => {
  const RETRY_MS = 1500;
  const PATIENCE_MS = 8000; // doubled each time that it runs out, so that a slow answer comes in the end
  const MAX_PATIENCE_MS = 120_000;
  const LINK_WAITS_MS = 1500;
  const NOT_THROUGH = [408, 502, 503, 504];
  const LOOK_AGAIN_MS = 30_000;
  // A tap carries no time that the server goes by, and the server forgets its key after a week.
  const NIGHTS_TAP_LASTS_MS = 12 * 3600 * 1000;
  const TAP_LASTS_MS = 6 * 24 * 3600 * 1000;
  const { user } = outbox;
  const recordsUrl = document.currentScript.dataset.records;

  const isOfflinePage = "offline" in document.getElementById("main").dataset; // it stands in at any address
  const queue = [];
  let sending; // settles when the queue is empty
  let nextPage;
  let isAnswer = false; // the page shows a POST's answer, and not what its address holds
  let hasSent = false;

  const tell = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail }));
  const parse = (html) => new DOMParser().parseFromString(html, "text/html");
  const hasFile = (tap) => tap.fields?.some(([, value]) => value instanceof File);

  // So that a link or a closed browser loses none. A file is too large, and a confidence must not be stored.
  const store = ({ form, like, ...tap }) => {
    if (!form || hasFile(tap) || form.matches("[data-confidential]")) return undefined;
    return outbox.add({ tap, words: tap.words, url: recordsUrl, like, about: like ? [like.facts.character] : [] }).catch(() => {}); // storage may be full or forbidden
  };

  // She may have signed in again since it was made, or somebody else may have.
  const identity = () => ({ "X-Account": user, "X-CSRFToken": document.cookie.match(/\bcsrftoken=(\w+)/)?.[1] ?? "" });

  // `options` is a function, since a request may say when it was sent.
  const fetchUntilThrough = async (url, options, patience = PATIENCE_MS, onTrouble) => {
    for (;;) {
      const limit = new AbortController();
      const timer = patience && setTimeout(() => limit.abort(), patience);
      try {
        const reply = await fetch(url, { ...options(), signal: limit.signal });
        if (!NOT_THROUGH.includes(reply.status)) return { reply, html: await reply.text() };
      } catch {
        // the connection failed, so try again
      } finally {
        clearTimeout(timer);
      }
      if (limit.signal.aborted) patience = Math.min(2 * patience, MAX_PATIENCE_MS);
      onTrouble();
      await pause(RETRY_MS);
    }
  };

  const sayKept = ({ words } = {}) => {
    showToast([words, toast.dataset.retrying].filter(Boolean).join(" · "), true);
    showTrouble("offline");
  };

  const timing = ({ at, words }) => ({ "X-Waited": Math.max(Math.round((Date.now() - at) / 1000), 0), "X-Words": encodeURIComponent(words) });

  const post = (tap) => {
    const body = hasFile(tap) ? new FormData() : new URLSearchParams();
    for (const [name, value] of tap.fields) body.append(name, value);
    // If her sign-in has run out, a form that is still on her screen leads to signing in. Others wait.
    const waits = !tap.onAnswer && (!tap.form || tap.redraws);
    if (waits) body.delete("csrfmiddlewaretoken");
    const headers = () => tap.headers ?? { "X-Tap": "yes", ...(waits && identity()), ...timing(tap) };
    const patience = tap.takesLong ? 0 : PATIENCE_MS;
    return fetchUntilThrough(tap.url, () => ({ method: "POST", body, headers: headers() }), patience, tap.onTrouble ?? (() => (isOfflinePage ? undefined : sayKept(tap))));
  };

  const go = (url) => {
    // To the same address with a fragment, a browser would only scroll.
    if (url.hash && url.pathname + url.search === address()) {
      withStorage(() => (sessionStorage.scrollTo = url.hash.slice(1)));
      url.hash = "";
    }
    location.assign(url);
  };

  const redraw = async (url, parts) => {
    const { reply, html } = await fetchUntilThrough(url, () => ({}), PATIENCE_MS, sayKept);
    if (parts && (!reply.ok || reply.redirected)) return (nextPage = new URL(reply.url));
    const page = parse(html);
    showNotices(page);
    for (const part of parts ? page.querySelectorAll(parts) : []) {
      // A later tap will draw it. Meanwhile it would show the last person at the door, say.
      const isOutdated = queue.slice(1).some((later) => later.redraws?.split(",").includes(`#${part.id}`));
      if (!isOutdated) await replacePart(part.id, part.outerHTML);
    }
  };

  // A form with its errors, or a question.
  const showAnswer = async (tap, html) => {
    const page = parse(html);
    const main = page.getElementById("main");
    if (!main) return showTrouble("failed");
    if (tap.url.split("#")[0] !== location.href.split("#")[0]) {
      for (const form of main.querySelectorAll("form:not([action])")) form.setAttribute("action", tap.url);
    }
    history.pushState(null, "", location.href); // Back leads to the form, as it would with no script
    isAnswer = true;
    tell("copy:wanted"); // as the script of a page that is not found would
    for (const { tagName, src, href } of page.head.querySelectorAll("script[src]:not([data-urgent]), [rel=stylesheet]")) {
      if ([...document.head.children].some((x) => (x.src ?? x.href) === (src ?? href))) continue;
      const wanted = src ? { src } : { href, rel: "stylesheet" };
      document.head.append(Object.assign(document.createElement(tagName), wanted));
    }
    document.title = page.title;
    scrollTo(0, 0);
    await replacePart("main", main.outerHTML);
  };

  const deliver = async (tap) => {
    const { reply, html } = await post(tap);
    trouble.hidden = true;
    if (tap.onAnswer) return tap.onAnswer(reply, html);
    showToast("");
    if (reply.status === 401) throw new Stuck("signedOut");
    const leadsTo = reply.headers.get("X-Location");
    const isHere = tap.form || (tap.page === address() && !isOfflinePage); // or its page has been left
    if (!leadsTo) {
      nextPage = null;
      if (isHere) await showAnswer(tap, html);
      else tap.refusal = parse(html).querySelector(".error, .errorlist, [data-code], h1")?.textContent.trim() ?? "";
    }
    tell("tap:answered", { tap, done: Boolean(leadsTo) && !reply.headers.has("X-Refused"), shown: isHere && !leadsTo, leadsTo });
    if (!leadsTo) return tap.form?.removeAttribute("inert");
    const url = new URL(leadsTo, location);
    url.hash ||= new URL(tap.url).hash;
    const comesBack = url.pathname === new URL(new Map(tap.fields).get("next") ?? "", location).pathname;
    if (!isHere && reply.headers.has("X-Refused")) tap.refusal = "";
    if (!isHere) {
      await redraw(url);
      if (tap.refusal === "") tap.refusal = toast.textContent;
    } else if (tap.redraws && comesBack) await redraw(url, tap.redraws);
    else nextPage = url;
  };

  const sendFirst = async () => {
    while (queue[0].lastRecord && queue[1]?.lastRecord) queue.shift(); // they go in batches
    const [tap] = queue;
    try {
      await (tap.lastRecord ? records.deliver(tap.lastRecord) : deliver(tap));
    } catch (error) {
      if (error instanceof Stuck) return tell("tap:stuck", error.message); // it stays in the outbox
      reportError(error);
    }
    const id = await tap.stored;
    // She is no longer looking at its page, so a refusal is kept until she has read it.
    if (id) await (tap.refusal === undefined ? outbox.remove(id) : outbox.refuse(id, tap.refusal)).catch(reportError);
  };

  const sendAll = async () => {
    await resuming;
    while (queue.length) {
      await sendFirst();
      queue.shift();
    }
    sending = null;
    if (nextPage) go(nextPage);
  };

  const send = (tap) => {
    tap.stored = store(tap);
    queue.push(tap);
    sending ??= sendAll();
  };

  // Takes up what an earlier page left. Another tab may be sending it too, which its key makes harmless.
  const resume = async (isWanted) => {
    await outbox.read().catch(() => {});
    const isTooOld = ({ tap, at }) => tap && Date.now() - at > (/\/(tonight|door)\//.test(tap.url) ? NIGHTS_TAP_LASTS_MS : TAP_LASTS_MS);
    for (const { id } of outbox.waiting().filter(isTooOld)) await outbox.refuse(id, toast.dataset.tooOld);
    const left = outbox.waiting().filter(isWanted);
    queue.unshift(...left.map((x) => (x.record ? { lastRecord: x.id } : { ...x.tap, stored: x.id })));
    if (left.length) sending ??= sendAll();
  };
  const resumeRecords = () => sending || document.hidden || resume((x) => x.record && !sending);
  const resuming = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve)).then(() => resume(() => true));
  setInterval(resumeRecords, LOOK_AGAIN_MS);
  document.addEventListener("visibilitychange", resumeRecords);

  // Others have no key that the server keeps, or are for the browser's own password manager.
  const isOurs = (form) =>
    user && (form.elements.once || "repeatable" in form.dataset) && !form.matches("[data-file], [data-signs-out], :has([type=password])");

  const tapOf = (form, submitter) => {
    const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
    // A browser ends lines with CRLF, and the server knows a repeat only if it is the same.
    const fields = [...new FormData(form)]
      .filter(([, value]) => value.name !== "") // a file field with no file
      .map(([name, value]) => [name, value.replace?.(/\r?\n/g, "\r\n") ?? value]);
    if (submitter?.name) fields.push([submitter.name, submitter.value]);
    const tap = { form, fields, url: new URL(action, location).href, page: address(), redraws: form.dataset.redraws };
    const subject = submitter?.closest("[data-name]")?.dataset.name ?? document.querySelector("h1")?.textContent.trim();
    const label = submitter?.getAttribute("aria-label") ?? submitter?.textContent.trim().replace(/\s+/g, " ");
    tap.words = [subject, label].filter(Boolean).join(": ").slice(0, 200).replace(/\p{Surrogate}/gu, "");
    tap.at = Date.now();
    tap.like = asRecord(submitter);
    tap.takesLong = hasFile(tap) || Boolean(form.querySelector("[data-working]"));
    return tap;
  };

  // It has never been sent, so it cannot be applied both ways.
  const keepAsRecord = async (tap) => {
    const { kind, facts } = tap.like;
    await records.add(recordsUrl, kind, facts, tap.words, [facts.character]).then(() => sayKept(tap), () => showTrouble("failed"));
  };

  const withoutKey = (tap) => JSON.stringify([tap.url, tap.fields.filter(([name]) => !["once", "csrfmiddlewaretoken"].includes(name))]);

  addEventListener("submit", (event) => {
    const { target: form, submitter } = event;
    if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
    const question = submitter?.dataset.confirm;
    if (form.inert || form.ariaBusy || (question && !confirm(question))) return event.preventDefault();
    if (!isOurs(form)) {
      form.ariaBusy = "true"; // a second tap would cancel the first one's answer
      return setTimeout(() => (form.ariaBusy = null), 2000);
    }
    event.preventDefault();
    const tap = tapOf(form, submitter);
    if (tap.like && !trouble.hidden && trouble.dataset.kind === "offline") return keepAsRecord(tap);
    if (tap.redraws) {
      // Tapping again because nothing has happened yet is one tap. On a tracker every tap counts.
      const isRepeat = queue.at(-1)?.fields && withoutKey(queue.at(-1)) === withoutKey(tap);
      if (isRepeat && !submitter?.closest(".tracker")) return;
      tap.fields.find(([name]) => name === "once")[1] += crypto.getRandomValues(new Uint32Array(1));
    } else {
      form.inert = true; // it goes on showing what is being sent
      hasSent = true;
    }
    tell("tap:sending", { tap });
    send(tap);
  });

  // A link waits a moment, so that the next page shows what was last done on this one.
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]:not([data-file])");
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    tell("tap:leaving");
    if (!sending || isOfflinePage) return;
    event.preventDefault();
    const main = document.getElementById("main");
    await Promise.race([sending, pause(LINK_WAITS_MS)]);
    if (main.isConnected) location.assign(link.href); // or a refusal has taken its place
  });

  addEventListener("beforeunload", (event) => queue.some(hasFile) && event.preventDefault());
  addEventListener("popstate", () => isAnswer && location.reload());
  // Back must not show a form as if it had never been sent.
  addEventListener("pageshow", ({ persisted }) => persisted && (hasSent || queue.length) && location.reload());
  for (const ready of ["pageshow", "file-saved"]) {
    addEventListener(ready, () => [...document.forms].forEach((form) => (form.ariaBusy = null)));
  }
  addEventListener("DOMContentLoaded", () =>
    withStorage(() => {
      document.getElementById(sessionStorage.scrollTo)?.scrollIntoView();
      sessionStorage.removeItem("scrollTo");
    }),
  );

  return { send, isOurs, fetchUntilThrough, identity, areWaiting: () => queue.length > 0 };
})();

// What was done on the offline page, on its way to the server. The queue above says when.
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

// A button with `data-record` can be kept as a record, which is applied at the time that it was tapped.
// The element round it names its character. The queue asks for that when it knows that there is no signal.
const asRecord = (() => {
  const FACTS = {
    tracker: ({ value }, { slug }) => ({ tracker: slug, step: Number(value) }),
    wound: ({ value }) => ({ kind: value, amount: 1 }),
    condition: ({ value }) => ({ condition: value }),
    "check-in": (_button, { game }) => ({ game }),
    paid: (_button, { game }) => ({ game }),
  };

  return (button) => {
    const kind = button?.dataset.record;
    if (!kind) return undefined;
    const about = button.closest("[data-character]").dataset;
    return { kind, facts: { character: about.character, ...FACTS[kind](button, about) } };
  };
})();

// Says on every page what has yet to be sent and why, and asks before signing out.
(() => {
  const notice = document.getElementById("unsent-notice");
  const say = (what) => {
    notice.hidden = !what;
    for (const line of notice.children) line.hidden = line.dataset.says !== what;
  };

  document.addEventListener("tap:stuck", ({ detail }) => say(detail));
  document.addEventListener("records:sent", ({ detail }) => {
    const isHeld = detail.some((x) => x.outcome === "held") || !notice.querySelector("[data-says=held]").hidden;
    if (!refused().length) say(isHeld ? "held" : "");
    if (!outbox.waiting().length) showToast(notice.dataset.sent);
  });
  const refused = () => outbox.entries().filter((x) => x.answer?.outcome === "refused");
  document.addEventListener("outbox:changed", () => {
    notice.querySelector(".which").textContent = refused().map((x) => `${x.words}. ${x.answer.reason}`).join("\n");
    if (refused().length || !notice.querySelector("[data-says=refused]").hidden) say(refused().length ? "refused" : "");
  });
  notice.querySelector("button").addEventListener("click", () => refused().forEach((x) => outbox.remove(x.id)));
  if (!outbox.user) document.addEventListener("outbox:changed", () => say(outbox.holdsAny() ? "signIn" : ""));

  const READ_WITHIN_MS = 3000;
  const COOKIE_LASTS_S = 365 * 24 * 3600;
  const addField = (form, name, value) => form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));

  const leave = async (form) => {
    const signsOut = "signsOut" in form.dataset;
    // Another tab may have added to it since this one looked.
    const isRead = await Promise.race([outbox.read().then(() => true), pause(READ_WITHIN_MS)]).catch(() => false);
    if (signsOut && outbox.waiting().length && !confirm(notice.dataset.signOut)) return (form.ariaBusy = null);
    if (isRead && !outbox.holdsAny()) {
      addField(form, "all-sent", "yes"); // the server then has the browser wipe all that it stores
      addField(form, "device", records.device());
    }
    if (signsOut) {
      document.cookie = `signing-out=yes; path=/; max-age=${COOKIE_LASTS_S}; samesite=lax`; // the form may not get through
      if (isRead) await outbox.forgetAllSent().catch(() => {}); // or the server's wipe would cut it short
      document.dispatchEvent(new Event("signing-out"));
    }
    form.submit();
  };

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.matches("[data-signs-out], [data-wipes]")) return;
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    leave(form);
  });
})();
