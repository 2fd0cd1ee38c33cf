// Follows a submission's analysis and playback copy until both are there.

import { deleteSpares } from "./recorder/spares.js";

// After its first answer, the site says how long to wait.
const FIRST_POLL_MS = 500;
const VIDEO = ".cies [data-player] video";

let check = document.querySelector(".cies [data-recording-check][data-checking]");

function showAnalysis(analysis, { phase, label, share, delay, place }) {
  const heading = analysis.querySelector("h2");
  if (heading.textContent !== label) heading.textContent = label;
  const bar = analysis.querySelector("progress");
  bar.hidden = Boolean(delay);
  Object.assign(analysis.querySelector("[data-place]"), { hidden: !place, textContent: place });
  const delayNote = analysis.querySelector("[data-delay]");
  delayNote.hidden = !delay;
  delayNote.firstChild.textContent = delay;
  if (phase === "analysing") bar.value = share;
  else bar.removeAttribute("value");
}

// In place, since a teacher may be typing.
function showPlayback(placeholder, { playable, has_poster, sound_only }) {
  const player = placeholder.parentElement;
  if (playable) {
    const video = player.querySelector("video");
    if (has_poster) video.poster = video.dataset.poster;
    video.classList.toggle("sound-only", sound_only);
    video.src = video.dataset.src;
    video.hidden = false;
    placeholder.remove();
  } else {
    placeholder.textContent = player.dataset.failed;
    delete placeholder.dataset.awaitsPlayback;
  }
}

// In place too, so that the video plays on and a screen reader announces what was found.
async function showCheck() {
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector("[data-recording-check]");
  check.hidden = !fresh || fresh.hidden;
  check.replaceChildren(...(fresh?.children ?? []));
  check = null;
  deleteSpares();
}

async function follow(desk) {
  const analysis = desk.querySelector("[data-analysis]");
  const placeholder = () => desk.querySelector("[data-awaits-playback]");
  let wait = FIRST_POLL_MS;
  while (desk.isConnected && (analysis || placeholder())) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (document.hidden) continue;
    const response = await fetch(desk.dataset.status).catch(() => null);
    if (response?.redirected || response?.status === 404) return;
    // The site may be restarting.
    if (!response?.ok) continue;
    const status = await response.json();
    wait = status.ask_again_seconds * 1000;
    if (analysis && !status.in_analysis) return location.reload();
    if (analysis) showAnalysis(analysis, status);
    if (check && !status.checking) await showCheck();
    if (placeholder() && !status.awaits_playback) showPlayback(placeholder(), status);
  }
}

// The site makes a lost copy again as soon as a player asks for it.
async function awaitNewCopy(video) {
  const desk = video.closest("[data-status]");
  const status = desk && (await fetch(desk.dataset.status).then((answer) => answer.json()).catch(() => null));
  if (!status?.awaits_playback || video.hidden) return;
  const placeholder = Object.assign(document.createElement("p"), { className: "no-video" });
  placeholder.dataset.awaitsPlayback = "";
  placeholder.textContent = video.parentElement.dataset.preparing;
  video.hidden = true;
  video.after(placeholder);
  video.parentElement.querySelector("[data-now-playing]").replaceChildren();
  if (!desk.querySelector("[data-analysis]")) follow(desk);
}

// On the document, since the desk swaps its pages in place.
document.addEventListener("error", ({ target }) => target.matches(VIDEO) && awaitNewCopy(target), true);
for (const desk of document.querySelectorAll(".cies [data-status]")) follow(desk);
for (const video of document.querySelectorAll(VIDEO)) if (video.error) awaitNewCopy(video);
if (document.querySelector(".cies [data-status]")) deleteSpares();
