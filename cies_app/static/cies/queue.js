// Keeps the queue fresh while submissions are being analysed.

const POLL_MS = 4000;

async function follow(queue) {
  while (queue?.hasAttribute("data-busy")) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (document.hidden) continue;
    const response = await fetch(location.href).catch(() => null);
    if (!response?.ok) continue;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = page.querySelector("[data-queue]");
    if (!fresh) return;
    // Replacing the link that has the focus would throw a keyboard user back to the top.
    if (queue.contains(document.activeElement) || fresh.isEqualNode(queue)) continue;
    queue.replaceWith(fresh);
    queue = fresh;
  }
}

follow(document.querySelector(".cies [data-queue]"));
