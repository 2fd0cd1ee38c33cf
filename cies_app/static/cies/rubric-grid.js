// The rubric's grid. The site edits it and reads pastes; this only saves reloading the page.

const section = document.querySelector("[data-grading]");
const form = section.closest("form");
const grid = () => section.querySelector("[data-grid]");
// The grid before the last button, for as long as nothing has been typed since.
let before = null;
let busy = false;
let latest = 0;

async function ask(command, pasted) {
  const body = new FormData(form);
  body.set("grid", command);
  if (pasted) body.set("rubric", pasted);
  try {
    const response = await fetch(location.href, { method: "POST", body });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return page.querySelector("[data-grading]");
  } catch {
    return null;
  }
}

async function edit(command, pasted) {
  if (busy) return;
  busy = true;
  latest += 1;
  const old = grid();
  const focused = document.activeElement;
  // What is typed now would not be in the answer.
  old.inert = true;
  const answer = await ask(command, pasted);
  old.inert = busy = false;
  old.querySelector("[data-offline]").hidden = Boolean(answer);
  if (!answer) return focused.focus();
  old.replaceWith(answer.querySelector("[data-grid]"));
  const refused = grid().querySelector("[aria-invalid=true]");
  if (!refused) {
    old.querySelector("[name=rubric]").value = "";
    old.querySelector("[data-undo]").hidden = true;
    before = old;
    grid().querySelector("[data-undo]").hidden = false;
  }
  (refused ?? form.elements[answer.dataset.focus] ?? grid().querySelector("[data-undo]")).focus();
}

async function renewFigures() {
  const turn = ++latest;
  const answer = await ask("show");
  if (turn !== latest) return;
  for (const fresh of answer?.querySelectorAll("[data-live]") ?? []) {
    const shown = grid().querySelector(`[data-live=${fresh.dataset.live}]`);
    shown?.replaceChildren(...fresh.childNodes);
  }
}

section.addEventListener("click", (event) => {
  const button = event.target.closest("[name=grid], [data-undo]");
  if (!button) return;
  event.preventDefault();
  // The second click of two would land on whatever has moved under the pointer.
  if (event.detail > 1) return;
  if (button.name) return edit(button.value);
  grid().replaceWith(before);
  grid().querySelector("input:not([type=hidden]), button").focus();
});

section.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text/plain");
  const isTable = /\t.*\t/.test(text) && text.trim().includes("\n");
  if (!isTable || !grid().contains(event.target)) return;
  event.preventDefault();
  form.elements.rubric.value = text;
  edit("paste", text);
});

section.addEventListener("input", ({ target }) => {
  if (grid().contains(target)) grid().querySelector("[data-undo]").hidden = true;
});

section.addEventListener("change", ({ target }) => {
  if (!busy && target.matches("[data-worth], select")) renewFigures();
});
