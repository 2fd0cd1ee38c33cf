// The list of takes: play one back, download it, delete it or hand it in.

import { clock } from "../player/playback.js";
import { handIn } from "../upload.js";
import { enter, form, part, root, tell, text } from "./page.js";
import { deleteSpares, keepUntilChecked } from "./spares.js";
import { Take } from "./take.js";

const player = part("playback");
let takes = [];
let chosen = null;
let file = null;

export const anyUnsaved = () => takes.some((take) => take.unsaved.length);

async function choose(take) {
  chosen = take;
  file = null;
  const whole = await take.file();
  if (chosen !== take) return;
  file = whole;
  URL.revokeObjectURL(player.src);
  player.src = URL.createObjectURL(file);
  player.classList.toggle("sound-only", file.type.startsWith("audio/"));
  Object.assign(part("download"), { href: player.src, download: file.name });
}

function row(take, index) {
  const label = part("take-row").content.firstElementChild.cloneNode(true);
  const started = new Date(take.facts.started).toLocaleString(
    document.documentElement.lang || undefined,
    { dateStyle: "medium", timeStyle: "short" },
  );
  label.querySelector("span").textContent = text("take").replace("{number}", index + 1);
  label.querySelector("small").textContent = `${clock(take.facts.seconds)} · ${started}`;
  const input = label.querySelector("input");
  input.checked = index === takes.length - 1;
  input.addEventListener("change", () => choose(take));
  return label;
}

/** The recorder at rest: with the latest take ready to play, if there is one. */
export async function showTakes(fresh) {
  if (fresh) takes.push(fresh);
  part("storage-full").hidden = !anyUnsaved();
  part("takes").replaceChildren(...takes.map(row));
  if (takes.length) await choose(takes.at(-1));
  enter(takes.length ? "review" : "idle");
}

export async function offerKeptTakes() {
  await deleteSpares();
  // Where storage is blocked, recording still works, and says that it is not being kept.
  takes = await Take.keptFor(root.dataset.owner).catch(() => []);
  if (takes.length) tell("recovered", "caution");
  await showTakes();
}

// A browser's own WebM states no length, and a player learns it only by going to the end.
player.addEventListener("loadedmetadata", () => {
  if (Number.isFinite(player.duration)) return;
  player.addEventListener("seeked", () => (player.currentTime = 0), { once: true });
  player.currentTime = Number.MAX_SAFE_INTEGER;
});

part("delete").addEventListener("click", async () => {
  if (!confirm(text("delete"))) return;
  const take = chosen;
  player.pause();
  await take.remove();
  takes = takes.filter((each) => each !== take);
  tell(null);
  await showTakes();
  part("open").focus();
});

part("hand-in").addEventListener("click", async () => {
  if (!file) return;
  if (chosen.facts.seconds < Number(root.dataset.minSeconds)) return tell("too-short");
  player.pause();
  tell(null);
  enter("sending");
  form.scrollIntoView({ block: "nearest" });
  let receipt;
  try {
    receipt = await handIn(form, file);
  } catch {
    tell("not-handed-in");
    enter("review");
    return part("hand-in").focus();
  }
  takes = takes.filter((take) => take !== chosen);
  // After a practice run, another take may be the next one.
  if (!("practice" in root.dataset)) keepUntilChecked(receipt, takes);
  await chosen.remove().catch(() => {});
  // Takes that are only in this tab make the browser ask first, and the student may stay.
  if (anyUnsaved()) await showTakes();
  location.assign(receipt);
});
