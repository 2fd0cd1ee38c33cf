// Small choices that this browser remembers. Where storage is refused, they last for the page.

const chosen = new Map();

export function preference(name, otherwise) {
  try {
    return chosen.get(name) ?? JSON.parse(localStorage.getItem(`cies.${name}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function prefer(name, value) {
  chosen.set(name, value);
  try {
    localStorage.setItem(`cies.${name}`, JSON.stringify(value));
  } catch {
    // `chosen` has it.
  }
}

export function rememberedSwitch({ on }, button, name, apply = () => {}) {
  if (!button) return;
  const show = () => {
    button.setAttribute("aria-pressed", preference(name, false));
    apply(preference(name, false));
  };
  on(button, "click", () => {
    prefer(name, !preference(name, false));
    show();
  });
  show();
}
