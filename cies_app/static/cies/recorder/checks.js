// Shows the level meter and the findings on sound, light and framing while a source is open.

import { listenTo } from "./level.js";
import { watcher } from "./picture.js";
import { part, text } from "./page.js";

const METER_MS = 80;
const PICTURE_MS = 400;

function report(check, finding) {
  const line = part(`${check}-check`);
  if (line.dataset.finding === finding) return;
  line.dataset.finding = finding;
  line.textContent = text(finding);
  line.className = `state ${finding.endsWith("-good") ? "good" : "caution"}`;
}

/** Returns the function that ends the checks. */
export function showChecks({ microphone, view }) {
  const level = listenTo(microphone);
  const look = watcher();
  part("light-check").hidden = part("framing-check").hidden = !view;
  const timers = [
    setInterval(() => {
      const { share, finding } = level.read();
      part("level").value = share;
      report("sound", finding);
    }, METER_MS),
    setInterval(() => {
      if (!view?.videoWidth || document.hidden) return;
      for (const [check, finding] of Object.entries(look(view))) report(check, finding);
    }, PICTURE_MS),
  ];
  return () => {
    timers.forEach(clearInterval);
    level.close();
  };
}
