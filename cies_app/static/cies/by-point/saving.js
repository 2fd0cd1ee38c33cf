// Talks to the site, one request at a time and in order, while the teacher goes on.

const PATIENCE_MS = 30_000;

let queue = Promise.resolve();
let unsaved = 0;

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

const inTurn = (request) => (queue = queue.then(request).catch(() => null));
const ask = (options) =>
  fetch(location.href, { ...options, redirect: "error", signal: AbortSignal.timeout(PATIENCE_MS) });

export const settled = () => queue;

// Resolves to the site's outcome, or to nothing if the answer may not have been saved.
export function save(step, members, answer) {
  const body = new URLSearchParams({ answer });
  for (const member of members) {
    body.append("member", member.querySelector("input").value);
    if (member.matches("[data-played]")) body.append("played", member.dataset.member);
  }
  // As a header, or an answer that is given again after an undo would pass for a double click.
  const headers = { Accept: "application/json", "X-CSRFToken": step.elements.csrfmiddlewaretoken.value };
  unsaved += 1;
  return inTurn(async () => {
    const response = await ask({ method: "POST", body, headers });
    return response.ok ? response.json() : null;
  }).finally(() => (unsaved -= 1));
}

// The page as the site has it after all the answers so far.
export function fetchPage() {
  return inTurn(async () => {
    const page = new DOMParser().parseFromString(await (await ask()).text(), "text/html");
    return page.querySelector("[data-by-point]");
  });
}
