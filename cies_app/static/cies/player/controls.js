// The bar under the video: play, time, speed, captions, volume and full screen.

import { clock, toggle } from "./playback.js";
import { prefer, preference, rememberedSwitch } from "./preferences.js";

export function mountControls(player) {
  const { root, video, on } = player;
  mountSpeed(player);
  rememberedSwitch(player, root.querySelector("[data-captions]"), "captions", (wanted) => {
    video.querySelector("track").track.mode = wanted ? "showing" : "disabled";
  });
  const status = root.querySelector("[data-now-playing]");
  on(video, "error", () => (status.textContent = status.dataset.unplayable));
  // Without a timeline to seek on, the browser's own controls stay.
  if (root.querySelector("[data-playhead]")) replaceOwnControls(player);
}

function mountSpeed({ root, video, on }) {
  const speed = root.querySelector("[data-speed]");
  const offered = (rate) => [...speed.options].some((option) => option.value === String(rate));
  const apply = () => (video.playbackRate = video.defaultPlaybackRate = Number(speed.value));
  speed.value = offered(preference("speed")) ? preference("speed") : "1";
  apply();
  on(speed, "change", () => {
    prefer("speed", speed.value);
    apply();
  });
  on(video, "ratechange", () => offered(video.playbackRate) && (speed.value = video.playbackRate));
}

function replaceOwnControls({ root, video, on }) {
  const [button, time, volume] = ["play", "time", "volume"].map((name) =>
    root.querySelector(`[data-${name}]`),
  );
  const length = clock(Number(root.querySelector("[data-playhead]").max));
  const labels = button.dataset.labels.split("|");
  const show = () => {
    time.textContent = `${clock(video.currentTime)} / ${length}`;
    button.setAttribute("aria-label", labels[Number(!video.paused)]);
    button.classList.toggle("playing", !video.paused);
  };
  for (const type of ["play", "pause", "seeking", "timeupdate"]) on(video, type, show);
  show();
  // On a narrow screen the timeline may be far from the video, which then keeps its own controls.
  const narrow = matchMedia("(width < 56rem)");
  const choose = () => (video.controls = narrow.matches || document.fullscreenElement === video);
  choose();
  on(narrow, "change", choose);
  on(button, "click", () => toggle(video));
  on(video, "click", () => video.controls || toggle(video));
  volume.value = preference("volume", 1);
  video.volume = volume.valueAsNumber;
  on(volume, "input", () => {
    video.volume = volume.valueAsNumber;
    // Nobody should start their next sitting in silence.
    if (video.volume) prefer("volume", video.volume);
  });
  on(root.querySelector("[data-full-screen]"), "click", () => {
    if (document.fullscreenElement) document.exitFullscreen();
    // An iPhone has only its own method.
    else (video.requestFullscreen ?? video.webkitEnterFullscreen).call(video);
  });
  on(video, "fullscreenchange", choose);
}
