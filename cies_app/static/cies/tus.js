// Sends a file over tus 1.0.0, and goes on from the site's offset after any break.

const KIB = 1024;
const PIECE_BYTES = { least: 128 * KIB, first: 1024 * KIB, most: 32 * 1024 * KIB };
// A broken piece is sent again, so pieces are sized to take about this long.
const PIECE_MS = 3000;
const STALLED_MS = 30_000;
// After the last byte, the site reads and hashes the whole file.
const ANSWER_MS = 120_000;
const LONGEST_WAIT_MS = 10_000;
const MAX_FAULTS_IN_A_ROW = 8;
const UNREACHABLE = [0, 408, 502, 503, 504];
const SAMPLES = 64;
const SAMPLE_BYTES = 16 * KIB;

/** `reason` is "refused", with the site's own words, or "signedOut" or "notStored". */
export class UploadError extends Error {
  constructor(reason, message = "") {
    super(message);
    this.reason = reason;
  }
}

function base64(bytes) {
  return btoa(String.fromCharCode(...bytes));
}

// FNV-1a over samples from end to end. Names and dates change when a phone exports a video anew.
async function fingerprintOf(file) {
  const step = Math.max(0, file.size - SAMPLE_BYTES) / (SAMPLES - 1);
  const starts = Array.from({ length: SAMPLES }, (_, index) => Math.round(index * step));
  const samples = new Blob(starts.map((start) => file.slice(start, start + SAMPLE_BYTES)));
  const bytes = new Uint8Array(await samples.arrayBuffer());
  return (bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0).toString(16);
}

// Browsers hash only for HTTPS and localhost.
async function checksumOf(bytes) {
  const digest = await crypto.subtle?.digest("SHA-256", bytes);
  return digest ? { "Upload-Checksum": `sha256 ${base64(new Uint8Array(digest))}` } : {};
}

/** Resolves with the request however it ends. fetch() cannot report an upload's progress. */
export function ask(method, url, { token, signal, headers = {}, body = null, onSent }) {
  signal?.throwIfAborted();
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    const abort = () => request.abort();
    let timer;
    const giveUpAfter = (ms) => {
      clearTimeout(timer);
      timer = setTimeout(abort, ms);
    };
    request.upload.onprogress = ({ loaded, total }) => {
      giveUpAfter(loaded < total ? STALLED_MS : ANSWER_MS);
      onSent?.(loaded);
    };
    request.onloadend = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
      resolve(request);
    };
    request.open(method, url);
    request.responseType = "json";
    const all = { "Tus-Resumable": "1.0.0", "X-CSRFToken": token, ...headers };
    for (const [name, value] of Object.entries(all)) request.setRequestHeader(name, value);
    signal?.addEventListener("abort", abort);
    giveUpAfter(body?.byteLength === 0 ? ANSWER_MS : STALLED_MS);
    request.send(body);
  });
}

// At random, so that a class does not return all at once to a site that has just restarted.
function rest(failures, signal, leastMs = 0) {
  const ms = leastMs + Math.min(250 * 2 ** failures, LONGEST_WAIT_MS) * (0.5 + Math.random() / 2);
  const over = new AbortController();
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
    addEventListener("online", resolve, { signal: over.signal });
    signal.addEventListener("abort", resolve, { signal: over.signal });
  }).finally(() => over.abort());
}

export class Transfer {
  url = null;
  #offset = null;
  #pieceBytes = PIECE_BYTES.first;

  /**
   * `onProgress` gets the bytes sent. `onWaiting` is called when the site is out of reach, and
   * `onLimited` when it has asked for a wait.
   */
  constructor(file, { endpoint, token, described, signal, onProgress, onWaiting, onLimited }) {
    Object.assign(this, { file, endpoint, token, described, signal, onProgress, onWaiting, onLimited });
  }

  /** Resolves with the receipt's URL. */
  async run() {
    for (let failures = 0, faults = 0; ; ) {
      const sending = this.#offset !== null;
      const answer = await (sending ? this.#sendPiece() : this.url ? this.#ask("HEAD") : this.#create());
      const { status } = answer;
      const receipt = answer.getResponseHeader("CIES-Receipt");
      if (receipt) return receipt;
      this.signal.throwIfAborted();
      const fromSite = answer.getResponseHeader("Tus-Resumable");
      if (fromSite && status < 300) {
        this.url ??= new URL(answer.getResponseHeader("Location"), answer.responseURL).href;
        this.#offset = Number(answer.getResponseHeader("Upload-Offset"));
        this.onProgress(this.#offset);
        if (sending) failures = faults = 0;
        continue;
      }
      const waitSeconds = status === 429 && Number(answer.getResponseHeader("Retry-After"));
      if (waitSeconds) {
        this.onLimited();
        await rest(0, this.signal, waitSeconds * 1000);
        continue;
      }
      if (UNREACHABLE.includes(status)) this.onWaiting();
      else if (fromSite && status === 404 && this.url) this.url = null;
      else if (fromSite && ![409, 460].includes(status)) throw new UploadError("refused", answer.response?.error);
      // A proxy has a smaller limit than this piece.
      else if (status === 413) PIECE_BYTES.most = Math.max(this.#pieceBytes / 2, PIECE_BYTES.least);
      // The sign-in page, or the refusal of an expired form.
      else if (!fromSite && status < 500) throw new UploadError("signedOut");
      if (!UNREACHABLE.includes(status) && ++faults > MAX_FAULTS_IN_A_ROW) throw new UploadError("notStored");
      this.#offset = null;
      this.#resize(0.5);
      await rest(failures++, this.signal);
    }
  }

  #ask(method, options = {}, url = this.url) {
    return ask(method, url, { token: this.token, signal: this.signal, ...options });
  }

  async #create() {
    const described = { ...this.described, fingerprint: await fingerprintOf(this.file) };
    const pairs = Object.entries(described).map(([key, text]) => `${key} ${base64(new TextEncoder().encode(text))}`);
    const headers = { "Upload-Length": this.file.size, "Upload-Metadata": pairs.join(",") };
    return this.#ask("POST", { headers }, this.endpoint);
  }

  async #sendPiece() {
    const start = this.#offset;
    const body = await this.file.slice(start, start + this.#pieceBytes).arrayBuffer();
    const headers = {
      "Content-Type": "application/offset+octet-stream",
      "Upload-Offset": start,
      ...(await checksumOf(body)),
    };
    const began = performance.now();
    const answer = await this.#ask("PATCH", { headers, body, onSent: (sent) => this.onProgress(start + sent) });
    if (answer.status === 204) this.#resize(Math.min(PIECE_MS / (performance.now() - began), 2));
    return answer;
  }

  #resize(factor) {
    const wanted = Math.round(this.#pieceBytes * factor);
    this.#pieceBytes = Math.round(Math.min(Math.max(wanted, PIECE_BYTES.least), PIECE_BYTES.most));
  }
}
