// Shows a spoken comment's player and then its transcript, as the workers finish them.

const FIRST_WAIT_MS = 1500;
const LONGEST_WAIT_MS = 20_000;

export function mountSpokenProgress({ root, on, signal }) {
  let timer;

  function watch(wait = FIRST_WAIT_MS) {
    clearTimeout(timer);
    const waiting = [...root.querySelectorAll("[data-under-way]")];
    if (!waiting.length || signal.aborted) return;
    timer = setTimeout(async () => {
      await Promise.allSettled(waiting.map((each) => renew(each, signal)));
      watch(Math.min(wait * 1.25, LONGEST_WAIT_MS));
    }, wait);
  }

  watch();
  on(root, "cies:comments", () => watch());
}

async function renew(shown, signal) {
  const response = await fetch(shown.dataset.underWay, { signal });
  if (response.status === 404) delete shown.dataset.underWay;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.querySelector(".spoken");
  if (!fresh) return;
  if (!fresh.dataset.underWay) delete shown.dataset.underWay;
  // This changes the field's text only if the teacher has not typed in it.
  const field = shown.closest("li").querySelector("textarea");
  if (field) field.defaultValue = fresh.querySelector(".typed").textContent;
  // Part by part, so that a player that is playing stays.
  [...fresh.children].forEach((part, place) => {
    if (!part.isEqualNode(shown.children[place])) shown.children[place].replaceWith(part);
  });
}
