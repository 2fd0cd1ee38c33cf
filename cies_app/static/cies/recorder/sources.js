// Opens the camera, the microphone and the screen, and names what went wrong.

import { compose, playing } from "./inset.js";

const PICTURE = { width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 } };

/** Its message is the key of a text in the recorder's template. */
export class Obstacle extends Error {}

/** Why this browser cannot record at all, if it cannot. */
export function hindrance() {
  if (!isSecureContext) return "insecure";
  return navigator.mediaDevices && window.MediaRecorder && navigator.locks ? null : "unsupported";
}

export async function devices(kind) {
  return (await navigator.mediaDevices.enumerateDevices()).filter((each) => each.kind === kind);
}

export async function shareScreen() {
  const controller = window.CaptureController && new CaptureController();
  // Otherwise the browser jumps to what is shared, before the recording has been started.
  controller?.setFocusBehavior?.("no-focus-change");
  try {
    const options = { video: PICTURE, selfBrowserSurface: "exclude", controller };
    return (await navigator.mediaDevices.getDisplayMedia(options)).getVideoTracks()[0];
  } catch {
    throw new Obstacle("not-shared");
  }
}

async function openDevices(wantsCamera, { cameraId, microphoneId }) {
  const only = (id) => (id ? { deviceId: { exact: id } } : {});
  try {
    return await navigator.mediaDevices.getUserMedia({
      // Nothing plays while recording, so cancelling echoes could only harm the voice.
      audio: { echoCancellation: false, ...only(microphoneId) },
      video: wantsCamera && { facingMode: "user", ...PICTURE, ...only(cameraId) },
    });
  } catch ({ name }) {
    if (["NotAllowedError", "SecurityError"].includes(name)) throw new Obstacle("refused");
    if (name !== "NotFoundError") throw new Obstacle("busy");
    const cameraMissing = wantsCamera && !(await devices("videoinput")).length;
    throw new Obstacle(cameraMissing ? "no-camera" : "no-microphone");
  }
}

/** `screen` is a track from `shareScreen`. It stays the caller's, so it outlasts a change of device. */
export async function openSource(mode, screen, chosen) {
  const wantsCamera = screen ? (await devices("videoinput")).length > 0 : mode === "camera";
  const opened = await openDevices(wantsCamera, chosen);
  const [microphone] = opened.getAudioTracks();
  const [camera] = opened.getVideoTracks();
  const view = camera && playing(camera);
  const composed = screen && compose(playing(screen), view);
  return {
    microphone,
    camera,
    view,
    stream: composed ? new MediaStream([composed.track, microphone]) : opened,
    close() {
      composed?.stop();
      for (const track of opened.getTracks()) track.stop();
    },
  };
}
