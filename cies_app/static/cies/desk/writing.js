// Reaching the desk's fields, and writing into them for the teacher.

export function reach(control) {
  if (!control) return;
  control.closest("details")?.toggleAttribute("open", true);
  const panel = control.closest("[role=tabpanel].away");
  if (panel) document.getElementById(panel.getAttribute("aria-labelledby")).click();
  control.focus();
}

// Nothing that was typed is replaced, and nothing is added twice.
export function append(field, text, separator) {
  reach(field);
  if (field.readOnly || field.value.includes(text)) return;
  field.value = field.value.trim() ? field.value.trimEnd() + separator + text : text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}
