// Seeks the video from the timeline and from every time on the page.

const KEY_SECONDS = { ArrowLeft: -5, ArrowRight: 5, ArrowDown: -1, ArrowUp: 1 };

const video = document.querySelector(".cies video");
const playhead = document.querySelector(".cies [data-playhead]");
const played = document.querySelector(".cies .decision [name=played]");

function showTime(seconds) {
  playhead.value = seconds;
  const second = String(Math.floor(seconds % 60)).padStart(2, "0");
  playhead.setAttribute("aria-valuetext", `${Math.floor(seconds / 60)}:${second}`);
}

function seek(seconds) {
  video.currentTime = seconds;
  if (playhead) showTime(seconds);
}

if (video) {
  document.addEventListener("click", ({ target }) => {
    const button = target.closest(".cies [data-seek]");
    if (!button) return;
    seek(Number(button.dataset.seek));
    // With nothing to see, the reader keeps their place in the text.
    if (!video.matches(".sound-only")) video.scrollIntoView({ block: "nearest" });
    // A pause or a second click interrupts the request to play, which is no error.
    video.play().catch(() => {});
  });
}

if (video && played) video.addEventListener("playing", () => (played.value = "true"));

if (video && playhead) {
  showTime(0);
  video.addEventListener("timeupdate", () => showTime(video.currentTime));
  playhead.addEventListener("input", () => seek(playhead.valueAsNumber));
  playhead.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in KEY_SECONDS) {
      const wanted = playhead.valueAsNumber + KEY_SECONDS[event.key];
      seek(Math.min(Math.max(wanted, 0), Number(playhead.max)));
    } else if (event.key === " ") {
      if (video.paused) video.play().catch(() => {});
      else video.pause();
    } else return;
    event.preventDefault();
  });
}
