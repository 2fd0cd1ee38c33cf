// Sends ticks in the order of their keys, while the teacher goes on, and shows what they changed.

import { swapMessages } from "./pages.js";

const PATIENCE_MS = 30_000;
// What a tick can change, apart from the decision's form.
const PARTS = ["[data-points]", ".proposal", "[data-lane=points]", ".field-reason small", "#panel-evidence > *", "[data-part=history]"];

// The decision's form as the site offers it, without what differs on every page.
function offer(page) {
  const form = page.querySelector("[data-decision]")?.cloneNode(true);
  for (const field of form?.querySelectorAll("[type=hidden]") ?? []) field.remove();
  // Whether a reason is needed is renewed in place.
  form?.querySelector(".field-reason")?.remove();
  return form?.innerHTML;
}

// `desk.ticking` resolves to false if a tick was not saved, so that nobody moves on unawares.
export function mountTicking(desk) {
  Object.assign(desk, { ticking: Promise.resolve(true), waitingTicks: 0, offer: offer(desk.root) });
}

export function queueTick(desk, form, fields) {
  desk.waitingTicks += 1;
  const failedBefore = desk.waitingTicks > 1 ? desk.ticking.then((saved) => !saved) : false;
  desk.ticking = desk.ticking.then(async () => {
    const page = await post(desk, form, fields);
    const saved = Boolean(page) && !(await failedBefore);
    desk.waitingTicks -= 1;
    if (saved) desk.warn(null);
    if (page && !desk.waitingTicks) await show(desk, page);
    return saved;
  });
}

async function post(desk, form, fields) {
  try {
    const response = await fetch(form.getAttribute("action"), {
      method: "POST",
      body: new URLSearchParams(fields),
      // As a header, or a tick that is given again after an undo would pass for a double click.
      headers: { "X-CSRFToken": form.elements.csrfmiddlewaretoken.value },
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (page.querySelector("[data-desk]")?.dataset.secret === desk.root.dataset.secret) return page;
    desk.warn(response.status >= 500 ? "unticked" : "refused");
  } catch {
    desk.warn("unticked");
  }
  for (const row of desk.root.querySelectorAll("[data-point]")) row.removeAttribute("aria-busy");
  return null;
}

async function show(desk, page) {
  const { root } = desk;
  const fresh = page.querySelector("[data-desk]");
  const field = (within, name) => within.querySelector(`[name=${name}]`)?.value;
  // A colleague's decision or new criteria are never taken as seen because of a tick.
  const same = ["seen_decision", "seen_criteria"].every((n) => field(root, n) === field(page, n));
  if (same) root.dataset.seen = fresh.dataset.seen;
  if (same && offer(page) !== desk.offer) return showWhole(desk, page);

  const focus = placeOf(document.activeElement);
  for (const selector of PARTS) {
    const [old, renewed] = [root, page].map((each) => [...each.querySelectorAll(selector)]);
    old[0]?.before(...renewed);
    for (const part of old) part.remove();
  }
  swapMessages(page);
  for (const seen of same ? root.querySelectorAll("[name=seen_assessment]") : []) {
    seen.value = field(page, "seen_assessment");
  }
  root.dispatchEvent(new Event("cies:points"));
  if (!root.contains(document.activeElement)) refocus(root, focus);
  await desk.drafts.save();
}

// The proposal has changed, so the whole desk is renewed, with what was typed and chosen.
async function showWhole(desk, page) {
  do await desk.drafts.save();
  while (await changedMeanwhile(desk));
  if (desk.waitingTicks || desk.signal.aborted) return;
  const fresh = page.querySelector("[data-desk]");
  const focus = placeOf(document.activeElement);
  desk.show(page, location.href);
  refocus(fresh, focus);
}

// Waits for a lull in the typing, since a letter typed during the renewal would be lost.
function changedMeanwhile({ root }) {
  if (!document.activeElement.matches("textarea")) return false;
  return new Promise((resolve) => {
    root.addEventListener("input", () => resolve(true), { once: true });
    setTimeout(resolve, 700, false);
  });
}

function placeOf(element) {
  const row = element.closest("[data-point]");
  if (row) return `#${CSS.escape(row.id)}`;
  const value = element.matches("[type=radio]") ? `[value="${CSS.escape(element.value)}"]` : "";
  return element.name ? `[name="${CSS.escape(element.name)}"]${value}` : null;
}

function refocus(root, place) {
  if (place) root.querySelector(place)?.focus();
}
