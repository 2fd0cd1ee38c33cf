// Sends a class's files over tus, and then has them handed in step by step. The site keeps
// the count of both, so a reload or a broken connection repeats nothing.

import { Transfer, UploadError } from "./tus.js";

// So many characters of any script fit the header that carries them.
const LONGEST_NAME = 1000;
const RETRY_MS = [1000, 2000, 4000, 8000, 15_000, 30_000];
const IDLE_STEP_MS = 2000;

const page = document.querySelector(".cies [data-import]");
const files = page.querySelector("[data-tus]");
const steps = page.querySelector("[data-steps]");
const sheet = page.querySelector("[name=sheet]");

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const tokenOf = (form) => form.elements.csrfmiddlewaretoken.value;
const chosenFiles = () => [...files.querySelectorAll("[type=file]")].flatMap((input) => [...input.files]);
const holdPage = (event) => event.preventDefault();

async function takeStep() {
  const headers = { Accept: "application/json", "X-CSRFToken": tokenOf(steps) };
  for (const wait of RETRY_MS) {
    const response = await fetch(steps.action, { method: "POST", headers }).catch(() => null);
    if (response?.redirected || response?.status === 403) throw new Error(page.dataset.signedOut);
    const answer = await response?.json().catch(() => null);
    if (answer?.error) throw new Error(answer.error);
    if (answer) return answer;
    if (response?.status < 500) break;
    await pause(wait);
  }
  throw new Error(page.dataset.broken);
}

// Reloads the page when the work is done, and otherwise says why it stopped.
async function run(form, work) {
  const alert = form.querySelector("[role=alert]");
  const button = form.querySelector("button");
  alert.hidden = button.hidden = true;
  try {
    await work();
    // A sheet or a choice that waits is saved, which loads the page too.
    const choice = [...page.querySelectorAll("select, [type=search]")].find((field) => field.value);
    const pending = sheet?.value ? sheet : choice;
    if (pending) pending.form.submit();
    else location.replace(location.pathname);
  } catch (error) {
    alert.textContent = error.message;
    alert.hidden = button.hidden = false;
    button.focus();
  }
}

async function sendFile(file, onProgress, onWaiting) {
  const name = file.webkitRelativePath || file.name;
  const transfer = new Transfer(file, {
    endpoint: files.dataset.tus,
    token: tokenOf(files),
    described: { filename: name.slice(-LONGEST_NAME) },
    signal: new AbortController().signal,
    onProgress,
    onWaiting,
    onLimited: onWaiting,
  });
  await transfer.run().catch((error) => {
    if (!(error instanceof UploadError)) throw new Error(filled(files.dataset.unreadable, { name }));
    throw new Error(error.message || page.dataset[error.reason] || page.dataset.broken);
  });
}

async function sendChosen() {
  const chosen = chosenFiles();
  if (!chosen.length) throw new Error(files.dataset.nothing);
  const progress = files.querySelector("[data-progress]");
  const [label, bar] = progress.children;
  const say = (text) => label.textContent === text || (label.textContent = text);
  bar.max = chosen.reduce((sum, file) => sum + file.size, 0);
  progress.hidden = false;
  addEventListener("beforeunload", holdPage);
  try {
    let sent = 0;
    for (const [index, file] of chosen.entries()) {
      const show = (received) => {
        say(filled(files.dataset.sending, { number: index + 1, count: chosen.length }));
        bar.value = sent + received;
      };
      show(0);
      await sendFile(file, show, () => say(files.dataset.waiting));
      sent += file.size;
    }
  } finally {
    progress.hidden = true;
    removeEventListener("beforeunload", holdPage);
  }
}

async function handInQueued() {
  const bar = steps.querySelector("progress");
  const count = steps.querySelector("[data-left]");
  for (let before = Infinity; before > 0; ) {
    const { left } = await takeStep();
    count.textContent = left;
    bar.value = bar.max - left;
    // Another tab is working on the last files.
    if (left === before) await pause(IDLE_STEP_MS);
    before = left;
  }
}

files.querySelector("[data-folder]").hidden = false;
for (const [form, work] of [[files, sendChosen], [steps, handInQueued]]) {
  form?.addEventListener("submit", (event) => {
    event.preventDefault();
    run(form, work);
  });
}
// The sheet's form loads the page, which would drop the videos chosen beside it. They go first.
sheet?.form.addEventListener("submit", (event) => {
  if (!chosenFiles().length) return;
  event.preventDefault();
  if (!files.querySelector("button").hidden) run(files, sendChosen);
});
if (steps) run(steps, handInQueued);
