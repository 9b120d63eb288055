// What the offline page's screens are made of. All text goes in as text, and all words are the server's.
const main = document.getElementById("main");
const WORDS = JSON.parse(main.dataset.words);
const say = (name, values = {}) => WORDS[name].replace(/%\((\w+)\)s/g, (_all, key) => values[key]);
const signed = (number) => (number < 0 ? `−${-number}` : `+${number}`);
const RELATIVE = new Intl.RelativeTimeFormat(document.documentElement.lang);
const ago = (moment) => {
  const minutes = Math.max(Math.round((Date.now() - moment) / 60_000), 1);
  const [size, unit] = minutes < 120 ? [1, "minute"] : minutes < 2880 ? [60, "hour"] : [1440, "day"];
  return RELATIVE.format(-Math.round(minutes / size), unit);
};

const fillWith = (element, children) => {
  for (const child of children) {
    if (Array.isArray(child)) fillWith(element, child);
    else if (child || child === 0) element.append(child);
  }
};

// `make("p.muted", {hidden: true}, "text")`. A name that starts with "on" is a listener.
const make = (what, ...children) => {
  const [tag, ...classes] = what.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value || value === 0 || (name === "value" && value === "")) element.setAttribute(name, value === true ? "" : value);
  }
  fillWith(element, children);
  return element;
};
const button = (what, text, onclick, attributes) => make(what, { type: "button", onclick, ...attributes }, text);
const field = (label, control) => make("label.field", label, control);
const chip = (label, attributes) => make("label.chip", make("input", attributes), label);

// A part that follows the outbox and the pack. It is replaced only if it would differ.
const followers = new Set();
// One that is `about` a character is left alone while her records and the pack are the same.
const following = (draw, about) => {
  const follower = { draw, about, element: draw(), seen: about?.() };
  followers.add(follower);
  return follower.element;
};
const redraw = () => {
  for (const follower of followers) {
    const { element } = follower;
    if (!element.isConnected) {
      followers.delete(follower);
      continue;
    }
    const seen = follower.about?.();
    if (seen && seen === follower.seen) continue;
    follower.seen = seen;
    const drawn = follower.draw();
    if (drawn.isEqualNode(element)) continue;
    const hadFocus = element.contains(document.activeElement);
    element.replaceWith((follower.element = drawn));
    if (hadFocus) (drawn.matches("button") ? drawn : drawn.querySelector("button"))?.focus({ preventScroll: true });
  }
};
document.addEventListener("outbox:changed", redraw);

// A `source` is a pack or a player's sheet: `{url, received}`. These are the records that it does not count.
// A tap that waits since an ordinary page stands for the record that it is `like`.
const allUncounted = (source) => {
  // Every part of a screen asks, so the answer is kept until the outbox or the pack has changed.
  const entries = outbox.entries();
  if (source.last?.entries !== entries || source.last.received !== source.received) {
    const found = entries
      .filter((x) => x.url === source.url && (x.record || x.like) && (x.answer?.outcome ?? "applied") === "applied")
      .map((x) => (x.record ? x : { ...x, record: x.like }))
      .filter((x) => !source.received.has(x.record.key));
    source.last = { entries, received: source.received, found };
  }
  return source.last.found;
};
const uncounted = (source, id) => allUncounted(source).filter((x) => x.about.includes(id));

// Gives whether it is safely stored.
const record = async (source, kind, facts, words, about, moves) => {
  try {
    await records.add(source.url, kind, facts, words, about, moves);
    return true;
  } catch {
    showToast(say("notStored"), true);
    return false;
  }
};

// A box whose words outlast the page, as keep.js has it for ordinary forms.
const typedKey = (kind, character = "") => `typed:${outbox.user}:offline ${kind} ${character}`;
const typed = (key) => withStorage(() => JSON.parse(localStorage[key]).text) ?? "";
const keepTyped = (key, text) => withStorage(() => (localStorage[key] = JSON.stringify({ text, at: Date.now() })));
const writing = (kind, character, attributes) => {
  const key = typedKey(kind, character);
  const box = make("textarea", { required: true, "data-typed": key, ...attributes });
  box.value = typed(key);
  box.addEventListener("input", () => keepTyped(key, box.value));
  box.clear = () => {
    box.value = "";
    withStorage(() => localStorage.removeItem(key));
  };
  return box;
};

// Words that are taken back return to their box.
const giveBack = ({ kind, facts }) => {
  const key = typedKey(kind, facts.character);
  keepTyped(key, `${facts.text}\n\n${typed(key)}`.trim());
  for (const box of document.querySelectorAll(`[data-typed="${key}"]`)) box.value = typed(key);
};

// `act` gets the form's values and the button, and cannot be set off twice.
const form = (what, act, ...children) => {
  const onsubmit = async (event) => {
    const { target, submitter } = event;
    event.preventDefault();
    if (target.ariaBusy) return;
    target.ariaBusy = "true";
    await act(new FormData(target), submitter);
    target.ariaBusy = null;
  };
  return make(what, { onsubmit, autocomplete: "off" }, ...children);
};
