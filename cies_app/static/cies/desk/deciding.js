// Choosing a grade and the rubric's levels, and saving them. What cannot act returns its cause.

import { send } from "./sending.js";
import { firstUnmarkedRow, mountTotal, totalOf, typePoints } from "./total.js";
import { sayWhyNot } from "./why-not.js";
import { append, reach } from "./writing.js";

const GROUPS = "[data-row], [data-grades], [data-scoring]";

const formOf = (desk) => desk.root.querySelector(".decision");

export function mountDeciding(desk) {
  const { root, video, on } = desk;
  const form = formOf(desk);
  if (!form) return;
  const notePlayed = () => (form.elements.played.value = "true");
  if (video?.played.length) notePlayed();
  on(video, "playing", notePlayed);
  on(form, "input", ({ target }) => {
    for (const line of form.querySelectorAll("[data-description]")) {
      line.textContent = line.closest(".segments").querySelector(":checked")?.dataset.describe ?? "";
    }
    const last = target.closest("[data-row]") && form.querySelector("[data-last-description]");
    if (last) last.textContent = target.dataset.describe ?? "";
  });
  mountTotal(desk, form);
  // Enter on the total, or on what goes into it, is Enter on a grade.
  on(form, "keydown", (event) => {
    const onPoints = event.target.closest("[data-scoring], [data-total]");
    if (!onPoints || event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) sayWhyNot(desk, saveAndNext(desk, { andRelease: event.shiftKey }));
  });
  on(root, "click", ({ target }) => {
    const text = target.closest("[data-add-feedback]")?.dataset.addFeedback;
    if (text) append(form.elements.comment, text, "\n\n");
  });
}

function check(radio) {
  radio.checked = true;
  radio.dispatchEvent(new Event("input", { bubbles: true }));
}

function currentIn(group) {
  // On the total, and not in a field, the single keys still work.
  if (group?.matches("[data-scoring]")) {
    return group.querySelector("[name=points]") ?? totalOf(group.closest("form"));
  }
  return group?.querySelector(":checked") ?? group?.querySelector("input");
}

// Rows of the rubric that the teacher has marked stay as they are.
export function acceptProposal(desk) {
  const form = formOf(desk);
  if (!form) return "noForm";
  if (totalOf(form)) return acceptTotal(form);
  const proposed = form.querySelector("[data-grades] [data-proposed]");
  if (!proposed) return showObstacle(form);
  check(proposed);
  reach(proposed);
}

function acceptTotal(form) {
  const { points } = form.elements;
  const { proposedPoints } = totalOf(form).dataset;
  for (const radio of form.querySelectorAll("[data-row]:has(.none :checked) [data-proposed]")) {
    check(radio);
  }
  if (proposedPoints && !points?.value.trim()) typePoints(form, proposedPoints);
  const untyped = !form.querySelector("[data-scored]") && !points.value.trim() ? points : null;
  const lacking = currentIn(firstUnmarkedRow(form)) ?? untyped;
  if (lacking) showObstacle(form);
  reach(lacking ?? totalOf(form));
}

function showObstacle(form) {
  const notice = form.querySelector("[data-no-proposal]");
  if (!notice) return;
  form.closest("details")?.toggleAttribute("open", true);
  notice.hidden = false;
  notice.scrollIntoView({ block: "nearest" });
}

export function goToRubric(desk) {
  const form = formOf(desk);
  if (!form) return "noForm";
  reach(currentIn(form.querySelector(GROUPS)));
}

// In a row of the rubric the digit marks that row, and the focus goes on to the next.
// With points, a digit elsewhere starts the number, or marks the first row that the total lacks.
export function chooseByDigit(desk, digit) {
  const form = formOf(desk);
  if (!form) return "noForm";
  let row = document.activeElement.closest("[data-row]");
  if (!row && totalOf(form)) {
    if (!form.querySelector("[data-scored]")) return typePoints(form, digit);
    row = firstUnmarkedRow(form);
    if (!row) return "allMarked";
  }
  const group = row ?? form.querySelector("[data-grades]");
  const levels = group?.querySelectorAll("label:not(.none) input") ?? [];
  const radio = digit ? levels[digit - 1] : row?.querySelector(".none input");
  if (!radio) return "noChoice";
  check(radio);
  const groups = [...form.querySelectorAll(GROUPS)];
  if (row) return reach(currentIn(groups[groups.indexOf(row) + 1]));
  const { reason } = form.elements;
  const needsReason = !radio.matches("[data-confirms]") && !form.querySelector("[data-optional]");
  reach(needsReason && !reason.value.trim() ? reason : radio);
}

export function saveAndNext(desk, { andRelease }) {
  const form = formOf(desk);
  const button = form.elements[andRelease ? "release" : "next"];
  if (!button) return andRelease ? "sealed" : "released";
  if (form.reportValidity()) send(desk, form, button, { next: "" });
}
