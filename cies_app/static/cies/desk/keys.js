// The keyboard. No single key saves anything unless the teacher has put the focus on a grade.

import { move, toggle } from "../player/playback.js";
import { prefer, preference } from "../player/preferences.js";
import { openBank } from "./bank.js";
import { acceptProposal, chooseByDigit, goToRubric, saveAndNext } from "./deciding.js";
import { hasCause, sayWhyNot } from "./why-not.js";
import { reach } from "./writing.js";

const TYPED_IN = "textarea, input:not([type=radio], [type=checkbox], [type=range])";
const USES_SPACE = "button, select, summary, video, [type=checkbox], [type=radio]:not(:checked)";
const USES_ARROWS = "input, select, video, [role=tab]";
const SECONDS = { j: -10, l: 10, arrowleft: -5, arrowright: 5 };
// Safari ends a composition before it reports the key that ended it.
const COMPOSING_KEY_CODE = 229;
// Going back from just after a landmark goes to the one before it.
const JUST_AFTER_SECONDS = 1.5;

// Each returns the name of a cause if it cannot act.
const ACTIONS = {
  a: acceptProposal,
  r: goToRubric,
  b: (desk) => (desk.root.querySelector(".bank") ? openBank(desk) : "b"),
  f: ({ root }) => {
    const field = root.querySelector(".decision [name=comment]");
    return field ? reach(field) : "noForm";
  },
  " ": ({ video }) => (video ? toggle(video) : "noVideo"),
  "-": (desk) => changeSpeed(desk, -1),
  "+": (desk) => changeSpeed(desk, 1),
  "=": (desk) => changeSpeed(desk, 1),
  "[": (desk) => jump(desk, -1),
  "]": (desk) => jump(desk, 1),
};

export function mountKeys(desk) {
  mountHelp(desk);
  // After a click with the mouse, Space should pause the video, and not click again.
  desk.on(desk.root, "click", ({ target, detail }) => {
    if (detail) sayWhyNot(desk, null);
    if (detail) target.closest("[data-seek], .controls button, [role=tab]")?.blur();
  });
  desk.on(document, "keydown", (event) => {
    const { target } = event;
    const composing = event.isComposing || event.keyCode === COMPOSING_KEY_CODE;
    // A host's own fields and menus keep their keys.
    const ours = target === document.body || desk.root.contains(target);
    if (composing || !ours || event.defaultPrevented || target.closest("dialog")) return;
    if (!event.repeat) sayWhyNot(desk, null);
    const explain = (cause) => cause && sayWhyNot(desk, cause);
    if (event.key === "Enter") return explain(onEnter(desk, event));
    if (event.key === "Escape") return desk.root.querySelector("h1").focus({ preventScroll: true });
    // Some layouts need AltGr, which reads as Ctrl and Alt, for brackets.
    const chord = event.metaKey || event.ctrlKey !== event.altKey;
    if (chord || target.matches(TYPED_IN) || !preference("single-keys", true)) return;
    const action = actionFor(desk, event);
    if (!action) return;
    event.preventDefault();
    const seeks = event.key.toLowerCase() in SECONDS;
    if (seeks || !event.repeat) explain(desk.busy ? "busy" : action(desk));
  });
}

function actionFor({ root, video }, { key: pressed = "", target }) {
  const key = pressed.toLowerCase();
  if (key === " " && target.matches(USES_SPACE)) return null;
  if (key.startsWith("arrow") && target.matches(USES_ARROWS)) return null;
  if (Object.hasOwn(SECONDS, key)) return () => (video ? move(video, SECONDS[key]) : "noVideo");
  if (/^\d$/.test(key)) {
    return target.matches("select") ? null : (desk) => chooseByDigit(desk, Number(key));
  }
  if (key.length !== 1) return null;
  const [button, field] = ["key", "focus-key"].map((name) =>
    root.querySelector(`[data-${name}="${CSS.escape(key)}"]`),
  );
  if (ACTIONS[key]) return ACTIONS[key];
  if (button) return () => button.click();
  if (field) return () => reach(field);
  return hasCause(root, key) ? () => key : null;
}

function onEnter(desk, event) {
  const { target } = event;
  const chord = event.ctrlKey || event.metaKey;
  if (target.matches("textarea") && !chord) return;
  if (event.repeat) return event.preventDefault();
  if (target.closest(".decision") && (chord || target.matches("[type=radio]"))) {
    event.preventDefault();
    return saveAndNext(desk, { andRelease: event.shiftKey });
  }
  if (chord && target.closest(".composer")) {
    event.preventDefault();
    target.form.requestSubmit();
  } else if (target.matches("body, h1")) {
    return desk.root.querySelector(".decision") ? "notOnGrade" : "noForm";
  }
}

function mountHelp({ root, on }) {
  const toggler = root.querySelector("[data-single-keys]");
  const show = () => {
    toggler.checked = preference("single-keys", true);
    root.classList.toggle("keyless", !toggler.checked);
  };
  show();
  on(toggler, "change", () => {
    prefer("single-keys", toggler.checked);
    show();
  });
  on(root.querySelector("[data-help]"), "click", () => root.querySelector(".keys").showModal());
}

function changeSpeed({ root }, step) {
  const speed = root.querySelector("[data-speed]");
  if (!speed) return "noVideo";
  if (!speed.options[speed.selectedIndex + step]) return "lastSpeed";
  speed.selectedIndex += step;
  speed.dispatchEvent(new Event("change"));
}

// Among the key moments while they play, or where there are no slides.
function jump({ root, video }, step) {
  const moments = root.querySelector("[data-key-moments]");
  const slides = root.querySelector("[data-slides]")?.dataset.slides;
  const playing = moments?.matches("[aria-pressed=true]");
  const stretches = (playing ? null : slides) ?? moments?.dataset.keyMoments;
  if (!video) return "noVideo";
  if (!stretches) return "noLandmark";
  const starts = JSON.parse(stretches).map(([start]) => start);
  const now = video.currentTime;
  const start =
    step > 0
      ? starts.find((each) => each > now + 0.1)
      : (starts.findLast((each) => each < now - JUST_AFTER_SECONDS) ?? starts[0]);
  if (start === undefined) return "noLandmark";
  video.currentTime = start;
}
