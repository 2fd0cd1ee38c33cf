// Plays one passage at a time. The next ones wait in videos of their own, already at their starts.

import { play } from "../player/playback.js";
import { preference } from "../player/preferences.js";

const LEAD_IN_SECONDS = 0.3;
const TAIL_SECONDS = 0.3;
// Loading the next ones any sooner would hold up the start of this one.
const PRELOAD_AFTER_MS = 250;

const startOf = ({ dataset }) => Math.max(0, Number(dataset.start) - LEAD_IN_SECONDS);

export function mountStage(stage, speed, onError) {
  const placeholder = stage.firstElementChild;
  // By the list item of the passage. Pages are never cached, so only a live element keeps its data.
  const videos = new Map();
  let shown = null;
  let until = null;
  let wanted = false;
  let timer;
  let preloading;

  function load(member) {
    if (videos.has(member) && !videos.get(member).error) return;
    // With "auto", each would fetch its whole file, and hold up the answers.
    const video = Object.assign(document.createElement("video"), { preload: "metadata" });
    Object.assign(video, { controls: true, playsInline: true, src: member.dataset.src });
    video.setAttribute("aria-label", stage.dataset.label);
    video.addEventListener("loadedmetadata", () => {
      video.currentTime = startOf(member);
      if (video === shown && wanted) play(video);
    });
    if (member.dataset.captions) {
      const track = { kind: "captions", src: member.dataset.captions, label: stage.dataset.captions };
      video.append(Object.assign(document.createElement("track"), track));
      if (preference("captions", false)) video.textTracks[0].mode = "showing";
    }
    for (const type of ["playing", "timeupdate", "ratechange"]) video.addEventListener(type, watch);
    video.addEventListener("playing", () => member.toggleAttribute("data-played", true));
    video.addEventListener("error", () => video === shown && onError());
    videos.set(member, video);
  }

  // `timeupdate` alone comes too seldom to stop at the end of a sentence.
  function watch() {
    clearTimeout(timer);
    if (until === null || shown.paused || shown.seeking) return;
    const seconds = (until - shown.currentTime) / shown.playbackRate;
    if (seconds > 0) return void (timer = setTimeout(watch, 1000 * seconds));
    until = null;
    shown.pause();
    stage.toggleAttribute("data-heard", true);
  }

  function keepOnly(members) {
    for (const [member, video] of videos) {
      if (members.includes(member)) continue;
      videos.delete(member);
      video.removeAttribute("src");
      video.load();
    }
    members.filter((each) => !videos.has(each)).forEach(load);
  }

  const applySpeed = () => shown && (shown.playbackRate = Number(speed.value));
  speed.addEventListener("change", applySpeed);

  return {
    video: () => shown,
    show(member, upcoming, { playing }) {
      shown?.pause();
      const playable = [member, ...upcoming].filter((each) => each?.dataset.src);
      if (playable.includes(member)) load(member);
      clearTimeout(preloading);
      preloading = setTimeout(keepOnly, PRELOAD_AFTER_MS, playable);
      shown = videos.get(member) ?? null;
      until = shown && Number(member.dataset.end) + TAIL_SECONDS;
      stage.removeAttribute("data-heard");
      stage.replaceChildren(shown ?? placeholder);
      if (!shown) return;
      applySpeed();
      wanted = playing;
      // One that is still loading starts by itself, once it is at its passage.
      if (!shown.readyState) return;
      if (Math.abs(shown.currentTime - startOf(member)) > 0.05) shown.currentTime = startOf(member);
      if (playing) play(shown);
    },
  };
}
