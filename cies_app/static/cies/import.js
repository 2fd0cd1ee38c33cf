// Sends a class's files piece by piece, and then has them handed in step by step. The site keeps
// the count of both, so a reload or a broken connection repeats nothing.

const RETRY_MS = [1000, 2000, 4000, 8000, 15_000, 30_000];
const IDLE_STEP_MS = 2000;

const page = document.querySelector(".cies [data-import]");
const files = page.querySelector("[data-pieces]");
const steps = page.querySelector("[data-steps]");

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const filled = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const holdPage = (event) => event.preventDefault();

async function post(form, address, body, onRetry = () => {}) {
  const headers = {
    Accept: "application/json",
    "X-CSRFToken": form.elements.csrfmiddlewaretoken.value,
  };
  for (const wait of RETRY_MS) {
    const response = await fetch(address, { method: "POST", headers, body }).catch(() => null);
    if (response?.redirected || response?.status === 403) throw new Error(page.dataset.signedOut);
    const answer = await response?.json().catch(() => null);
    if (answer?.error) throw new Error(answer.error);
    if (answer) return answer;
    if (response?.status < 500) break;
    onRetry();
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
    // Choices made in the meantime are saved, which loads the page too.
    const choice = [...page.querySelectorAll("select")].find((select) => select.value);
    if (choice) choice.form.submit();
    else location.replace(location.pathname);
  } catch (error) {
    alert.textContent = error.message;
    alert.hidden = button.hidden = false;
    button.focus();
  }
}

async function sendFile(file, onProgress, onRetry) {
  const name = file.webkitRelativePath || file.name;
  const send = async (offset, length) => {
    // Read first, so that a file that has gone is not taken for a broken connection.
    const body = await file.slice(offset, offset + length).arrayBuffer().catch(() => {
      throw new Error(filled(files.dataset.unreadable, { name }));
    });
    const query = new URLSearchParams({ name, size: file.size, stamp: file.lastModified, offset });
    return (await post(files, `${files.dataset.pieces}?${query}`, body, onRetry)).received;
  };
  let received = await send(0, 0);
  while (received < file.size) {
    onProgress(received);
    received = await send(received, Number(files.dataset.pieceBytes));
  }
}

async function sendChosen() {
  const chosen = [...files.querySelectorAll("[type=file]")].flatMap((input) => [...input.files]);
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
    const { left } = await post(steps, steps.action);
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
if (steps) run(steps, handInQueued);
