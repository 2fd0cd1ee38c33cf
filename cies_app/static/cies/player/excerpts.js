// Playing less than the whole: without the silences, or the key moments alone.

import { play } from "./playback.js";
import { preference, rememberedSwitch } from "./preferences.js";

// A little of each silence is kept, so that no word is clipped.
const MARGIN_SECONDS = 0.25;
// A seek lands a little beside the time that was asked for.
const SLACK_SECONDS = 0.1;

export function mountSkipSilence(player) {
  const { root, video, on } = player;
  const button = root.querySelector("[data-skip-silence]");
  if (!button) return;
  const silences = JSON.parse(root.querySelector("[data-silences]").dataset.silences);
  rememberedSwitch(player, button, "skip-silence");
  on(video, "timeupdate", () => {
    if (video.paused || video.seeking || !preference("skip-silence", false)) return;
    // A long pause may be the very key moment.
    if (root.querySelector("[data-key-moments][aria-pressed=true]")) return;
    const now = video.currentTime;
    const within = ([start, end]) => now > start + MARGIN_SECONDS && now < end - 2 * MARGIN_SECONDS;
    const silence = silences.find(within);
    if (silence) video.currentTime = silence[1] - MARGIN_SECONDS;
  });
}

export function mountKeyMoments({ root, video, on }) {
  const button = root.querySelector("[data-key-moments]");
  if (!button) return;
  const moments = JSON.parse(button.dataset.keyMoments);
  const status = root.querySelector("[data-now-playing]");
  const holds = ([start, end]) =>
    video.currentTime >= start - SLACK_SECONDS && video.currentTime < end;
  let current = -1;

  function show(index) {
    current = index;
    button.setAttribute("aria-pressed", index >= 0);
    status.textContent = index < 0 ? "" : `${index + 1} / ${moments.length} · ${moments[index][2]}`;
  }

  function start(index) {
    show(index);
    video.currentTime = moments[index][0];
  }

  on(button, "click", () => {
    if (current >= 0) return show(-1);
    start(0);
    play(video);
  });
  // Whoever seeks away from the key moments wants to watch freely.
  on(video, "seeking", () => current >= 0 && show(moments.findLastIndex(holds)));
  on(video, "ended", () => show(-1));
  on(video, "timeupdate", () => {
    if (current < 0 || video.seeking || video.currentTime < moments[current][1]) return;
    const following = moments[current + 1];
    if (following) return holds(following) ? show(current + 1) : start(current + 1);
    video.pause();
    show(-1);
  });
}
