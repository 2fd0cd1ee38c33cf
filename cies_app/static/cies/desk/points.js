// The points: one row is current, its passage plays, and a key ticks it and goes on to the next.

import { play } from "../player/playback.js";
import { queueTick } from "./ticking.js";
import { sayWhyNot } from "./why-not.js";
import { reach } from "./writing.js";

const LEAD_IN_SECONDS = 0.3;
const TAIL_SECONDS = 0.3;
// A teacher presses the key just after hearing the words, when the next sentence may have begun.
const REACTION_SECONDS = 0.7;

// It outlasts a renewal of the page, but not the step to another student.
let state = {};

export function mountPoints(desk) {
  const { root, video, on } = desk;
  if (!root.querySelector("[data-points]")) return;
  if (state.submission !== root.dataset.desk) {
    state = { submission: root.dataset.desk, current: null, passage: null, sought: 0, ticked: [] };
  }
  const rows = () => [...root.querySelectorAll("[data-point]")];
  const rowOf = (key) => rows().find((row) => row.dataset.point === key);

  function say(note) {
    const notice = root.querySelector("[data-point-note]");
    notice.hidden = !note;
    notice.textContent = note ? root.querySelector("[data-points]").dataset[note] : "";
    if (note) notice.scrollIntoView({ block: "nearest" });
  }

  function mark(row) {
    state.current = row?.dataset.point ?? null;
    for (const each of rows()) each.setAttribute("aria-current", each === row);
  }

  function playPassage({ start, end }) {
    if (!video || start === undefined) return;
    const from = Math.max(0, Number(start) - LEAD_IN_SECONDS);
    state.passage = { from, until: Number(end) + TAIL_SECONDS };
    video.currentTime = from;
    play(video);
  }

  function goTo(row) {
    if (!row) return;
    mark(row);
    reach(row);
    playPassage(row.dataset);
  }

  const step = (row) => (row ? goTo(row) : sayWhyNot(desk, "noPoint"));

  function tick(row, fields, { advance = false } = {}) {
    const form = row.querySelector("form");
    if (!form) return sayWhyNot(desk, "noForm");
    const key = row.dataset.point;
    state.ticked = [...state.ticked.filter((each) => each !== key), ...(fields.undo ? [] : [key])];
    row.setAttribute("aria-busy", true);
    queueTick(desk, form, { key, ...fields });
    if (advance) goTo(row.nextElementSibling);
  }

  // The latest tick first, since ticking has moved on from its row.
  function undo(row) {
    const own = row?.querySelector("[name=undo]") && row;
    const target = rowOf(state.ticked.at(-1)) ?? own;
    if (!target) return say("nothingToUndo");
    mark(target);
    reach(target);
    tick(target, { undo: true });
  }

  function here(row) {
    if (!video) return sayWhyNot(desk, "noVideo");
    const heard = video.paused ? video.currentTime : video.currentTime - REACTION_SECONDS;
    const now = Math.max(heard, Math.min(state.sought + 2 * LEAD_IN_SECONDS, video.currentTime));
    tick(row, { seconds: now.toFixed(2) });
  }

  function act(action, row) {
    if (action === "undo") return undo(row);
    // No stray key ticks a point that the teacher has not turned to.
    if (!row) return goTo(rows().find((each) => !each.matches("[data-ticked]")) ?? rows()[0]);
    const { status, start } = row.dataset;
    if (action === "here") return here(row);
    if (action === "play") {
      goTo(row);
      return start === undefined && say("nothingToPlay");
    }
    if (action === "confirm" && status === "unsure") return say("nothingToConfirm");
    tick(row, { status: action === "confirm" ? status : action }, { advance: true });
  }

  on(root, "click", ({ target }) => {
    if (!target.closest("[data-points]")) return;
    say(null);
    const clicked = target.closest("[data-point]");
    if (clicked) mark(clicked);
    const row = rowOf(state.current);
    const { pointAction, pointStep, passage, start, end } = target.closest("button")?.dataset ?? {};
    if (passage !== undefined) playPassage({ start, end });
    else if (pointAction) act(pointAction, row);
    else if (pointStep && !row) goTo(rows()[0]);
    else if (pointStep) step(rows()[rows().indexOf(row) + Number(pointStep)]);
  });
  on(root, "keydown", ({ key, target, repeat }) => {
    if (key !== "Enter" || repeat || desk.busy || !target.matches("[data-point]")) return;
    say(null);
    act("confirm", target);
  });
  on(root, "focusin", ({ target }) => {
    const row = target.closest("[data-point]");
    if (row) mark(row);
  });
  on(root, "submit", (event) => {
    const row = event.target.closest("[data-point]");
    if (!row) return;
    event.preventDefault();
    if (!desk.busy) tick(row, { [event.submitter.name]: event.submitter.value });
  });
  on(root, "cies:points", () => mark(rowOf(state.current)));
  mark(rowOf(state.current));

  on(video, "seeking", () => {
    state.sought = video.currentTime;
    // Whoever seeks out of a passage wants to watch freely.
    const { from, until } = state.passage ?? {};
    if (!(video.currentTime >= from - 0.1 && video.currentTime < until)) state.passage = null;
  });
  on(video, "timeupdate", () => {
    if (!state.passage || video.seeking || video.currentTime < state.passage.until) return;
    state.passage = null;
    video.pause();
  });
}
