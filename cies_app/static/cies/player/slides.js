// A thumbnail of each slide on the timeline, drawn from a second, hidden copy of the video.

const HEIGHT_PIXELS = 90;
// A narrower slide shows as its mark alone. This also bounds the number of seeks.
const NARROWEST_SHARE = 1 / 40;
// The change itself may be a fade.
const SETTLED_SECONDS = 1;

const next = (target, type, signal) =>
  new Promise((resolve) => target.addEventListener(type, resolve, { once: true, signal }));

export async function mountSlides({ root, video, signal }) {
  const strip = root.querySelector("[data-slides]");
  if (!strip || navigator.connection?.saveData) return;
  // The video that is being watched goes first.
  if (!video.readyState) await next(video, "loadedmetadata", signal);
  const copy = Object.assign(document.createElement("video"), { muted: true, preload: "metadata" });
  const drop = () => {
    copy.removeAttribute("src");
    copy.load();
  };
  signal.addEventListener("abort", drop);
  copy.src = video.src;
  await next(copy, "loadedmetadata", signal);
  const slides = JSON.parse(strip.dataset.slides);
  const seconds = slides.at(-1)[1];
  for (const [start, end] of copy.videoHeight ? slides : []) {
    if ((end - start) / seconds < NARROWEST_SHARE) continue;
    copy.currentTime = Math.min(start + SETTLED_SECONDS, (start + end) / 2);
    await next(copy, "seeked", signal);
    const thumbnail = drawn(copy);
    thumbnail.style.left = `${(100 * start) / seconds}%`;
    thumbnail.style.maxWidth = `${(100 * (end - start)) / seconds}%`;
    strip.append(thumbnail);
  }
  drop();
}

function drawn(video) {
  const canvas = document.createElement("canvas");
  canvas.height = HEIGHT_PIXELS;
  canvas.width = (HEIGHT_PIXELS * video.videoWidth) / video.videoHeight;
  canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
  return canvas;
}
