// Has the language model reword the feedback. The text changes only when the teacher takes it.

import { reach } from "./writing.js";

const PATIENCE_MS = 45_000;

export function mountWording(desk) {
  const { root, on } = desk;
  const box = root.querySelector("[data-wording]");
  if (!box) return;
  const { comment, csrfmiddlewaretoken: token } = box.closest("form").elements;
  const [note, offer] = ["[role=status]", "[data-offer]"].map((part) => box.querySelector(part));
  const wording = offer.querySelector("p");
  let sent = "";
  let waiting = false;

  on(box.querySelector("[data-reword]"), "click", async () => {
    if (waiting) return;
    waiting = offer.hidden = true;
    // An empty box starts from the draft.
    if (!comment.value.trim()) await desk.draft();
    sent = comment.value;
    note.textContent = box.dataset.waiting;
    const { text, refusal } = await ask(box.dataset.wording, sent, token.value);
    waiting = false;
    note.textContent = text ? box.dataset.check : (refusal ?? box.dataset.failed);
    wording.textContent = text ?? "";
    offer.hidden = !text;
  });

  on(box.querySelector("[data-take]"), "click", () => {
    if (comment.readOnly) return;
    const isUnchanged = comment.value === sent;
    offer.hidden = true;
    note.textContent = isUnchanged ? "" : box.dataset.changed;
    reach(comment);
    if (!isUnchanged) return;
    comment.value = wording.textContent;
    comment.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

async function ask(address, text, token) {
  try {
    const response = await fetch(address, {
      method: "POST",
      headers: { "X-CSRFToken": token },
      body: new URLSearchParams({ text }),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return await response.json();
  } catch {
    return {};
  }
}
