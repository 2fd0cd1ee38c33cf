// Says why a key could not act, until the next key or click.

const causeOf = (root, name) =>
  root.querySelector("[data-causes]").content.querySelector(`[data-for~="${CSS.escape(name)}"]`);

export const hasCause = (root, name) => Boolean(causeOf(root, name));

export function sayWhyNot({ root }, name) {
  root.querySelector("[data-why-not]").textContent = name ? causeOf(root, name).textContent : "";
}
