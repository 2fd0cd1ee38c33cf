// The queue: filters that apply as they change, ticks, and figures that keep themselves fresh.

const BUSY_POLL_MS = 4000;
const IDLE_POLL_MS = 15_000;
const TYPING_MS = 250;
const TICKS = 'input[name="key"]';

class Queue {
  #request = null;
  #typing = null;
  #missing = {};

  constructor(root) {
    this.root = root;
    root.addEventListener("input", (event) => this.#changed(event.target));
    root.addEventListener("submit", (event) => {
      if (!event.target.matches(".sieve")) return;
      event.preventDefault();
      this.#apply();
    });
    this.#enhance();
    this.#countMissing();
    this.#follow();
  }

  #changed(field) {
    if (field.closest(".sieve")) {
      clearTimeout(this.#typing);
      this.#typing = setTimeout(() => this.#apply(), field.type === "search" ? TYPING_MS : 0);
      return;
    }
    if (field.matches("[data-tick-all]")) for (const box of this.#ticks()) box.checked = field.checked;
    this.#enhance();
  }

  #ticks(condition = "") {
    return [...this.root.querySelectorAll(TICKS + condition)];
  }

  #enhance() {
    this.root.querySelector("[data-apply]")?.setAttribute("hidden", "");
    const all = this.root.querySelector("[data-tick-all]");
    if (!all) return;
    const ticked = this.#ticks(":checked").length;
    all.hidden = false;
    all.checked = ticked === this.#ticks().length;
    all.indeterminate = ticked > 0 && !all.checked;
    const status = this.root.querySelector("[data-ticked]");
    status.dataset.total ??= status.textContent;
    status.textContent = ticked ? status.dataset.ticked.replace("{count}", ticked) : status.dataset.total;
  }

  async #apply() {
    const given = [...new FormData(this.root.querySelector(".sieve"))].filter(([, value]) => value);
    const address = new URL(location.href);
    for (const { name } of [...this.root.querySelectorAll(".sieve [name]"), { name: "page" }]) {
      address.searchParams.delete(name);
    }
    for (const [name, value] of given) address.searchParams.set(name, value);
    history.replaceState(null, "", address);
    // Rows that no longer match their filters must not stay, so a failure loads the page anew.
    if ((await this.#refresh(true)) === "failed") location.reload();
  }

  async #follow() {
    for (;;) {
      const wait = this.root.querySelector("[data-busy]") ? BUSY_POLL_MS : IDLE_POLL_MS;
      await new Promise((resolve) => setTimeout(resolve, wait));
      if (!document.hidden && !this.#request) await this.#refresh(false);
    }
  }

  async #refresh(asked) {
    this.#request?.abort();
    const request = (this.#request = new AbortController());
    const fresh = (await pageAt(location.href, request.signal)).querySelector("[data-queue]");
    if (request.signal.aborted) return "overtaken";
    this.#request = null;
    if (!fresh) return "failed";
    for (const part of fresh.querySelectorAll("[data-live]")) this.#swap(part, asked);
    this.#enhance();
    this.#countMissing();
    return "done";
  }

  // It takes the whole class list, so the queue does not wait for it.
  async #countMissing() {
    const handedIn = this.root.querySelector("[data-handed-in]").textContent;
    if (this.#missing.handedIn !== handedIn) {
      const list = await pageAt(this.root.querySelector("[data-missing-list]").href);
      const count = list.querySelector("[data-missing]")?.dataset.missing;
      this.#missing = count ? { handedIn, count } : {};
    }
    this.root.querySelector("[data-missing]").textContent = this.#missing.count ?? "";
  }

  #swap(fresh, asked) {
    const old = this.root.querySelector(`[data-live="${fresh.dataset.live}"]`);
    const sieve = old.querySelector(".sieve");
    if (sieve && fresh.querySelector(".sieve") && old.contains(document.activeElement)) {
      if (asked) recount(old, fresh);
      return;
    }
    // Nothing moves under the keyboard, the pointer's ticks or a half-made choice.
    if (!asked && (old.contains(document.activeElement) || old.querySelector(`${TICKS}:checked`))) return;
    old.replaceWith(fresh);
  }
}

// An empty document if it cannot be had.
async function pageAt(address, signal) {
  const text = await fetch(address, { signal })
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  return new DOMParser().parseFromString(text, "text/html");
}

// The fields stay in place, so that typing and the focus go on undisturbed.
function recount(old, fresh) {
  old.querySelector(".filters").replaceWith(fresh.querySelector(".filters"));
  for (const field of old.querySelectorAll(".sieve [name]")) {
    const twin = fresh.querySelector(`.sieve [name="${field.name}"]`);
    const count = twin?.closest(".chip")?.querySelector("b");
    if (count) field.closest(".chip").querySelector("b").textContent = count.textContent;
    for (const option of field.options ?? []) option.text = twin?.options[option.index]?.text ?? option.text;
  }
}

function closeMenus(event) {
  for (const menu of document.querySelectorAll(".cies [data-menu][open]")) {
    const inside = menu.contains(event.target);
    if (event.type === "keydown" ? event.key !== "Escape" : inside) continue;
    menu.open = false;
    if (inside) menu.querySelector("summary").focus();
  }
}

for (const type of ["click", "focusin", "keydown"]) document.addEventListener(type, closeMenus);
const root = document.querySelector(".cies [data-queue]");
if (root) new Queue(root);
