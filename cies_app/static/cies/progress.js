// Follows a submission's analysis and playback copy until both are there.

// After its first answer, the site says how long to wait.
const FIRST_POLL_MS = 500;

const desk = document.querySelector(".cies [data-status]");
const analysis = desk?.querySelector("[data-analysis]");
const delayNote = analysis?.querySelector("[data-delay]");
let placeholder = desk?.querySelector("[data-awaits-playback]");
let check = desk?.querySelector("[data-recording-check][data-checking]");

function showAnalysis({ phase, label, share, delay }) {
  const heading = analysis.querySelector("h2");
  if (heading.textContent !== label) heading.textContent = label;
  const bar = analysis.querySelector("progress");
  bar.hidden = Boolean(delay);
  delayNote.hidden = !delay;
  delayNote.firstChild.textContent = delay;
  if (phase === "analysing") bar.value = share;
  else bar.removeAttribute("value");
}

// In place, since a teacher may be typing.
function showPlayback({ playable, has_poster, sound_only }) {
  if (playable) {
    const video = desk.querySelector("video");
    if (has_poster) video.poster = video.dataset.poster;
    video.classList.toggle("sound-only", sound_only);
    video.src = video.dataset.src;
    video.hidden = false;
    placeholder.remove();
  } else {
    placeholder.textContent = placeholder.dataset.failed;
  }
  placeholder = null;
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
}

async function follow() {
  let wait = FIRST_POLL_MS;
  while (analysis || placeholder) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (document.hidden) continue;
    const response = await fetch(desk.dataset.status).catch(() => null);
    if (response?.redirected || response?.status === 404) return;
    // The site may be restarting.
    if (!response?.ok) continue;
    const status = await response.json();
    wait = status.ask_again_seconds * 1000;
    if (analysis && !status.in_analysis) return location.reload();
    if (analysis) showAnalysis(status);
    if (check && !status.checking) await showCheck();
    if (placeholder && !status.awaits_playback) showPlayback(status);
  }
}

follow();
