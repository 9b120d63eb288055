// Redraws parts of a page without taking anything from under a finger.
// htmx makes the requests. One that repeats itself (`hx-trigger="every …"`) is a poll.
const replacePart = (() => {
  const SETTLE_MS = 500;
  const CLICK_WITHIN_MS = 300;
  const TYPING = "input, select, textarea";
  const CONTROLS = "a, button, summary";

  let lastActed = 0; // counts taps and searches, after any of which an earlier poll's answer is old
  let pressed = null; // what a finger is down on
  const requests = new Set(); // other than polls
  const began = new WeakMap();

  const isPoll = (element) => element.matches('[hx-trigger^="every"]');
  const polls = () => [...document.querySelectorAll('[hx-trigger^="every"]')];
  const isBusy = () => taps.areWaiting() || requests.size > 0;

  // A button that is replaced between a finger's coming down and its click loses that tap.
  let lifting;
  const release = () => (pressed = null);
  addEventListener("pointerdown", ({ target }) => {
    clearTimeout(lifting);
    pressed = target.closest(CONTROLS + ", label");
  });
  addEventListener("pointerup", () => (lifting = setTimeout(release, CLICK_WITHIN_MS)));
  for (const name of ["click", "pointercancel", "contextmenu", "blur"]) addEventListener(name, release);
  const released = async (part) => {
    while (part?.contains(pressed)) await pause(50);
  };

  document.addEventListener("tap:sending", () => {
    lastActed += 1;
    // The page is about to differ from what the poll last saw, even if the server comes back to that.
    for (const poll of polls()) poll.dataset.outdated = "";
  });
  document.addEventListener("htmx:configRequest", ({ target, detail }) => {
    if ("outdated" in target.dataset) detail.path = detail.path.replace(/seen=\w+/, "seen=nothing");
  });
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) for (const poll of polls()) htmx.trigger(poll, "wake");
  });

  // What somebody has changed, or has the cursor in, is the same after a redraw.
  const sameAs = (control) => control.id || `${control.getAttribute("formaction") ?? control.href} ${control.name} ${control.value}`;
  const placeOf = (control) => {
    const { left, top } = control.getBoundingClientRect();
    return `${sameAs(control)} ${Math.round(left)} ${Math.round(top)}`;
  };
  const isChanged = (field) => {
    if (isTick(field)) return field.checked !== field.defaultChecked;
    if (!field.options) return field.value !== field.defaultValue;
    return field.selectedIndex !== Math.max([...field.options].findIndex((x) => x.defaultSelected), 0);
  };
  const fieldsIn = (part, name) => [...part.querySelectorAll(TYPING)].filter((x) => x.name === name && x.type !== "hidden");
  const valuesOf = (fields) => fields.filter((x) => !isTick(x) || x.checked).map((x) => x.value);
  const changesIn = (part) => {
    const changed = [...part.querySelectorAll(TYPING)].filter((x) => x.name && x.type !== "file" && isChanged(x));
    return new Map(changed.map(({ name }) => [name, valuesOf(fieldsIn(part, name))]));
  };

  // Returns what to do once `part` has been replaced.
  const note = (part, sent) => {
    const focused = part.contains(document.activeElement) && sameAs(document.activeElement);
    const places = new Set([...part.querySelectorAll(CONTROLS)].map(placeOf));
    const open = [...part.querySelectorAll("details[open] > summary")].map((x) => x.textContent);
    const changes = changesIn(part);
    return (drawn, guardsMoves) => {
      for (const summary of drawn.querySelectorAll("summary")) {
        if (guardsMoves && open.includes(summary.textContent)) summary.parentElement.open = true;
      }
      for (const [name, values] of changes) {
        // The server has drawn those that it was sent, as it saw fit.
        const fields = fieldsIn(drawn, name);
        if (!fields.length || JSON.stringify(sent?.getAll(name)) === JSON.stringify(values) && sent.has(name)) continue;
        if (JSON.stringify(valuesOf(fields)) === JSON.stringify(values)) continue;
        setValues(fields, values);
        setTimeout(() => announceChange(fields[0]), 50); // once htmx listens to the new field
      }
      const controls = [...drawn.querySelectorAll(CONTROLS)];
      if (focused && document.activeElement === document.body) {
        controls.find((x) => sameAs(x) === focused)?.focus({ preventScroll: true });
      }
      // Somebody else's act may move a button just as a finger comes down. For a moment it takes no tap.
      const moved = guardsMoves ? controls.filter((x) => !places.has(placeOf(x))) : [];
      for (const control of moved) control.dataset.moved = "";
      setTimeout(() => moved.forEach((control) => delete control.dataset.moved), SETTLE_MS);
    };
  };

  document.addEventListener("htmx:beforeRequest", (event) => {
    const { elt, xhr } = event.detail;
    if (!isPoll(elt)) {
      lastActed += 1;
      requests.add(xhr);
      xhr.addEventListener("loadend", () => requests.delete(xhr));
    } else if (document.hidden || isBusy()) {
      event.preventDefault();
    }
    began.set(xhr, lastActed);
  });

  const afterSwap = new WeakMap();
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const { target, xhr, requestConfig } = detail;
    const polled = isPoll(requestConfig.elt);
    const isInUse = target.contains(pressed) || (target.contains(document.activeElement) && document.activeElement.matches(TYPING));
    if (polled && (began.get(xhr) !== lastActed || isInUse)) detail.shouldSwap = false;
    if (target.closest("form[inert]") || target.querySelector("form[inert]")) detail.shouldSwap = false;
    // A form that asks for its own redraw may have several parts replaced.
    const redrawn = requestConfig.elt.contains(target) ? requestConfig.elt : target;
    if (detail.shouldSwap && redrawn.contains(pressed)) {
      detail.shouldSwap = false;
      const { target: cause, type } = requestConfig.triggeringEvent;
      released(redrawn).then(() => cause.dispatchEvent(new Event(type, { bubbles: true }))); // asks again
    }
    if (!detail.shouldSwap || !target.id) return;
    const finish = note(target, requestConfig.formData);
    afterSwap.set(xhr, () => finish(document.getElementById(target.id) ?? target, polled));
  });
  document.addEventListener("htmx:afterSwap", ({ detail: { xhr } }) => {
    afterSwap.get(xhr)?.();
    afterSwap.delete(xhr);
  });

  return async (id, html) => {
    await released(document.getElementById(id));
    const part = document.getElementById(id);
    if (!part) return;
    const finish = id !== "main" && note(part);
    htmx.swap(part, html, { swapStyle: "outerHTML", settleDelay: 0 });
    if (finish) finish(document.getElementById(id), id === "live");
  };
})();
