// A page that has asked the server to start again goes on once another run of it answers.
const awaitRestart = async ({ dataset }) => {
  for (;;) {
    await pause(700);
    const reply = await fetch(dataset.asks).catch(() => null);
    if (reply?.ok && (await reply.text()) !== dataset.run) return location.replace(dataset.then);
  }
};

// The server never sends a secret back, so a test must leave the form as it is.
const testInPlace = async (event) => {
  const { form } = event.currentTarget;
  const outcome = form.querySelector("[data-outcome]");
  event.preventDefault();
  if (outcome.ariaBusy) return;
  outcome.ariaBusy = "true";
  outcome.textContent = outcome.dataset.outcome;
  const body = new URLSearchParams([...new FormData(form), ["test", "yes"]]);
  const reply = await fetch(form.action, { method: "POST", body, headers: { "X-Test": "yes" } }).catch(() => null);
  outcome.ariaBusy = null;
  if (reply && !reply.redirected && [200, 400].includes(reply.status)) outcome.innerHTML = await reply.text();
  else outcome.textContent = trouble.dataset.failed;
};

// A download leaves the page as it is, and the next person at the laptop must not find it filled in.
const forgetPassword = () => {
  document.querySelectorAll("[data-file] [type=password]").forEach((field) => (field.value = ""));
  document.querySelectorAll("[data-file] .errorlist").forEach((errors) => errors.remove());
};

addEventListener("submit", (event) => setTimeout(() => event.defaultPrevented || forgetPassword()));
addEventListener("file-saved", forgetPassword);
document.querySelectorAll("[data-run]").forEach(awaitRestart);
document.querySelector("button[name=test]")?.addEventListener("click", testInPlace);
