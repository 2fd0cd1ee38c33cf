// The takes that were not handed in. They stay until the one that was has passed the site's check.

import * as shelf from "./shelf.js";

// Followed by the address of the hand-in's receipt.
const PREFIX = "cies-spare-takes:";

export function keepUntilChecked(receipt, takes) {
  try {
    if (takes.length) localStorage[PREFIX + receipt] = JSON.stringify(takes.map(({ facts }) => facts.id));
  } catch {
    // Then they stay until the student deletes them.
  }
}

async function settle(key) {
  const { usable } = await (await fetch(`${key.slice(PREFIX.length)}status/`)).json();
  if (usable) await Promise.all(JSON.parse(localStorage[key]).map((id) => shelf.remove({ id })));
  if (usable !== null) localStorage.removeItem(key);
}

/** Never rejects: a receipt may be out of reach, or that of a classmate on the same computer. */
export async function deleteSpares() {
  try {
    await Promise.allSettled(Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map(settle));
  } catch {
    // Storage is blocked, so nothing was kept.
  }
}
