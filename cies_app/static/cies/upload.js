// Hands in resumably, with the form's progress bar. Without this, the form is sent as it is.

import { ask, Transfer, UploadError } from "./tus.js";

function holdPage(event) {
  event.preventDefault();
}

function tokenOf(form) {
  return form.elements.csrfmiddlewaretoken.value;
}

function setBusy(form, busy) {
  const send = form.querySelector("[data-send]");
  const cancel = form.querySelector("[data-cancel]");
  const hadFocus = [send, cancel].includes(document.activeElement);
  send.hidden = send.disabled = busy;
  form.querySelector("[data-upload-progress]").hidden = !busy;
  if (hadFocus) (busy ? cancel : send).focus();
  if (busy) addEventListener("beforeunload", holdPage);
  else removeEventListener("beforeunload", holdPage);
}

function showError(form, message) {
  const error = form.querySelector("[data-error]");
  error.textContent = message;
  error.hidden = !message;
}

function progressOf(form, size) {
  const text = form.dataset;
  const panel = form.querySelector("[data-upload-progress]");
  const [label, amount, bar] = ["[role=status]", "[data-amount]", "progress"].map((part) => panel.querySelector(part));
  const percent = new Intl.NumberFormat(document.documentElement.lang || undefined, { style: "percent" });
  // A screen reader would repeat a status that is set again.
  const say = (words) => label.textContent === words || (label.textContent = words);
  return {
    onProgress(sent) {
      say(sent < size ? text.sending : text.checking);
      amount.textContent = percent.format(Math.floor((100 * sent) / size) / 100);
      bar.value = sent / size;
    },
    onWaiting: () => say(text.waiting),
    onLimited: () => say(text.limited),
  };
}

function explain(error, text) {
  if (error.name === "AbortError") return text.cancelled;
  if (error instanceof UploadError) return error.message || text[error.reason] || text.notStored;
  return error instanceof DOMException ? text.unreadable : text.notStored;
}

async function send(form, file) {
  const text = form.dataset;
  if (!file.size) throw new UploadError("empty");
  if (file.size > Number(text.mostBytes)) throw new UploadError("tooLarge");
  const described = { filename: file.name?.slice(-255) ?? "recording" };
  if (form.elements.student) described.student = form.elements.student.value;
  const [token, stop, progress] = [tokenOf(form), new AbortController(), progressOf(form, file.size)];
  const transfer = new Transfer(file, { endpoint: text.upload, token, described, signal: stop.signal, ...progress });
  form.querySelector("[data-cancel]").onclick = () => stop.abort();
  progress.onProgress(0);
  setBusy(form, true);
  try {
    return await transfer.run();
  } catch (error) {
    if (stop.signal.aborted && transfer.url) ask("DELETE", transfer.url, { token });
    throw error;
  } finally {
    setBusy(form, false);
  }
}

/** Resolves with the receipt page's URL. Rejects with an Error that the form already shows. */
export async function handIn(form, file) {
  if (form.querySelector("[data-send]").disabled) throw new Error(form.dataset.sending);
  showError(form, "");
  try {
    return await send(form, file);
  } catch (cause) {
    const message = explain(cause, form.dataset);
    showError(form, message);
    throw new Error(message, { cause });
  }
}

async function discard(form, button) {
  const { status } = await ask("DELETE", button.dataset.discard, { token: tokenOf(form) });
  if (![204, 404].includes(status)) return showError(form, form.dataset.notDiscarded);
  button.closest(".notice").remove();
  form.elements.recording.focus();
}

const form = document.querySelector(".cies [data-upload]");

// A host that renames its static files can load this module twice, under two URLs.
if (form && !form.onsubmit) {
  form.onsubmit = (event) => {
    event.preventDefault();
    handIn(form, form.elements.recording.files[0]).then((receipt) => location.assign(receipt), () => {});
  };
  for (const button of form.querySelectorAll("[data-discard]")) {
    button.hidden = false;
    button.onclick = () => discard(form, button);
  }
}
