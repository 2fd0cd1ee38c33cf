// Timed comments: the video waits while one is typed, and the list is renewed in place.

import { clock, play } from "../player/playback.js";
import { swapMessages } from "./pages.js";
import { mountSpokenProgress } from "./spoken_progress.js";
import { mountSpokenRecorder } from "./spoken_recorder.js";

// `randomUUID` is missing on a site without HTTPS.
const newKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

export function mountComments(desk) {
  const { root, video, on } = desk;
  const form = root.querySelector("#new-comment");
  if (!form) return;
  mountSpokenRecorder(desk);
  mountSpokenProgress(desk);
  const { text, seconds, key } = form.elements;
  // A new text is a new comment, even if the last one reached the site unanswered.
  on(text, "input", () => text.value || (key.value = newKey()));
  if (!video) return;

  let wasPlaying = false;
  const follow = () => {
    if (!text.value && document.activeElement !== seconds) seconds.value = clock(video.currentTime);
  };
  const hold = () => {
    wasPlaying ||= !video.paused;
    video.pause();
  };
  if (video.currentTime) follow();
  for (const type of ["seeking", "timeupdate"]) on(video, type, follow);
  for (const type of ["focus", "input"]) on(text, type, hold);
  on(video, "play", () => (wasPlaying = false));
  on(root, "focusin", ({ target }) => {
    if (target.closest("[data-spoken-recorder]")) wasPlaying = false;
    if (wasPlaying && !text.value && !target.closest(".comments")) play(video);
  });
}

export function unsentComment({ root }) {
  const fields = [...root.querySelectorAll(".composer textarea")];
  const unsent = fields.find((field) =>
    field.form.id ? field.value.trim() : field.value !== field.defaultValue,
  );
  unsent?.closest("details")?.toggleAttribute("open", true);
  const spoken = "[data-spoken-recorder]:not([hidden]) [data-in]:not([hidden]) button";
  return unsent ?? root.querySelector(spoken);
}

export function commentsArrived(desk, form, { page, redirected }) {
  const { root } = desk;
  for (const errors of root.querySelectorAll("[data-errors]")) errors.remove();
  if (!redirected) return form.prepend(...page.querySelectorAll("[data-errors]"));

  const isNew = form.id === "new-comment";
  const inBank = form.closest(".bank");
  if (isNew) {
    form.elements.text.value = form.elements.text.defaultValue = "";
    form.elements.key.value = newKey();
    form.removeAttribute("data-refused");
  }
  const focusWasLost = () => !root.contains(document.activeElement);
  const known = new Set(Array.from(root.querySelectorAll(".comments li"), (each) => each.id));
  desk.drafts.across(form, () => renewParts(root, page));
  swapMessages(page);
  root.dispatchEvent(new CustomEvent("cies:comments", { detail: form }));
  const added = [...root.querySelectorAll(".comments li[id]")].find(({ id }) => !known.has(id));
  added?.scrollIntoView({ block: "nearest" });
  if (inBank) root.querySelector(".bank summary").focus();
  else if (isNew || focusWasLost()) root.querySelector("h1").focus({ preventScroll: true });
}

function renewParts(root, page) {
  for (const part of root.querySelectorAll("[data-part]")) {
    const fresh = page.querySelector(`[data-part=${part.dataset.part}]`);
    const { open, scrollTop } = part;
    // The release button acts on the decision that this page shows, not on a later one.
    for (const seen of fresh.querySelectorAll("[name^=seen_]")) {
      seen.value = root.querySelector(`.decision [name=${seen.name}]`)?.value ?? "";
    }
    part.replaceWith(fresh);
    Object.assign(fresh, { open, scrollTop });
  }
  for (const old of root.querySelectorAll("[data-lane=comments]")) old.remove();
  root.querySelector("[data-playhead]")?.before(...page.querySelectorAll("[data-lane=comments]"));
}
