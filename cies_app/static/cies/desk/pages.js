// Puts the next page of the desk in place of this one, with the video that was fetched ahead.

let ahead = null;
let shownPath = location.pathname;

// Back and forward ask the site again, so that the page always fits its address.
addEventListener("popstate", () => location.pathname === shownPath || location.reload());

// Pages are never cached, so only an element that stays alive keeps what it has loaded.
export function preloadNext({ root, video, on }) {
  const source = root.dataset.nextVideo;
  if (!source || navigator.connection?.saveData) return;
  const load = () => {
    if (ahead?.getAttribute("src") === source) return;
    release(ahead);
    ahead = Object.assign(document.createElement("video"), { preload: "auto", src: source });
  };
  // The video that is being watched goes first.
  if (!video || video.readyState) load();
  else on(video, "loadedmetadata", load);
}

// A page that waits for a worker needs its own script, which runs only on a whole load.
export const waitsForWorker = (page) => page.querySelector("[data-analysis], [data-awaits-playback]");

function messagesOn(page) {
  const messages = [];
  let sibling = page.querySelector("[data-desk]").previousElementSibling;
  for (; sibling?.matches(".notice[role]"); sibling = sibling.previousElementSibling) {
    messages.unshift(sibling);
  }
  return messages;
}

export function swapMessages(page) {
  const fresh = messagesOn(page);
  for (const message of messagesOn(document)) message.remove();
  document.querySelector("[data-desk]").before(...fresh);
}

export function swapDesk(root, page, url) {
  const fresh = page.querySelector("[data-desk]");
  const [old, video] = [root, fresh].map((each) => each.querySelector("[data-player] video"));
  const source = video?.getAttribute("src");
  const loaded = [old, ahead].find((each) => source && each?.getAttribute("src") === source && !each.error);
  if (loaded === ahead) ahead = null;
  if (loaded !== old) release(old);
  // Taken out first, so that it fetches nothing.
  if (loaded) video.removeAttribute("src");
  swapMessages(page);
  root.replaceWith(fresh);
  if (loaded) adopt(loaded, video);
  else video?.load();
  document.title = page.title;
  if (new URL(url).pathname !== location.pathname) {
    history.pushState(null, "", url);
    scrollTo(0, 0);
  }
  shownPath = location.pathname;
  takeFocus(fresh);
}

function adopt(loaded, placeholder) {
  for (const { name, value } of placeholder.attributes) loaded.setAttribute(name, value);
  loaded.replaceChildren(...placeholder.children);
  placeholder.replaceWith(loaded);
}

function release(video) {
  video?.removeAttribute("src");
  video?.load();
}

// The focus never lands on a grade, so a held key cannot go on to decide the next student.
function takeFocus(desk) {
  const heading = desk.querySelector("h1");
  const [message] = messagesOn(document);
  if (message) heading.setAttribute("aria-describedby", (message.id = "desk-message"));
  (desk.querySelector(".decision textarea[aria-invalid=true]") ?? heading).focus();
}
