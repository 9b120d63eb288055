// Taps what has these words. A step “?words” is typed, and “name=value” is chosen from a list.
async (steps) => {
  const until = async (find) => {
    for (let tries = 0; tries < 6000; tries++) {
      if (find()) return find();
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    throw new Error(`${steps} stuck at: ${document.body.innerText}`);
  };
  const enter = async (selector, value) => {
    const field = await until(() => document.querySelector(`#screen ${selector}`));
    field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const tap = async (words) => {
    const named = (x) => (x.getAttribute("aria-label") ?? x.textContent).trim().startsWith(words);
    const control = await until(() => [...document.querySelectorAll(".nav a, #screen a, #screen button")].find(named));
    const screen = document.getElementById("screen").firstChild;
    const leadsOn = control.href && control.href !== location.href;
    control.click();
    if (leadsOn) await until(() => !screen.isConnected);
  };

  const counted = () => document.getElementById("waiting-count").textContent;
  const before = counted();
  for (const step of steps) {
    const [name, value] = step.split("=");
    if (step.startsWith("?")) await enter(":is([type=search], textarea)", step.slice(1));
    else if (value) await enter(`[name=${name}]`, value);
    else await tap(step);
  }
  await until(() => counted() !== before && !document.querySelector("#screen .results"));
  return true;
}
