// The total in points. The site works it out, so that it is the one that will be saved.

import { reach } from "./writing.js";

const MARKS = /^(row_|scored_|points$|adjustment$)/;

export function mountTotal(desk, form) {
  const scoring = form.querySelector("[data-scoring]");
  if (!scoring) return;
  const total = totalOf(form);
  let asking = null;

  async function renew() {
    asking?.abort();
    const { signal } = (asking = new AbortController());
    total.querySelector("[name=seen_points]")?.remove();
    total.setAttribute("aria-busy", true);
    const marks = new URLSearchParams([...new FormData(form)].filter(([name]) => MARKS.test(name)));
    try {
      const response = await fetch(`${scoring.dataset.scoring}?${marks}`, { signal });
      if (!response.ok || response.redirected) throw new Error(response.statusText);
      const answer = new DOMParser().parseFromString(await response.text(), "text/html");
      total.replaceChildren(...answer.body.childNodes);
    } catch {
      if (signal.aborted) return;
      total.textContent = total.dataset.offline;
    }
    total.removeAttribute("aria-busy");
  }

  // A draft that is put back, or discarded, comes as an event of the form itself.
  desk.on(form, "input", ({ target }) => (target === form || MARKS.test(target.name)) && renew());
  const justSaved = scoring.querySelector("[data-just-saved]");
  if (justSaved) {
    // As the teacher's own tick, so that the draft keeps it through a reload.
    Object.assign(justSaved, { defaultChecked: false, checked: true });
    form.closest("details")?.toggleAttribute("open", true);
    renew();
  }
}

export const totalOf = (form) => form?.querySelector("[data-total]");

// Typed points take the place of the rubric, which then needs no marks.
export const firstUnmarkedRow = (form) =>
  form.elements.points?.value.trim() ? null : form.querySelector("[data-scored]:has(.none :checked)");

export function typePoints(form, text) {
  const { points } = form.elements;
  if (!points) return;
  reach(points);
  points.value = text;
  points.dispatchEvent(new Event("input", { bubbles: true }));
}
