// Choosing a grade and the rubric's levels, and saving them.

import { send } from "./sending.js";
import { append, reach } from "./writing.js";

const formOf = (desk) => desk.root.querySelector(".decision");

export function mountDeciding(desk) {
  const { root, video, on } = desk;
  const form = formOf(desk);
  if (!form) return;
  const notePlayed = () => (form.elements.played.value = "true");
  if (video?.played.length) notePlayed();
  on(video, "playing", notePlayed);
  on(form, "input", () => {
    for (const group of form.querySelectorAll(".segments")) {
      const description = group.querySelector(":checked")?.dataset.describe;
      group.querySelector("[data-description]").textContent = description ?? "";
    }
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

const currentIn = (group) => group?.querySelector(":checked") ?? group?.querySelector("input");

// Rows of the rubric that the teacher has marked stay as they are.
export function acceptProposal(desk) {
  const proposed = formOf(desk)?.querySelector("[data-grades] [data-proposed]");
  if (!proposed) return;
  check(proposed);
  reach(proposed);
}

export function goToRubric(desk) {
  reach(currentIn(formOf(desk)?.querySelector("[data-row], [data-grades]")));
}

// In a row of the rubric the digit marks that row, and the focus goes on to the next.
export function chooseByDigit(desk, digit) {
  const form = formOf(desk);
  const row = document.activeElement.closest("[data-row]");
  const group = row ?? form?.querySelector("[data-grades]");
  const levels = group?.querySelectorAll("label:not(.none) input") ?? [];
  const radio = digit ? levels[digit - 1] : row?.querySelector(".none input");
  if (!radio) return;
  check(radio);
  if (row) return reach(currentIn(row.nextElementSibling));
  const { reason } = form.elements;
  const needsReason = !radio.matches("[data-confirms]") && !reason.closest("[data-optional]");
  reach(needsReason && !reason.value.trim() ? reason : radio);
}

export function saveAndNext(desk, { andRelease }) {
  const form = formOf(desk);
  const button = form.elements[andRelease ? "release" : "next"];
  if (button && form.reportValidity()) send(desk, form, button, { next: "" });
}
