// Marking by point: one step is shown and played, and an answer goes on to the next at once.

import { toggle } from "../player/playback.js";
import { prefer, preference } from "../player/preferences.js";
import { mountKeys } from "./keys.js";
import { fetchPage, save, settled } from "./saving.js";
import { mountStage } from "./stage.js";
import { extend, isTicked, membersOf, namesOf, setGiven, splitOff } from "./steps.js";

// Nobody has judged a passage this soon after it appeared.
const DOUBLE_PRESS_MS = 300;
const PRELOADED_STEPS = 2;
const FETCH_AHEAD_STEPS = 5;

const root = document.querySelector("[data-by-point]");
const part = (name) => root.querySelector(`[data-${name}]`);
const [end, speed] = [part("last"), part("speed")];
const stage = mountStage(part("stage"), speed, () => say("unplayable"));
// Each is a step and the answer that it had before.
const undoable = [];
let current = null;
let heard = null;
let answeredAt = -Infinity;
// How many were left when the page opened. Beyond `most`, the site has not counted them.
let atFirst = Number(root.dataset.left);
let mayHaveMore = !root.matches("[data-again]");
let fetching = false;

const unanswered = () => root.querySelectorAll('[data-given=""] [data-member]').length;
const answered = () => membersOf(root).length - unanswered();
const answeredAtFirst = answered();

function sentence(name, blanks = {}) {
  const { textContent } = part("sentences").content.querySelector(`[data-name=${name}]`);
  return textContent.replace(/{(\w+)}/g, (_, blank) => blanks[blank]);
}

function say(name, blanks) {
  part("said").textContent = sentence(name, blanks);
}

function warn(text) {
  const notice = part("trouble");
  notice.textContent = notice.hidden ? text : `${notice.textContent} ${text}`;
  notice.hidden = false;
}

function count() {
  const counter = part("count");
  const left = Math.max(unanswered(), atFirst + answeredAtFirst - answered());
  const counted = atFirst <= Number(root.dataset.most);
  if (counted) counter.textContent = counter.dataset.count.replace("#", left);
  part("skipped").hidden = !left || root.matches("[data-again]");
}

function stepsAfter(step) {
  const steps = [...root.querySelectorAll("[data-step]")];
  return step === end ? [] : steps.slice(steps.indexOf(step) + 1);
}

function hear(member, playing) {
  heard = member;
  const members = membersOf(current);
  for (const each of members) each.setAttribute("aria-current", each === member);
  const leaders = stepsAfter(current).slice(0, PRELOADED_STEPS).map((step) => membersOf(step)[0]);
  stage.show(member, [...leaders, members[members.indexOf(member) + 1]], { playing });
}

function goTo(step) {
  current?.classList.add("away");
  (current = step).classList.remove("away");
  const [leader] = membersOf(step);
  // A row that counts the points made needs no listening.
  hear(leader, !leader?.matches("[data-counted]"));
  step.querySelector("h2").focus({ preventScroll: true });
  count();
  fetchMore();
}

async function fetchMore() {
  const allHere = membersOf(root).length >= atFirst && atFirst <= Number(root.dataset.most);
  if (fetching || allHere || !mayHaveMore || stepsAfter(current).length > FETCH_AHEAD_STEPS) return;
  fetching = true;
  const allSent = current === end;
  const fresh = await fetchPage();
  fetching = false;
  if (!fresh) return;
  const first = extend(root, fresh);
  mayHaveMore = Boolean(first) || !allSent;
  if (!mayHaveMore) atFirst = Number(fresh.dataset.left) + answered();
  if (current === end && first) {
    answeredAt = performance.now();
    goTo(first);
  } else if (current === end) fetchMore();
  count();
}

async function send(step, answer) {
  const [members, before] = [membersOf(step), step.dataset.given];
  setGiven(step, answer);
  const outcome = await save(step, members, answer);
  if (outcome) return Object.values(outcome.skipped).forEach(warn);
  warn(sentence("unsaved", { names: namesOf(members) }));
  if (step.dataset.given === answer) setGiven(step, before);
  // The key that is on its way was meant for another step.
  answeredAt = performance.now();
  goTo(step);
}

const ACTIONS = {
  answer(answer) {
    if (performance.now() - answeredAt < DOUBLE_PRESS_MS) return "tooSoon";
    const step = current;
    if (!membersOf(step).some(isTicked)) return "nobody";
    splitOff(step, membersOf(step).filter((each) => !isTicked(each)));
    Object.assign(part("trouble"), { hidden: true, textContent: "" });
    undoable.push({ step, before: step.dataset.given });
    send(step, answer);
    const chosen = step.querySelector("[aria-pressed=true] > span")?.cloneNode(true);
    chosen?.querySelector("kbd")?.remove();
    const names = namesOf(membersOf(step));
    say(chosen ? "answered" : "undone", { names, answer: chosen?.textContent.trim() });
    goTo(step.nextElementSibling);
    answeredAt = performance.now();
  },
  confirm() {
    if (current !== end) {
      const answer = current.dataset.given || current.dataset.proposed;
      return answer ? ACTIONS.answer(answer) : "noProposal";
    }
    if (performance.now() - answeredAt < DOUBLE_PRESS_MS) return "tooSoon";
    part("onward").click();
  },
  undo() {
    const { step, before } = undoable.pop() ?? {};
    if (!step) return "nothingToUndo";
    send(step, before);
    say("undone", { names: namesOf(membersOf(step)) });
    goTo(step);
  },
  back: () => (current.previousElementSibling ? goTo(current.previousElementSibling) : "atStart"),
  skip: () => (current === end ? "atEnd" : goTo(current.nextElementSibling)),
  replay: () => (heard?.dataset.src ? hear(heard, true) : "nothingToPlay"),
  toggle: () => (stage.video() ? toggle(stage.video()) : "nothingToPlay"),
  hear(way) {
    const members = membersOf(current);
    if (members.length < 2) return "noGroup";
    hear(members.at((members.indexOf(heard) + way) % members.length), true);
    heard.scrollIntoView({ block: "nearest" });
  },
  leaveOut: () => (membersOf(current).length > 1 ? heard.querySelector("input").click() : "noGroup"),
  changeSpeed(way) {
    if (!speed.options[speed.selectedIndex + way]) return "lastSpeed";
    speed.selectedIndex += way;
    speed.dispatchEvent(new Event("change"));
  },
  noAnswer: () => (current === end ? "atEnd" : "noAnswer"),
};

function act(name, argument) {
  const whyNot = ACTIONS[name](argument);
  if (whyNot) say(whyNot);
}

root.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-step]")) return;
  event.preventDefault();
  act("answer", event.submitter.value);
});
root.addEventListener("click", async (event) => {
  const { target } = event;
  const action = target.closest("[data-action]")?.dataset.action;
  if (action) act(action);
  if (target.closest("[data-play]")) hear(target.closest("[data-member]"), true);
  // After a click with the mouse, Space and Enter keep their meaning.
  if (event.detail && target.closest("button")) current.querySelector("h2").focus({ preventScroll: true });
  const link = target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // The next page must have the last answers, and nobody leaves unaware of one that was lost.
  event.preventDefault();
  const trouble = part("trouble").textContent;
  await settled();
  setTimeout(() => trouble === part("trouble").textContent && location.assign(link.href));
});

speed.value = preference("speed", "1");
if (!speed.value) speed.value = "1";
speed.addEventListener("change", () => prefer("speed", speed.value));
mountKeys(root, act);
goTo(root.querySelector("[data-step]") ?? end);
root.toggleAttribute("data-ready", true);
