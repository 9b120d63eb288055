// Every form works without this file. It adds the comforts that a strict CSP keeps out of the HTML.
document.documentElement.classList.add("scripted");

const address = () => location.pathname + location.search;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const withStorage = (use) => {
  try {
    return use();
  } catch {} // it may be full or forbidden
};

const isTick = (field) => field.type === "checkbox" || field.type === "radio";
// `fields` share a name.
const setValues = (fields, values) =>
  fields.forEach((field, place) => {
    if (isTick(field)) field.checked = values.includes(field.value);
    else if (field.options) for (const option of field.options) option.selected = values.includes(option.value);
    else field.value = values[place] ?? "";
  });
const announceChange = (field) => {
  for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, { bubbles: true }));
};

const trouble = document.getElementById("trouble");
const showTrouble = (kind) => {
  trouble.querySelector(".what").textContent = trouble.dataset[kind];
  trouble.dataset.kind = kind;
  trouble.hidden = false;
};

addEventListener("offline", () => showTrouble("offline"));
addEventListener("online", () => (trouble.hidden = true));
// htmx shows nothing when a request fails.
for (const loss of ["htmx:sendError", "htmx:timeout"]) document.addEventListener(loss, () => showTrouble("offline"));
document.addEventListener("htmx:responseError", () => showTrouble("failed"));
document.addEventListener("htmx:afterRequest", (event) => {
  if (event.detail.successful) trouble.hidden = true;
});

// An answer that redraws only part of the page says its notice here, where it moves nothing.
const toast = document.getElementById("toast");
let fading;
const showToast = (text, lasting = false) => {
  clearTimeout(fading);
  toast.textContent = text;
  if (!lasting) fading = setTimeout(() => (toast.textContent = ""), 6000);
};
const showNotices = (page) =>
  showToast([...page.querySelectorAll("main > .notice[role=status]")].map((x) => x.textContent).join(" "));

document.addEventListener("click", ({ target }) => {
  if (target.matches("input[readonly]")) target.select();
  if (target.matches("[data-tick-all]")) {
    const boxes = document.getElementsByName(target.dataset.tickAll);
    for (const box of boxes) box.checked = true;
    if (boxes.length) announceChange(boxes[0]);
  }
  const closing = target.closest("[data-closes]");
  if (closing) document.getElementById(closing.dataset.closes)?.replaceChildren();
});

// For answering many actions at a laptop.
document.addEventListener("keydown", ({ target, key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && target.matches("[data-focus]")) target.form.requestSubmit(target.form.querySelector("button"));
});

// As the server's search does: “lucja” finds “Łucja”.
const UNMARKED = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", "’": "'" };
const plain = (text) => text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/./g, (x) => UNMARKED[x] ?? x);
const narrow = () => {
  for (const box of document.querySelectorAll("[data-narrows]")) {
    const words = plain(box.value).split(" ");
    for (const line of box.nextElementSibling.children) {
      line.hidden = !words.every((word) => plain(line.querySelector("span").firstChild.data).includes(word));
    }
  }
};
for (const event of ["input", "htmx:oobAfterSwap"]) document.addEventListener(event, narrow);

const addOwnTime = (time) => {
  const moment = new Date(time.dateTime);
  // Read without its offset, the same clock time is another moment in any other zone.
  if (Math.abs(new Date(time.dateTime.slice(0, 19)) - moment) < 1000) return;
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  const until = time.dataset.until && `–${new Date(time.dataset.until).toLocaleTimeString(document.documentElement.lang, clock)}`;
  const yours = moment.toLocaleString(document.documentElement.lang, { weekday: "short", ...clock }) + until;
  time.append(Object.assign(document.createElement("span"), { className: "muted", textContent: ` (${yours} ${time.dataset.yours})` }));
};

const prepare = (main) => {
  main.querySelectorAll("time[data-yours]").forEach(addOwnTime);
  for (const select of main.querySelectorAll("[data-guess-zone]")) {
    select.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
  }
  if (matchMedia("(pointer: fine) and (min-width: 56rem)").matches) main.querySelector("[data-focus]")?.focus({ preventScroll: true });
  const fault = "posted" in main.dataset && main.querySelector("[aria-invalid=true], form .notice.error, [data-code]");
  if (fault) fault.scrollIntoView({ block: "center" });
};
prepare(document.getElementById("main"));
document.addEventListener("htmx:afterSwap", ({ target }) => target.id === "main" && prepare(target));

// Only an iPhone's home screen needs it. It comes last, so that other scripts still see an ordinary tap.
if (navigator.standalone) {
  const script = Object.assign(document.createElement("script"), { src: document.currentScript.dataset.downloads });
  addEventListener("DOMContentLoaded", () => document.head.append(script));
}
