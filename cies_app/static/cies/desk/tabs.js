// Transcript, evidence and history share one pane. The choice holds from student to student.

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

let chosenId = null;

export function mountTabs({ root, on }) {
  const tabs = [...root.querySelectorAll("[role=tab]")];

  function select(chosen) {
    for (const tab of tabs) {
      tab.setAttribute("aria-selected", tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      const panel = root.querySelector(`#${tab.getAttribute("aria-controls")}`);
      panel.classList.toggle("away", tab !== chosen);
    }
    chosenId = chosen.id;
  }

  for (const [index, tab] of tabs.entries()) {
    if (tab.id === chosenId) select(tab);
    on(tab, "click", () => select(tab));
    on(tab, "keydown", ({ key, altKey }) => {
      if (altKey || !(key in STEPS)) return;
      const neighbour = tabs.at((index + STEPS[key]) % tabs.length);
      select(neighbour);
      neighbour.focus();
    });
  }
}
