// One recording: made, kept on the shelf as it comes, and put together again as a file.

import * as shelf from "./shelf.js";

const CHUNK_MS = 1000;
// A browser with none of these uses its own format.
const TYPES = {
  // VP8 is the lightest to encode.
  video: ["video/webm;codecs=vp8,opus"],
  // Firefox can neither seek in its own WebM of sound alone, nor tell its length.
  audio: ["audio/ogg;codecs=opus", "audio/webm;codecs=opus"],
};
const ENCODING = {
  videoBitsPerSecond: 2_000_000,
  audioBitsPerSecond: 96_000,
  videoKeyFrameIntervalDuration: 2000,
};

const lockOf = ({ id }) => `cies-take-${id}`;

export class Take {
  // Chunks that the shelf could not hold. They follow the stored ones, and go with this tab.
  unsaved = [];
  #stored;

  constructor(facts, stored) {
    this.facts = facts;
    this.#stored = stored;
  }

  /** Oldest first, without one that another tab is still recording. */
  static async keptFor(owner) {
    const [kept, { held }] = await Promise.all([shelf.takesOf(owner), navigator.locks.query()]);
    return kept
      .filter((facts) => !held.some(({ name }) => name === lockOf(facts)))
      .sort((one, other) => one.started - other.started)
      .map((facts) => new Take(facts, true));
  }

  async add(number, chunk) {
    try {
      // After one failure nothing more is stored: a recording with a hole would not play.
      if (this.unsaved.length) throw new Error();
      await shelf.addChunk(this.facts, number, chunk);
      this.#stored = true;
    } catch {
      this.unsaved.push(chunk);
    }
  }

  /** The same name and date each time, so that an interrupted upload can go on. */
  async file() {
    const { started, type } = this.facts;
    const chunks = this.#stored ? await shelf.chunksOf(this.facts) : [];
    const local = new Date(started - new Date(started).getTimezoneOffset() * 60_000);
    const stamp = local.toISOString().slice(0, 19).replace(/[T:]/g, "-");
    const name = `recording-${stamp}.${type.split("/")[1]}`;
    return new File([...chunks, ...this.unsaved], name, { type, lastModified: started });
  }

  async remove() {
    if (this.#stored) await shelf.remove(this.facts);
  }
}

/** `finished` gives the take once its last chunk is kept, or null if nothing was recorded. */
export function record(stream, owner, onChunk) {
  const wanted = TYPES[stream.getVideoTracks().length ? "video" : "audio"];
  const mimeType = wanted.find((type) => MediaRecorder.isTypeSupported(type)) ?? "";
  const recorder = new MediaRecorder(stream, { mimeType, ...ENCODING });
  const take = new Take({ id: crypto.randomUUID(), owner, started: Date.now() }, false);
  const began = performance.now();
  const seconds = () => (performance.now() - began) / 1000;
  let keeping = Promise.resolve();
  let count = 0;
  let bytes = 0;
  recorder.ondataavailable = ({ data }) => {
    if (!data.size) return;
    const number = count++;
    bytes += data.size;
    take.facts.type ||= (data.type || recorder.mimeType).split(";")[0];
    take.facts.seconds = seconds();
    keeping = keeping.then(() => take.add(number, data)).then(() => onChunk(take, bytes));
  };
  const stopped = new Promise((resolve) => (recorder.onstop = resolve));
  recorder.start(CHUNK_MS);
  const finished = navigator.locks.request(lockOf(take.facts), async () => {
    await stopped;
    await keeping;
    return count ? take : null;
  });
  return { finished, seconds, stop: () => recorder.state === "inactive" || recorder.stop() };
}
