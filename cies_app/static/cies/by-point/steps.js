// The list of steps on the page. A step is a form, and its members are the students in it.

export const membersOf = (step) => [...step.querySelectorAll("[data-member]")];
export const isTicked = (member) => member.querySelector("input").checked;
export const namesOf = (members) =>
  members.map((each) => each.querySelector("label").textContent.trim()).join(", ");

export function setGiven(step, answer) {
  step.dataset.given = answer;
  for (const button of step.querySelectorAll(".answers button")) {
    button.setAttribute("aria-pressed", button.value === answer);
  }
}

// Those who were left out come next, each in a step of their own.
export function splitOff(step, members) {
  const singles = members.map((member) => {
    const single = step.cloneNode(true);
    single.classList.add("away");
    single.querySelector("[data-together]")?.remove();
    single.querySelector("ul").replaceChildren(member);
    member.querySelector("input").checked = true;
    return single;
  });
  step.after(...singles);
}

// Adds those students of a fresh page that this one lacks, and returns their first step.
export function extend(root, fresh) {
  const known = new Set(membersOf(root).map(({ dataset }) => dataset.member));
  for (const member of membersOf(fresh)) if (known.has(member.dataset.member)) member.remove();
  const steps = [...fresh.querySelectorAll("[data-step]:has([data-member])")];
  root.querySelector("[data-last]").before(...steps);
  return steps[0];
}
