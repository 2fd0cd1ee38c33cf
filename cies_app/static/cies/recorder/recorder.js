// Leads from choosing a source, through the checks and the recording, to the list of takes.

import { clock } from "../player/playback.js";
import { showChecks } from "./checks.js";
import { enter, form, part, root, tell } from "./page.js";
import { Obstacle, devices, hindrance, openSource, shareScreen } from "./sources.js";
import { record } from "./take.js";
import { anyUnsaved, offerKeptTakes, showTakes } from "./takes.js";

// The last chunk comes after the stop, and the whole must still be within the site's limits.
const SPARE_SECONDS = 3;
const SPARE_SHARE_OF_BYTES = 0.02;
const CLOCK_MS = 250;

const mostSeconds = Number(root.dataset.mostSeconds);
const mostBytes = Number(root.dataset.mostBytes);
let screen = null;
let source = null;
let endChecks = null;
let recording = null;

function closeDevices() {
  endChecks?.();
  source?.close();
  endChecks = source = part("preview").srcObject = null;
}

async function rest(fresh) {
  closeDevices();
  screen?.stop();
  screen = null;
  await showTakes(fresh);
  part(fresh ? "playback" : "open").focus();
}

function interrupt(cause) {
  tell(cause, "caution");
  if (recording) recording.stop();
  else rest();
}

async function listDevices(name, kind, track) {
  const inUse = track?.getSettings().deviceId;
  const options = (await devices(kind))
    .filter(({ label }) => label)
    .map(({ label, deviceId }) => new Option(label, deviceId, false, deviceId === inUse));
  // A browser that allowed one use only may name no device but the one in use.
  part(name).replaceChildren(...(options.length ? options : [new Option(track?.label, "")]));
  part(name).closest(".field").hidden = !track;
}

async function open(chosen = {}) {
  const mode = root.querySelector("[name=recorder-mode]:checked").value;
  closeDevices();
  part("playback").pause();
  tell(null);
  enter("opening");
  try {
    // First, because a browser shares a screen only straight after a click.
    if (mode === "screen" && !screen) {
      screen = await shareScreen();
      screen.onended = () => source && interrupt("sharing-stopped");
    }
    source = await openSource(mode, screen, chosen);
  } catch (error) {
    tell(error instanceof Obstacle ? error.message : "unsupported");
    return rest();
  }
  await listDevices("camera", "videoinput", source.camera);
  await listDevices("microphone", "audioinput", source.microphone);
  if (screen?.readyState === "ended") return interrupt("sharing-stopped");
  for (const track of [source.camera, source.microphone]) {
    track?.addEventListener("ended", () => interrupt("unplugged"));
  }
  if (screen && !source.camera) tell("no-inset", "caution");
  root.dataset.mode = mode;
  part("preview").srcObject = source.stream;
  endChecks = showChecks(source);
  enter("ready");
  part("start").focus();
}

// On each chunk, since those keep coming in a hidden tab.
function watchLimits(take, bytes) {
  if (take.unsaved.length) part("storage-full").hidden = false;
  const tooLong = take.facts.seconds > mostSeconds - SPARE_SECONDS;
  if (tooLong || bytes > mostBytes * (1 - SPARE_SHARE_OF_BYTES)) interrupt("limit");
}

async function start() {
  tell(null);
  try {
    recording = record(source.stream, root.dataset.owner, watchLimits);
  } catch {
    tell("unsupported");
    return rest();
  }
  const showTime = () => (part("elapsed").textContent = clock(recording.seconds()));
  showTime();
  const timer = setInterval(showTime, CLOCK_MS);
  // A phone that locks its screen ends the recording.
  const awake = navigator.wakeLock?.request().catch(() => null);
  enter("recording");
  part("stop").focus();
  const take = await recording.finished;
  clearInterval(timer);
  recording = null;
  if (!take) tell("nothing-recorded");
  await rest(take);
  (await awake)?.release();
}

part("open").addEventListener("click", () => open());
part("start").addEventListener("click", start);
part("stop").addEventListener("click", () => recording?.stop());
part("close").addEventListener("click", () => rest());
for (const name of ["camera", "microphone"]) {
  part(name).addEventListener("change", async () => {
    await open({ cameraId: part("camera").value, microphoneId: part("microphone").value });
    part(name).focus();
  });
}
addEventListener("beforeunload", (event) => (recording || anyUnsaved()) && event.preventDefault());

if (hindrance()) {
  tell(hindrance(), "caution");
} else {
  part("screen-mode").hidden = !navigator.mediaDevices.getDisplayMedia;
  await offerKeptTakes();
}
// After the cut-off, a kept take can still be played, downloaded for the teacher, or deleted.
root.toggleAttribute("data-closed", !form);
root.hidden = !form && root.dataset.state !== "review";
