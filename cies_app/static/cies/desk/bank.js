// The comment bank: a sentence goes into the field that was last written in.

import { append } from "./writing.js";

const STEPS = { ArrowDown: 1, ArrowUp: -1 };

const offered = (root) => [...root.querySelectorAll(".bank li:not([hidden]) .saved")];

export function mountBank({ root, on }) {
  const composer = root.querySelector("#new-comment textarea");
  let field = composer;
  on(root, "focusin", ({ target }) => target.matches("textarea") && (field = target));
  on(root, "click", (event) => {
    const saved = event.target.closest(".saved");
    if (!saved) return;
    event.preventDefault();
    const target = field.checkVisibility?.() === false || !field.isConnected ? composer : field;
    // The words that found the sentence give way to it.
    if (target === composer && matches(saved, composer.value)) composer.value = "";
    append(target, saved.value, " ");
  });

  // What is typed narrows the bank, unless nothing would be left.
  on(composer, "input", () => {
    const sentences = [...root.querySelectorAll(".saved")];
    const any = sentences.some((saved) => matches(saved, composer.value));
    for (const saved of sentences) {
      saved.closest("li").hidden = any && !matches(saved, composer.value);
    }
  });
  on(root, "keydown", (event) => {
    const { target, key } = event;
    if (event.isComposing || !(key in STEPS)) return;
    if (target.matches(".saved")) {
      const sentences = offered(root);
      sentences[sentences.indexOf(target) + STEPS[key]]?.focus();
    } else if (target === composer && key === "ArrowDown" && offered(root).length) {
      if (composer.selectionStart < composer.value.length) return;
      openBank({ root });
    } else return;
    event.preventDefault();
  });
}

export function openBank({ root }) {
  const bank = root.querySelector(".bank");
  if (!bank) return;
  bank.open = true;
  (offered(root)[0] ?? bank.querySelector("summary")).focus();
}

const matches = (saved, typed) => saved.value.toLowerCase().includes(typed.trim().toLowerCase());
