// What is typed or chosen on the desk and not yet sent, kept for this teacher and this submission.

import { vault } from "./vault.js";

// These say which comment a text belongs to, and whether the video was played.
const COMPANIONS = ["key", "seconds", "played"];

const nameOf = (form) => form.dataset.draft ?? form.getAttribute("action");

const stateOf = (field) => (field.type === "checkbox" ? "checked" : "value");
const isChanged = (field) =>
  field[stateOf(field)] !== (field.type === "checkbox" ? field.defaultChecked : field.defaultValue);

function changesIn(form) {
  // A form that the site sent back holds unsaved text from the start.
  const all = form.matches("[data-refused]");
  const values = (selector, changed) =>
    [...form.querySelectorAll(selector)].filter(changed).map(({ name, value }) => [name, value]);
  const texts = values("textarea", (field) => field.value !== (all ? "" : field.defaultValue));
  const choices = values("[type=radio]:checked", (radio) => all || !radio.defaultChecked);
  const entries = [...form.querySelectorAll("[data-drafted]")]
    .filter((field) => all || isChanged(field))
    .map((field) => [field.name, field[stateOf(field)]]);
  if (!texts.length && !choices.length && !entries.length) return null;
  const companions = values("input", ({ name }) => COMPANIONS.includes(name));
  return { texts, choices, entries, companions };
}

function fill(form, { texts, choices, entries = [], companions }, withChoices) {
  const field = (name) => form.elements.namedItem(name);
  const untouched = (name) => field(name) && field(name).value === field(name).defaultValue;
  const fresh = texts.filter(
    ([name, value]) => untouched(name) && field(name).value.trim() !== value.trim(),
  );
  const radios = (withChoices ? choices : [])
    .map(([name, value]) => [...(field(name) ?? [])].find((radio) => radio.value === value))
    .filter((radio) => radio && !radio.checked);
  const marks = (withChoices ? entries : [])
    .map(([name, state]) => [field(name), state])
    .filter(([each, state]) => each && each[stateOf(each)] !== state);
  if (!fresh.length && !radios.length && !marks.length) return;
  for (const [each, state] of marks) each[stateOf(each)] = state;
  for (const [name, value] of [...fresh, ...companions]) if (field(name)) field(name).value = value;
  for (const radio of radios) radio.checked = true;
  form.closest("details")?.toggleAttribute("open", true);
  form.querySelector("[data-restored]")?.removeAttribute("hidden");
  form.dispatchEvent(new Event("input"));
}

// The comment reached the site, though its answer did not reach the page.
function arrived(root, { texts, companions }) {
  const bare = (key) => key?.replace(/^comment-|-/g, "");
  const key = bare(Object.fromEntries(companions).key);
  const listed = [...root.querySelectorAll(".comments li[id]")].find(({ id }) => bare(id) === key);
  return listed && listed.querySelector(".typed").textContent === texts[0]?.[1].trim();
}

export function mountDrafts(desk) {
  const { root, on } = desk;
  const kept = vault(root.dataset.secret, root.dataset.desk);
  const forms = () => [...root.querySelectorAll("form:has(textarea)")];
  // A grade's text whose form is away, such as while the recording is analysed again.
  let waiting = [];
  const collect = (except) =>
    forms()
      .filter((form) => form !== except)
      .map((form) => [nameOf(form), changesIn(form)])
      .filter(([, changes]) => changes);

  function putBack(drafts, withChoices) {
    for (const [name, changes] of drafts) {
      const form = forms().find((each) => nameOf(each) === name);
      if (form && !form.matches("[data-refused]") && !arrived(root, changes)) {
        fill(form, changes, withChoices);
      }
    }
  }

  // `sent` is a form that the site has taken.
  function save(sent) {
    const drafts = [...collect(sent), ...waiting];
    return kept.write(drafts.length ? { seen: root.dataset.seen, drafts } : null);
  }

  on(root, "input", ({ target }) => target.form && save());
  // Another tab on this submission has nothing unsent, and has cleared what this one kept.
  on(window, "storage", ({ key, newValue }) => {
    if (key === kept.name && !newValue && !desk.busy && collect().length) save();
  });
  on(root.querySelector("[data-discard]"), "click", ({ target }) => {
    const { form } = target;
    form.reset();
    form.dispatchEvent(new Event("input"));
    form.querySelector("[data-restored]").hidden = true;
    root.querySelector("h1").focus();
    save();
  });

  return {
    save,
    async restore() {
      const draft = await kept.read();
      // A grade chosen on another verdict, decision or scale is not carried over.
      if (draft) putBack(draft.drafts, draft.seen === root.dataset.seen);
      if (draft && !root.querySelector(".decision")) {
        waiting = draft.drafts
          .filter(([name]) => name === "decision")
          .map(([name, changes]) => [name, { ...changes, choices: [], entries: [] }]);
      }
      await save();
    },
    // Keeps the other forms' text while `renew` replaces some of them.
    across(sent, renew) {
      const drafts = collect(sent);
      renew();
      putBack(drafts, true);
      save();
    },
  };
}
