// Paints the shared screen with the camera in a corner, also while this tab is in the background.

const WIDTH = 1280;
const HEIGHT = 720;
const FRAME_MS = 1000 / 24;
const INSET_SHARE = 0.3;
const MARGIN = 16;

export function playing(track) {
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  video.srcObject = new MediaStream([track]);
  // Closing the source interrupts the request to play, which is no error.
  video.play().catch(() => {});
  return video;
}

function fitted({ videoWidth, videoHeight }, share) {
  const scale = share * Math.min(WIDTH / videoWidth, HEIGHT / videoHeight);
  return [videoWidth * scale, videoHeight * scale];
}

// Each turn asks for the next, so that turns never pile up on a slow computer.
function repeat(work) {
  let worker = null;
  let stopped = false;
  function turn() {
    if (stopped) return;
    const started = performance.now();
    work();
    const rest = Math.max(0, FRAME_MS - (performance.now() - started));
    if (worker) worker.postMessage(rest);
    else setTimeout(turn, rest);
  }
  try {
    worker = new Worker(new URL("tick.js", import.meta.url));
    worker.onmessage = turn;
    worker.onerror = () => {
      worker = null;
      turn();
    };
  } catch {
    // Browsers start no worker from static files on another origin.
  }
  turn();
  return () => {
    stopped = true;
    worker?.terminate();
  };
}

/** Both are playing video elements; there may be no camera. */
export function compose(screen, camera) {
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  const brush = canvas.getContext("2d", { alpha: false });
  const [track] = canvas.captureStream().getVideoTracks();
  const stop = repeat(() => {
    brush.fillRect(0, 0, WIDTH, HEIGHT);
    if (screen.videoWidth) {
      const [width, height] = fitted(screen, 1);
      brush.drawImage(screen, (WIDTH - width) / 2, (HEIGHT - height) / 2, width, height);
    }
    if (camera?.videoWidth) {
      const [width, height] = fitted(camera, INSET_SHARE);
      brush.drawImage(camera, WIDTH - width - MARGIN, HEIGHT - height - MARGIN, width, height);
    }
  });
  return { track, stop };
}
