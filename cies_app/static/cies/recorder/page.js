// The recorder's elements and texts, and which of them each state shows.

export const root = document.querySelector(".cies [data-recorder]");
// Absent once hand-ins are closed.
export const form = document.querySelector(".cies [data-upload]");

export const part = (name) => root.querySelector(`[data-part="${name}"]`);

export const text = (key) => part("texts").content.querySelector(`[data-text="${key}"]`).textContent;

/** Shows one notice, or with no key none. */
export function tell(key, tone = "poor") {
  const notice = part("notice");
  notice.textContent = key ? text(key) : "";
  notice.className = `notice ${tone}`;
  notice.hidden = !key;
}

export function enter(state) {
  root.dataset.state = state;
  for (const element of root.querySelectorAll("[data-in]")) {
    element.toggleAttribute("hidden", !element.dataset.in.split(" ").includes(state));
  }
}
