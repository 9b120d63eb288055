// On an iPhone's home screen there is no Back button, so a file must not take the page's place.
// It is fetched and saved instead. Any other answer, such as a form's errors, is shown as usual.
const saveFile = async (url, options, otherwise) => {
  const reply = await fetch(url, options).catch(() => null);
  const name = reply?.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1];
  if (!name) return otherwise();
  // Safari would show a type that it knows, whatever the link says.
  const file = new Blob([await reply.blob()], { type: "application/octet-stream" });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  dispatchEvent(new Event("file-saved"));
};

const followLink = (event) => {
  const link = event.target.closest("a[data-file]");
  if (!link || event.defaultPrevented) return;
  event.preventDefault();
  saveFile(link.href, {}, () => location.assign(link.href));
};

const sendForm = (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-file]") || event.defaultPrevented) return;
  event.preventDefault();
  const fields = new URLSearchParams(new FormData(form));
  fields.set(submitter.name, submitter.value);
  const asUsual = () => {
    const { name, value } = submitter;
    const pressed = Object.assign(document.createElement("input"), { type: "hidden", name, value });
    form.append(pressed);
    form.submit();
    pressed.remove();
  };
  if (form.method === "post") saveFile(form.action, { method: "POST", body: fields }, asUsual);
  else saveFile(`${form.action}?${fields}`, {}, asUsual);
};

addEventListener("click", followLink);
addEventListener("submit", sendForm);
