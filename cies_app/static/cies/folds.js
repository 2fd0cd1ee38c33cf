// The folded parts of the assignment's form. The site words what each one says while it is shut.

const form = document.querySelector("form:has([data-fold-note])");
let latest = 0;

// A browser cannot point to a field that it refuses unless that field can be seen.
form.addEventListener(
  "invalid",
  ({ target }) => target.closest("details")?.toggleAttribute("open", true),
  { capture: true },
);

form.addEventListener("change", async ({ target }) => {
  if (!target.closest(".fold")) return;
  const turn = ++latest;
  const body = new FormData(form);
  // As for the rubric's figures, the form comes back unchecked and unsaved.
  body.set("grid", "show");
  const response = await fetch(location.href, { method: "POST", body }).catch(() => null);
  const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
  if (turn !== latest) return;
  for (const note of form.querySelectorAll("[data-fold-note]")) {
    const fresh = page.querySelector(`[data-fold-note=${note.dataset.foldNote}]`);
    // Without an answer it says nothing, which is better than what is no longer so.
    note.replaceChildren(...(fresh?.childNodes ?? []));
  }
});
