// Follows a submission's analysis and playback copy until both are there.

const POLL_MS = 1500;

const desk = document.querySelector(".cies [data-status]");
const analysis = desk?.querySelector("[data-analysis]");
let placeholder = desk?.querySelector("[data-awaits-playback]");

function showAnalysis({ phase, label, share }) {
  const heading = analysis.querySelector("h2");
  if (heading.textContent !== label) heading.textContent = label;
  const bar = analysis.querySelector("progress");
  if (phase === "analysing") bar.value = share;
  else bar.removeAttribute("value");
}

// In place, since a teacher may be typing.
function showPlayback({ playable }) {
  if (playable) {
    const video = desk.querySelector("video");
    video.src = video.dataset.src;
    video.hidden = false;
    placeholder.remove();
  } else {
    placeholder.textContent = placeholder.dataset.failed;
  }
  placeholder = null;
}

async function follow() {
  while (analysis || placeholder) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (document.hidden) continue;
    const response = await fetch(desk.dataset.status).catch(() => null);
    if (response?.redirected || response?.status === 404) return;
    // The site may be restarting.
    if (!response?.ok) continue;
    const status = await response.json();
    if (analysis && !status.in_analysis) return location.reload();
    if (analysis) showAnalysis(status);
    if (placeholder && !status.awaits_playback) showPlayback(status);
  }
}

follow();
