// Tells the site that this submission is open or is played, and shows who else has it open.

const BEAT_MS = 20_000;
// After a reload, the old page's goodbye may arrive later than the new page's request.
const FIRST_BEAT_MS = 3000;

// Returns the function that says goodbye.
export function mountPresence(desk) {
  const { root, signal, on } = desk;
  const form = root.querySelector("[data-presence]");
  const badge = root.querySelector("[data-also-open]");
  const seen = root.querySelector("[name=seen_decision]");

  async function beat() {
    const request = { method: "POST", body: new FormData(form), redirect: "error", signal };
    const news = await fetch(form.action, request)
      .then((response) => response.json())
      .catch(() => null);
    if (!news || desk.busy) return;
    if (badge.textContent !== news.also_open) badge.textContent = news.also_open;
    const untroubled = root.querySelector("[data-trouble]").hidden;
    if (seen && seen.value !== news.decision && untroubled) desk.warn("decided");
  }

  function tell(news) {
    const body = new FormData(form);
    body.set(news, "");
    navigator.sendBeacon(form.action, body);
  }
  const leave = () => tell("leaving");

  const first = setTimeout(beat, FIRST_BEAT_MS);
  const regular = setInterval(beat, BEAT_MS);
  signal.addEventListener("abort", () => {
    clearTimeout(first);
    clearInterval(regular);
  });
  on(desk.video, "play", () => tell("playing"));
  on(window, "focus", beat);
  on(window, "pagehide", leave);
  return leave;
}
