// The transcript follows the video, and can be searched together with the slides.

// After the reader scrolls, the list stays where they put it for this long.
const HANDS_OFF_MS = 4000;

const startOf = (line) => Number(line.querySelector("[data-seek]").dataset.seek);
// Spaces, punctuation and accents do not count.
const plain = (text) => text.normalize("NFKD").replace(/[\p{M}\p{P}\s]/gu, "").toLowerCase();

export function followTranscript({ root, video, on }) {
  for (const list of root.querySelectorAll(".timed.transcript, .timed.reading")) {
    const lines = [...list.children];
    const starts = lines.map(startOf);
    let current;
    let touchedAt = -Infinity;
    for (const type of ["wheel", "touchmove", "pointerdown", "keydown"]) {
      on(list, type, () => (touchedAt = performance.now()));
    }
    on(video, "timeupdate", () => {
      const line = lines[starts.findLastIndex((start) => start <= video.currentTime + 0.05)];
      if (line === current) return;
      current?.removeAttribute("aria-current");
      current = line;
      line?.setAttribute("aria-current", "true");
      if (!line || line.hidden || performance.now() - touchedAt < HANDS_OFF_MS) return;
      // The list alone scrolls, never the page.
      const offset = line.getBoundingClientRect().top - list.getBoundingClientRect().top;
      list.scrollBy({ top: offset - list.clientHeight / 3 });
    });
  }
}

export function mountSearch({ root, video, on }) {
  const search = root.querySelector("[data-transcript-search]");
  if (!search) return;
  const found = root.querySelector("[data-found]");
  const list = root.querySelector(".transcript");
  const said = [...list.children];
  const shown = [...(root.querySelector("[data-slide-lines]")?.content.children ?? [])];
  const lines = [...shown, ...said].sort((one, other) => startOf(one) - startOf(other));
  // Chinese is compared in Simplified characters, whichever script is shown or typed.
  const variants = JSON.parse(search.dataset.variants);
  const folded = (text) => text.replace(/\p{Script=Han}/gu, (each) => variants[each] ?? each);
  const spoken = (line) => plain(folded(wordsOf(line).map((node) => node.data).join("")));

  on(search, "input", () => {
    const wanted = plain(folded(search.value));
    for (const line of lines) line.hidden = !spoken(line).includes(wanted);
    // The slides' lines stand among the speech only during a search.
    if (shown.length) list.replaceChildren(...(wanted ? lines : said));
    const hits = lines.filter((line) => !line.hidden);
    found.textContent = wanted && found.dataset.found.replace("#", hits.length);
    highlight(hits, folded(search.value.trim()), folded);
  });
  on(search, "keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !video) return;
    const hits = [...list.children].filter((line) => !line.hidden);
    const later = hits.find((line) => startOf(line) > video.currentTime + 0.05);
    (later ?? hits[0])?.querySelector("[data-seek]").click();
  });
}

// The text nodes of what was said, without the time and the marks' labels.
function wordsOf(line) {
  const walker = document.createTreeWalker(line.lastElementChild, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes.filter((node) => !node.parentElement.matches("small"));
}

function highlight(lines, text, folded) {
  if (!CSS.highlights) return;
  const marks = new Highlight();
  const pattern = new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), "gi");
  for (const node of text ? lines.flatMap(wordsOf) : []) {
    // A few rare characters change their length with their script, which would shift the marks.
    const said = folded(node.data).length === node.length ? folded(node.data) : node.data;
    for (const match of said.matchAll(pattern)) {
      const range = new Range();
      range.setStart(node, match.index);
      range.setEnd(node, match.index + match[0].length);
      marks.add(range);
    }
  }
  CSS.highlights.set("cies-found", marks);
}
