// The keyboard. Each action returns the name of the sentence that says why it could not act.

import { preference } from "../player/preferences.js";

const ACTIONS = {
  enter: ["confirm"],
  " ": ["toggle"],
  k: ["toggle"],
  arrowup: ["hear", -1],
  arrowdown: ["hear", 1],
  o: ["leaveOut"],
  "-": ["changeSpeed", -1],
  "+": ["changeSpeed", 1],
  "=": ["changeSpeed", 1],
};
const USES_ENTER_OR_SPACE = "a, button, input, video";

export function mountKeys(root, act) {
  root.classList.toggle("keyless", !preference("single-keys", true));
  document.addEventListener("keydown", (event) => {
    const { target } = event;
    const key = event.key?.toLowerCase() ?? "";
    // A host's own fields and menus keep their keys.
    const ours = target === document.body || root.contains(target);
    const chord = event.metaKey || event.ctrlKey || event.altKey;
    if (!ours || chord || event.isComposing || !preference("single-keys", true)) return;
    if (target.matches("select") && !/^[^\s]$/.test(key)) return;
    // A tick box would send its form with the first answer.
    const native = target.matches(USES_ENTER_OR_SPACE) && !(key === "enter" && target.matches("input"));
    if (["enter", " "].includes(key) && native) return event.repeat && event.preventDefault();
    const action = actionFor(root, key, act);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  });
}

function actionFor(root, key, act) {
  if (Object.hasOwn(ACTIONS, key)) return () => act(...ACTIONS[key]);
  if (key.length !== 1) return null;
  const button = root.querySelector(`[data-key="${CSS.escape(key)}"]:not(.away *)`);
  if (button) return () => button.click();
  return /[\dyxw]/.test(key) ? () => act("noAnswer") : null;
}
