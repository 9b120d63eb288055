// Shows the copy that offline.js keeps, when the server cannot be reached. It stores nothing itself.
const PATIENCE = 4000;

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

const answers = (reply) => reply.status < 502; // above that, a proxy is speaking for a dead server

// A weak signal hangs rather than fails. A long export is slow too, so ask something quick.
const silence = (reply) =>
  new Promise((_never, giveUp) => {
    let timer = setTimeout(() => {
      timer = setTimeout(giveUp, PATIENCE);
      fetch("/healthz").then(() => clearTimeout(timer), giveUp);
    }, PATIENCE);
    const stop = () => clearTimeout(timer);
    reply.then(stop, stop);
  });

const copy = () => caches.match("/offline/", { ignoreVary: true });

const page = async (request) => {
  // Whoever asks for the copy by its own address has no time to wait for the server.
  const asked = new URL(request.url).pathname.startsWith("/offline/") && (await copy());
  if (asked) return asked;
  const reply = fetch(request);
  if (await Promise.race([reply.then(answers), silence(reply)]).catch(() => false)) return reply;
  return (await copy()) ?? reply;
};

// The copy's styles, script and font. Each save renews them.
const asset = async (request) =>
  (await caches.match(request, { ignoreVary: true })) ?? fetch(request);

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.mode === "navigate") event.respondWith(page(request));
  else if (request.destination) event.respondWith(asset(request));
});

addEventListener("push", (event) => {
  const { title, body, url } = event.data.json();
  const options = { body, data: url, icon: "/static/icon-192.png", tag: url, renotify: true };
  event.waitUntil(registration.showNotification(title, options));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(clients.openWindow(event.notification.data));
});
