// Every form works without this file. It adds the comforts that a strict CSP keeps out of the HTML.
document.documentElement.classList.add("scripted");

const trouble = document.getElementById("trouble");
const showTrouble = (kind) => {
  trouble.textContent = trouble.dataset[kind];
  trouble.hidden = false;
};

// htmx shows nothing when a request fails.
const showLoss = ({ detail }) => showTrouble(detail.requestConfig.verb === "post" ? "unsaved" : "offline");
document.addEventListener("htmx:sendError", showLoss);
document.addEventListener("htmx:timeout", showLoss);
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
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.requestConfig.verb !== "post" || detail.target.id === "main") return;
  const page = new DOMParser().parseFromString(detail.serverResponse, "text/html");
  if (page.querySelector("main > .notice[role=status]")) showNotices(page);
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  // A second tap would cancel the first one's answer. The server ignores a repeat in any case.
  if (form.ariaBusy || (question && !confirm(question))) return event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 2000);
});
for (const ready of ["pageshow", "file-saved"]) {
  addEventListener(ready, () => {
    for (const form of document.forms) form.ariaBusy = null;
  });
}

// Long text that is not kept as it is typed would be lost by a stray tap on a link.
let lastSent;
document.addEventListener("submit", ({ target }) => (lastSent = target), true);
document.addEventListener("input", ({ target }) => target.form === lastSent && (lastSent = null));
addEventListener("beforeunload", (event) => {
  const refused = document.querySelector("[data-posted]"); // what it shows was never saved
  const unsaved = (box) => box.form !== lastSent && box.value.trim() !== (refused ? "" : box.defaultValue.trim());
  const boxes = [...document.querySelectorAll("textarea:not([data-autosave] *, [data-kept])")];
  if (boxes.some(unsaved)) event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("input[readonly]")) target.select();
  if (target.matches("[data-tick-all]")) {
    for (const box of document.getElementsByName(target.dataset.tickAll)) box.checked = true;
  }
});

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const narrow = () => {
  for (const box of document.querySelectorAll("[data-narrows]")) {
    const words = plain(box.value).split(" ");
    for (const line of box.nextElementSibling.children) {
      line.hidden = !words.every((word) => plain(line.querySelector("span").firstChild.data).includes(word));
    }
  }
};
for (const event of ["input", "htmx:oobAfterSwap"]) document.addEventListener(event, narrow);

for (const time of document.querySelectorAll("time[data-yours]")) {
  const moment = new Date(time.dateTime);
  // Read without its offset, the same clock time is another moment in any other zone.
  if (Math.abs(new Date(time.dateTime.slice(0, 19)) - moment) < 1000) continue;
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
  const until = time.dataset.until && `–${new Date(time.dataset.until).toLocaleTimeString([], clock)}`;
  const yours = moment.toLocaleString([], { weekday: "short", ...clock }) + until;
  time.append(Object.assign(document.createElement("span"), { className: "muted", textContent: ` (${yours} ${time.dataset.yours})` }));
}

for (const select of document.querySelectorAll("[data-guess-zone]")) {
  select.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
}
document.querySelector("[data-posted] :is([aria-invalid=true], form .notice.error)")?.scrollIntoView({ block: "center" });
