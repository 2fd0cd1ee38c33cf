// Records a spoken comment. The browser keeps it until the site has it, even through a reload.

import { clock } from "../player/playback.js";
import { listenTo } from "../recorder/level.js";
import { hindrance, Obstacle, openSource } from "../recorder/sources.js";
import { record, Take } from "../recorder/take.js";

const METER_MS = 100;
// A timer in a hidden tab comes late, and the site refuses what is over the limit.
const MARGIN_SECONDS = 2;

// The recording that a page was making when the next one took its place.
let finishing = Promise.resolve();

export function mountSpokenRecorder({ root, video, on, signal }) {
  const form = root.querySelector("[data-spoken-recorder]");
  if (!form) return;
  const { spokenRecorder: owner, mostSeconds, ask } = form.dataset;
  const { key, recording: file, seconds, overall } = form.elements;
  const part = (selector) => form.querySelector(selector);
  const notice = root.querySelector("[data-spoken-notice]");
  let state = "idle";
  let stop = null;
  let take = null;

  function enter(next, message) {
    state = next;
    form.hidden = !["recording", "recorded"].includes(state);
    for (const each of form.querySelectorAll("[data-in]")) each.hidden = each.dataset.in !== state;
    notice.textContent = message ? notice.getAttribute(`data-${message}`) : "";
    notice.hidden = !message;
    if (message) notice.scrollIntoView({ block: "nearest" });
  }

  async function start() {
    if (hindrance()) return enter("idle", hindrance());
    enter("starting");
    video?.pause();
    // A video that is at its start or its end points to no moment.
    const at = video?.currentTime && !video.ended ? video.currentTime : null;
    let source;
    try {
      source = await openSource("sound", null, {});
    } catch (obstacle) {
      return enter("idle", obstacle instanceof Obstacle ? obstacle.message : "busy");
    }
    if (signal.aborted) return source.close();
    const { made, message } = await (finishing = recordFrom(source, at));
    if (signal.aborted) return;
    if (!made) return enter("idle", "nothing");
    await offer(made, message);
    part("[data-add]").focus();
  }

  async function recordFrom(source, at) {
    const level = listenTo(source.microphone);
    let message = "quiet";
    const endAtLimit = () => {
      if (running.seconds() < mostSeconds - MARGIN_SECONDS) return;
      message = "limit";
      stop();
    };
    const running = record(source.stream, owner, ({ facts }) => {
      facts.at = at;
      endAtLimit();
    });
    stop = running.stop;
    const show = () => {
      const { share, finding } = level.read();
      if (message === "quiet" && finding !== "sound-quiet") message = null;
      part("meter").value = share;
      part("[data-elapsed]").textContent = `${clock(running.seconds())} / ${clock(mostSeconds)}`;
    };
    const timer = setInterval(show, METER_MS);
    show();
    enter("recording");
    part("[data-stop]").focus();
    const made = await running.finished;
    clearInterval(timer);
    level.close();
    source.close();
    return { made, message };
  }

  async function offer(made, message) {
    take = made;
    const chosen = new DataTransfer();
    chosen.items.add(await take.file());
    file.files = chosen.files;
    part("audio").src = URL.createObjectURL(file.files[0]);
    // Its own id, so that the site keeps it once however often it is sent.
    key.value = take.facts.id;
    seconds.value = clock(take.facts.at ?? 0);
    seconds.disabled = overall.checked = take.facts.at == null;
    enter("recorded", message);
  }

  function drop() {
    take?.remove().catch(() => {});
    take = null;
    URL.revokeObjectURL(part("audio").src);
    part("audio").removeAttribute("src");
    part("audio").load();
    part("[data-errors]")?.remove();
    enter("idle");
    root.querySelector("h1").focus({ preventScroll: true });
  }

  async function recover() {
    await finishing;
    for (const kept of hindrance() ? [] : await Take.keptFor(owner)) {
      // It reached the site, though the answer did not reach the page.
      if (document.getElementById(`comment-${kept.facts.id}`)) await kept.remove();
      else if (state === "idle" && !signal.aborted) return offer(kept, "recovered");
    }
  }

  // The second click of two would end what the first began.
  const single = (action) => (event) => event.detail > 1 || action();
  const onRecord = () => {
    if (state === "idle") start();
    else if (state === "recording") stop();
    else part("[data-add]").focus();
  };
  on(root.querySelector("[data-record]"), "click", single(onRecord));
  on(part("[data-stop]"), "click", single(onRecord));
  on(part("[data-add]"), "click", (event) => event.detail > 1 && event.preventDefault());
  on(part("[data-drop]"), "click", () => confirm(ask) && drop());
  on(overall, "change", () => (seconds.disabled = overall.checked));
  on(root, "cies:comments", ({ detail }) => detail === form && drop());
  on(root, "click", (event) => {
    if (event.target.closest("[data-deletes-voice]") && !confirm(ask)) event.preventDefault();
  });
  signal.addEventListener("abort", () => stop?.());
  // Without IndexedDB, as in some private windows, there is nothing to bring back.
  recover().catch(() => {});
}
