// Keeps one teacher's unsent text in the browser, encrypted with a secret that only their own
// pages hold, so that the next person at this computer cannot read it. A site without HTTPS has
// no encryption, and there the text lasts only as long as the tab.

const PREFIX = "cies.draft.";
const KEPT_MS = 14 * 24 * 3600 * 1000;
const NONCE_BYTES = 12;

const toText = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
const toBytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const store = () => (crypto.subtle ? localStorage : sessionStorage);

// Reads and writes keep their order, also from one submission's desk to the next.
let queue = Promise.resolve();
// Where storage is refused or full, the text is still on the page.
const inTurn = (step) => (queue = queue.then(step).catch(() => null));

inTurn(() => {
  for (const name of Object.keys(store()).filter((each) => each.startsWith(PREFIX))) {
    if (JSON.parse(store().getItem(name)).at < Date.now() - KEPT_MS) store().removeItem(name);
  }
});

// `secret` is 64 hexadecimal digits: the start names the teacher, and the second half is the key.
export function vault(secret, submission) {
  const name = `${PREFIX}${secret.slice(0, 16)}.${submission}`;
  const raw = Uint8Array.from(secret.slice(32).match(/../g), (pair) => parseInt(pair, 16));
  const key = crypto.subtle?.importKey("raw", raw, "AES-GCM", false, ["encrypt", "decrypt"]);
  const apply = async (direction, iv, bytes) => {
    if (!key) return bytes;
    return new Uint8Array(await crypto.subtle[direction]({ name: "AES-GCM", iv }, await key, bytes));
  };

  async function read() {
    const kept = JSON.parse(store().getItem(name));
    if (!kept) return null;
    const bytes = await apply("decrypt", toBytes(kept.nonce), toBytes(kept.text));
    return JSON.parse(new TextDecoder().decode(bytes));
  }

  async function write(value) {
    if (!value) return store().removeItem(name);
    const nonce = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
    const bytes = await apply("encrypt", nonce, new TextEncoder().encode(JSON.stringify(value)));
    const kept = { at: Date.now(), nonce: toText(nonce), text: toText(bytes) };
    store().setItem(name, JSON.stringify(kept));
  }

  return { name, read: () => inTurn(read), write: (value) => inTurn(() => write(value)) };
}
