// Keeps what has been changed in a form until the server has it, and puts it back whole or not at all.
//
// Words come back whenever their page is opened again. Mere choices do so only after a reload, or
// Back. A form with a `data-autosave` part is also saved on the server after each pause, and that
// attribute changes once it has been submitted, which outdates the copy here.
(() => {
  const PAUSE_MS = 600;
  const KEPT_MS = 30 * 24 * 3600 * 1000;
  const PREFIX = `typed:${outbox.user}:`;
  // What the typing was based on travels with it, so that the server can tell what else has changed.
  const BASIS = "[name=once], [name=opened], [type=hidden][data-keep]";
  const VARYING = `${BASIS}, [name=csrfmiddlewaretoken], [name=next], [name=shown], [name=drawn]`;
  const NEVER_KEPT = "[data-confidential], :has([type=file])";
  const WORDS = "textarea, input:is([type=text], :not([type]))";

  const slots = new WeakMap(); // for each form, { name, key } of its copy
  let isLost = false;

  const read = (key) => withStorage(() => JSON.parse(localStorage.getItem(key)));
  const forget = (key) => withStorage(() => localStorage.removeItem(key));
  const write = (key, copy) => (isLost = !withStorage(() => (localStorage[key] = JSON.stringify(copy))));

  const fieldsOf = (form) => [...form.elements].filter((x) => x.name && x.matches("input, select, textarea"));
  const named = (form, name) => fieldsOf(form).filter((x) => x.name === name);
  const actionOf = (form) => new URL(form.getAttribute("action") ?? "", location).pathname;
  const versionOf = (form) => form.querySelector("[data-autosave]")?.dataset.autosave;
  const keptForms = () => [...document.forms].filter((x) => taps.isOurs(x) && !x.matches(NEVER_KEPT));

  // Forms that go to one address differ in what their hidden fields say that they are about.
  const describe = (form) => {
    const hidden = fieldsOf(form).filter((x) => x.type === "hidden" && !x.matches(VARYING));
    return JSON.stringify([actionOf(form), versionOf(form) === undefined && hidden.map((x) => [x.name, x.value])]);
  };
  const slotOf = (form) => {
    if (!slots.has(form)) {
      const name = describe(form);
      const alike = keptForms().filter((other) => describe(other) === name);
      slots.set(form, { name: name + alike.indexOf(form) });
    }
    // A page's address may follow what is chosen on it.
    const slot = slots.get(form);
    const key = `${PREFIX}${address()} ${slot.name}`;
    const copy = slot.key && slot.key !== key && read(slot.key);
    if (copy) {
      forget(slot.key);
      write(key, copy);
    }
    slot.key = key;
    return key;
  };

  const keep = (form, changed) => {
    const key = slotOf(form);
    const copy = { values: {}, basis: {}, ...read(key), version: versionOf(form), at: Date.now() };
    const sent = new FormData(form);
    for (const name of [...Object.keys(copy.values), ...changed]) copy.values[name] = sent.getAll(name);
    for (const field of form.querySelectorAll(BASIS)) copy.basis[field.name] = field.value;
    const fields = fieldsOf(form).filter((x) => x.name in copy.values);
    copy.hasWords = fields.some((x) => x.matches(WORDS) && x.value.trim());
    copy.texts = fields.filter((x) => x.matches("textarea") && x.value.trim()).map((x) => x.value);
    // One that was found by searching is not among the options that the page opens with.
    copy.found = fields.filter((x) => x.matches("[name=find] ~ select")).map((x) => [x.name, x.value, x.selectedOptions[0]?.text]);
    write(key, copy);
  };

  const canHold = (form, name, values) => {
    const fields = named(form, name).filter((x) => !x.disabled);
    const offered = fields.flatMap((x) => [...(x.options ?? [x])]).filter((x) => !x.disabled);
    const isFree = fields.some((x) => !x.options && !isTick(x) && x.type !== "hidden");
    return fields.length > 0 && (isFree || values.every((value) => offered.some((x) => x.value === value)));
  };

  const showNote = (kind, before, key) => {
    const note = document.getElementById(kind).content.firstElementChild.cloneNode(true);
    note.querySelector("button").addEventListener("click", () => {
      forget(key);
      location.reload();
    });
    before.before(note);
    return note;
  };

  // Returns false if it does not fit the form as it is now.
  const restore = (form, key, copy) => {
    for (const [name, value, text] of copy.found) {
      if (!canHold(form, name, [value])) named(form, name)[0]?.add?.(new Option(text, value));
    }
    const values = Object.entries(copy.values);
    if (!values.every(([name, x]) => canHold(form, name, x))) return false;
    const now = new FormData(form);
    const changed = values.filter(([name, x]) => JSON.stringify(now.getAll(name)) !== JSON.stringify(x));
    if (!changed.length || copy.version !== versionOf(form)) {
      forget(key);
      return true;
    }
    for (const [name, value] of Object.entries(copy.basis)) setValues(named(form, name), [value]);
    for (const [name, x] of changed) setValues(named(form, name), x);
    for (const [name] of changed) {
      const [field] = named(form, name);
      for (let fold = field.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
      announceChange(field);
    }
    for (const part of document.querySelectorAll("[data-if-kept]")) part.hidden = false;
    if (copy.hasWords && versionOf(form) === undefined) showNote("kept", form, key);
    return true;
  };

  const bringBack = (key, { comesBack, ...copy }, form, isReturn) => {
    const isWanted = copy.hasWords || isReturn || comesBack || copy.version !== undefined;
    if (!isWanted) return forget(key);
    write(key, copy);
    if (form && restore(form, key, copy)) return;
    if (!copy.texts.length) return forget(key);
    const note = showNote("unsent", document.querySelector("main > *"), key);
    note.querySelector("textarea").value = copy.texts.join("\n\n");
  };

  const restoreAll = () => {
    const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
    const forms = new Map(keptForms().map((form) => [slotOf(form), form]));
    for (const key of withStorage(() => Object.keys(localStorage)) ?? []) {
      if (!key.startsWith("typed:")) continue;
      const copy = read(key);
      if (!(Date.now() - copy?.at < KEPT_MS)) forget(key);
      else if (key.startsWith(`${PREFIX}${address()} `)) bringBack(key, copy, forms.get(key), isReturn);
    }
  };

  // Saving on the server

  let unsaved; // the form that has changed since it was last sent
  let isSaving = false;
  let timer;
  const status = () => document.getElementById("saved");
  const say = (what) => (status().textContent = status().dataset[what]);
  const HEADERS = { "HX-Request": "true" };
  const toSave = (form) => [...new FormData(form)].filter(([name]) => name !== "once");

  const onSaved = (form, reply, html) => {
    isSaving = false;
    if (![200, 400].includes(reply.status) || reply.headers.has("HX-Redirect")) return say("failed");
    htmx.swap(status(), html, { swapStyle: "innerHTML", settleDelay: 0 });
    if (form.inert) return;
    if (unsaved) {
      keep(form, []);
      say("saving");
      return save();
    }
    if (!reply.ok) return;
    // What the server does not save, such as a name that has yet to be added, stays here.
    const changed = read(slotOf(form))?.values ?? {};
    const left = fieldsOf(form).filter((x) => x.name in changed && x.closest("[data-not-saved]"));
    forget(slotOf(form));
    if (left.length) keep(form, left.map((x) => x.name));
  };

  const save = () => {
    const form = unsaved;
    if (!form || isSaving || form.inert) return;
    unsaved = null;
    isSaving = true;
    const onAnswer = (reply, html) => onSaved(form, reply, html);
    taps.send({ url: address(), fields: toSave(form), headers: HEADERS, onAnswer, onTrouble: () => say("waiting") });
  };

  const saveAsItLeaves = () => {
    if (!unsaved || unsaved.inert) return;
    const body = new URLSearchParams(toSave(unsaved));
    fetch(address(), { method: "POST", body, headers: HEADERS, keepalive: true }).catch(() => {});
  };

  document.addEventListener("tap:leaving", save);
  document.addEventListener("visibilitychange", save);
  addEventListener("pagehide", saveAsItLeaves);

  // Listening

  document.addEventListener("input", ({ target }) => {
    const { form } = target;
    if (!target.name || target.type === "search" || !keptForms().includes(form)) return;
    keep(form, [target.name]);
    if (!target.closest("[data-autosave]")) return;
    unsaved = form;
    if (status().textContent !== status().dataset.waiting) say("saving");
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  });

  document.addEventListener("tap:sending", ({ detail: { tap } }) => {
    if (!keptForms().includes(tap.form)) return;
    tap.kept = slotOf(tap.form);
    tap.slot = slots.get(tap.form).name;
    // A button that goes elsewhere, as Blood Surge does in a challenge, leaves the form to be finished.
    tap.isAside = new URL(tap.url).pathname !== actionOf(tap.form);
    if (unsaved === tap.form) unsaved = null;
  });

  document.addEventListener("tap:answered", ({ detail: { tap, done, shown, leadsTo } }) => {
    const copy = tap.kept && read(tap.kept);
    if (shown && tap.kept) {
      const again = keptForms().find((form) => actionOf(form) === new URL(tap.url).pathname);
      if (again && !tap.isAside) slots.set(again, { name: tap.slot, key: tap.kept });
    }
    if (!copy) return;
    if (done && !tap.isAside) return forget(tap.kept);
    delete copy.basis.once; // it is spent
    const back = new URL(leadsTo ?? tap.page, location);
    const page = back.pathname === tap.page.split("?")[0] ? back.pathname + back.search : tap.page;
    const key = `${PREFIX}${page} ${tap.slot}`;
    forget(tap.kept);
    write(key, { ...copy, comesBack: true });
  });

  // The server has been sent all of a form that it draws anew, and the page's address now holds that.
  document.addEventListener("htmx:afterSwap", ({ detail: { target } }) => {
    if (slots.has(target) && !target.isConnected) forget(slots.get(target).key);
  });

  // The browser's own memory would bring back some fields, and not the hidden ones that go with them.
  const ownForms = () => keptForms().forEach((form) => form.setAttribute("autocomplete", "off"));
  document.addEventListener("htmx:afterSwap", ownForms);
  addEventListener("DOMContentLoaded", () => {
    ownForms();
    restoreAll();
  });
  addEventListener("beforeunload", (event) => isLost && !taps.areWaiting() && !document.querySelector("form[inert]") && event.preventDefault());
})();
