// Drafts the comment from the marks on the form. The draft follows them until the teacher edits it.

import { reach } from "./writing.js";

const MARKS = /^(row_|scored_|points$|adjustment$|grade$|level$)/;
const PATIENCE_MS = 10_000;

// By submission, since a tick can put a new page in place of this one.
const drafts = new Map();

export function mountFeedbackDraft(desk) {
  const { root, on, signal } = desk;
  const button = root.querySelector("[data-draft-it]");
  if (!button) return;
  const { form } = button;
  const { comment } = form.elements;
  const note = root.querySelector("[data-draft-note]");
  const naming = note.querySelector("[data-name-points]");
  const id = root.dataset.desk;
  if (!drafts.has(id)) drafts.set(id, { text: "", named: false });
  const last = drafts.get(id);

  const isUnedited = () => Boolean(last.text) && comment.value.includes(last.text);
  const isInUse = () =>
    last.text.split("\n").some((line) => line.trim() && comment.value.includes(line));

  function tell(message, offersNames = false) {
    note.firstElementChild.textContent = message;
    naming.hidden = !offersNames;
  }

  async function ask() {
    const marks = new URLSearchParams([...new FormData(form)].filter(([name]) => MARKS.test(name)));
    if (last.named) marks.set("name_points", "true");
    try {
      const options = { signal: AbortSignal.timeout(PATIENCE_MS) };
      return await (await fetch(`${button.dataset.draftIt}?${marks}`, options)).json();
    } catch {
      return { text: "", refusal: note.dataset.offline };
    }
  }

  // Only an earlier draft is ever replaced, and only while it is word for word as it was written.
  function write({ text, withholds_points: withholds }) {
    if (isUnedited()) {
      const start = comment.value.indexOf(last.text);
      comment.setRangeText(text, start, start + last.text.length);
    } else if (!comment.value.includes(text)) {
      comment.value = [comment.value.trimEnd(), text].filter(Boolean).join("\n\n");
    }
    last.text = text;
    tell(withholds ? note.dataset.withheld : "", withholds);
    comment.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // One at a time, so that the last marks have the last word. Saving waits for `desk.drafting`.
  const inTurn = (step) => () =>
    (desk.drafting = desk.drafting.then(() => signal.aborted || step()));

  desk.draft = inTurn(async () => {
    const answer = await ask();
    if (signal.aborted || comment.readOnly) return;
    if (answer.refusal) tell(answer.refusal);
    else if (answer.text !== last.text || !isInUse()) write(answer);
    else if (!isUnedited()) tell(note.dataset.edited);
  });

  const follow = inTurn(async () => {
    if (!isInUse()) return;
    const answer = await ask();
    if (signal.aborted || answer.text === last.text) return;
    if (isUnedited() && !answer.refusal && !comment.readOnly) write(answer);
    else tell(note.dataset.outdated);
  });

  // A draft that was saved, or came back after a reload, still follows the marks or warns.
  const recognise = inTurn(async () => {
    if (last.text || !comment.value.includes("•")) return;
    last.text = (await ask()).text;
  });

  on(button, "click", () => {
    reach(comment);
    desk.draft();
  });
  on(naming, "click", () => {
    last.named = true;
    reach(comment);
    desk.draft();
  });
  on(form, "input", ({ target }) => {
    if (target === form || MARKS.test(target.name)) follow();
    else if (target === comment && !comment.value.trim()) {
      last.named = false;
      tell("");
    }
  });
  for (const renewed of ["cies:points", "cies:comments"]) on(root, renewed, follow);

  desk.drafting = desk.ready;
  recognise();
  follow();
}
