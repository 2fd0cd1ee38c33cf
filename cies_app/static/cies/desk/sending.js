// Sends the desk's forms one at a time. Whatever goes wrong, the page and its text stay.

import { commentsArrived, unsentComment } from "./comments.js";
import { waitsForWorker } from "./pages.js";
import { sayWhyNot } from "./why-not.js";

const PATIENCE_MS = 30_000;

export function mountSending(desk) {
  const { root, on } = desk;
  on(root, "submit", (event) => {
    const { target: form, submitter } = event;
    if (!form.dataset.sends) return;
    event.preventDefault();
    desk.ready.then(() => send(desk, form, submitter));
  });
  on(root.querySelector("[data-next]"), "click", async (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || waitsForWorker(root)) return;
    event.preventDefault();
    const { href } = event.currentTarget;
    await desk.ready;
    if (!(await ticksAreIn(desk))) return;
    const answer = await ask(desk, href);
    if (answer) turnTo(desk, answer);
  });
}

// False once after a tick was lost, and if a tick has renewed the page with another proposal.
async function ticksAreIn(desk) {
  const saved = await desk.ticking;
  if (!saved) desk.ticking = Promise.resolve(true);
  if (desk.signal.aborted) sayWhyNot({ root: document }, "renewed");
  return saved && !desk.signal.aborted;
}

export async function send(desk, form, submitter, more = {}) {
  if (form.dataset.sends === "page" && !(await ticksAreIn(desk))) return;
  await desk.drafting;
  const unsent = form.dataset.sends === "page" && unsentComment(desk);
  if (unsent) {
    desk.warn("unsent");
    return unsent.focus();
  }
  const body = new FormData(form, submitter);
  for (const [name, value] of Object.entries(more)) body.set(name, value);
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  const answer = await ask(desk, address, { method: "POST", body });
  if (!answer) return;
  if (form.dataset.sends === "parts") {
    setBusy(desk, false);
    return commentsArrived(desk, form, answer);
  }
  // A form that was taken is answered with a redirect.
  await desk.drafts.save(answer.redirected ? form : null);
  turnTo(desk, answer);
}

function turnTo(desk, { page, url, redirected }) {
  if (waitsForWorker(page) && (redirected || url !== location.href)) location.assign(url);
  else desk.show(page, url);
}

// Resolves to a page of the desk, which stays busy, or to nothing once the teacher knows why not.
async function ask(desk, address, options = {}) {
  if (desk.busy) return null;
  setBusy(desk, true);
  desk.warn(null);
  try {
    const response = await fetch(address, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // Another secret means that someone else has signed in on this browser.
    if (page.querySelector("[data-desk]")?.dataset.secret === desk.root.dataset.secret) {
      return { page, url: response.url, redirected: response.redirected };
    }
    desk.warn(response.status >= 500 ? "offline" : "refused");
  } catch {
    desk.warn("offline");
  }
  setBusy(desk, false);
  return null;
}

function setBusy(desk, busy) {
  desk.busy = busy;
  desk.root.setAttribute("aria-busy", busy);
  // What is typed now would not be in the request.
  for (const field of desk.root.querySelectorAll("textarea")) field.readOnly = busy;
}
