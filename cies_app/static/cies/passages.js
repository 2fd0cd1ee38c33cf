// Plays each of the overview's passages in one shared video, and stops it at the passage's end.

import { play } from "./player/playback.js";

// So that neither the first word nor the last is clipped.
const MARGIN_SECONDS = 0.3;

const root = document.querySelector(".cies [data-passages]");
const stage = root.querySelector("[data-stage]");
const video = stage.querySelector("video");
const failure = stage.querySelector("[data-failure]");
let current = null;
let end = Infinity;

root.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-start]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (link === current && !video.paused) return video.pause();
  // Moving a video pauses it, so it moves first.
  link.closest("li").append(stage);
  stage.hidden = video.hidden = false;
  failure.hidden = true;
  const start = Math.max(Number(link.dataset.start) - MARGIN_SECONDS, 0);
  if (link.pathname === current?.pathname && video.readyState) {
    video.currentTime = start;
  } else {
    video.src = `${link.pathname}#t=${start}`;
    video.querySelector("track").src = link.dataset.captions;
  }
  current = link;
  end = Number(link.dataset.end) + MARGIN_SECONDS;
  play(video);
  stage.scrollIntoView({ block: "nearest" });
});

video.addEventListener("timeupdate", () => {
  if (video.seeking || video.currentTime < end) return;
  video.pause();
  // Whoever presses play again wants to hear what comes next.
  end = Infinity;
});
video.addEventListener("loadedmetadata", () => {
  video.classList.toggle("sound-only", !video.videoWidth);
});
video.addEventListener("error", () => {
  video.hidden = true;
  failure.hidden = false;
});
