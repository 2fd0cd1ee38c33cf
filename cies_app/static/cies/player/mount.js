// Connects the video under `root` with its controls, timeline and transcript, until `signal` ends.

import { mountControls } from "./controls.js";
import { mountKeyMoments, mountSkipSilence } from "./excerpts.js";
import { followGallery } from "./gallery.js";
import { playOneAtATime } from "./playback.js";
import { mountSeeking } from "./seeking.js";
import { mountSlides } from "./slides.js";
import { followTranscript, mountSearch } from "./transcript.js";

export function mountPlayer(root, signal) {
  const video = root.querySelector("[data-player] video");
  const on = (target, type, listener) => target?.addEventListener(type, listener, { signal });
  const player = { root, video, signal, on };
  mountSearch(player);
  playOneAtATime(player);
  if (!video) return;
  mountControls(player);
  mountSeeking(player);
  mountSkipSilence(player);
  mountKeyMoments(player);
  mountSlides(player);
  followTranscript(player);
  followGallery(player);
}
