// Copies the links as rows that paste into a spreadsheet. Browsers allow it on secure sites alone.

const button = document.querySelector(".cies [data-copy-links]");
const status = document.querySelector(".cies [data-copy-status]");

// A spreadsheet would run a cell that starts like a formula.
const cell = (text) => text.replace(/\s+/g, " ").replace(/^(?=[ "]*[=+\-@])/, "'");

function rowOf(link) {
  const { name, login } = link.parentElement.dataset;
  return [name, login, link.textContent].map(cell).join("\t");
}

button.hidden = !navigator.clipboard;
button.onclick = async () => {
  const rows = [...document.querySelectorAll(".cies [data-invitation]")].map(rowOf);
  try {
    await navigator.clipboard.writeText(rows.join("\n"));
    status.textContent = button.dataset.copied;
  } catch {
    status.textContent = button.dataset.failed;
  }
};
