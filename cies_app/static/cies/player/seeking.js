// Seeks the video from the timeline and from every time on the page.

import { clock, move, play, toggle } from "./playback.js";
import { prefer, preference } from "./preferences.js";

const KEY_SECONDS = { ArrowLeft: -5, ArrowRight: 5, ArrowDown: -1, ArrowUp: 1 };

export function mountSeeking({ root, video, on }) {
  on(root, "click", ({ target }) => {
    const button = target.closest("[data-seek]");
    if (!button) return;
    video.currentTime = Number(button.dataset.seek);
    // With nothing to see, the reader keeps their place in the text.
    if (!video.matches(".sound-only")) video.scrollIntoView({ block: "nearest" });
    play(video);
  });

  const more = root.querySelector("[data-more-lanes]");
  if (more) more.checked = preference("more-lanes", false);
  on(more, "change", () => prefer("more-lanes", more.checked));

  const playhead = root.querySelector("[data-playhead]");
  if (!playhead) return;
  const show = () => {
    playhead.value = video.currentTime;
    playhead.setAttribute("aria-valuetext", clock(video.currentTime));
  };
  show();
  for (const type of ["seeking", "timeupdate"]) on(video, type, show);
  on(playhead, "input", () => (video.currentTime = playhead.valueAsNumber));
  on(playhead, "keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in KEY_SECONDS) move(video, KEY_SECONDS[event.key]);
    else if (event.key === " ") toggle(video);
    else return;
    event.preventDefault();
  });
}
