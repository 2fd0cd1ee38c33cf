// The desk. It goes from one submission to the next in place, which keeps a preloaded video,
// and keeps the page with its text when a request fails.

import { mountPlayer } from "../player/mount.js";
import { mountBank } from "./bank.js";
import { mountComments } from "./comments.js";
import { mountDeciding } from "./deciding.js";
import { mountDrafts } from "./drafts.js";
import { mountFeedbackDraft } from "./feedback_draft.js";
import { mountKeys } from "./keys.js";
import { preloadNext, swapDesk } from "./pages.js";
import { mountPoints } from "./points.js";
import { mountPresence } from "./presence.js";
import { mountSending } from "./sending.js";
import { mountTabs } from "./tabs.js";
import { mountTicking } from "./ticking.js";
import { mountWording } from "./wording.js";

function open(root) {
  const closing = new AbortController();
  const { signal } = closing;
  const desk = {
    root,
    signal,
    video: root.querySelector("[data-player] video"),
    // Nothing is chosen or sent while this is set.
    busy: true,
    on: (target, type, listener) => target?.addEventListener(type, listener, { signal }),
    warn(trouble) {
      const notice = root.querySelector("[data-trouble]");
      notice.hidden = !trouble;
      notice.textContent = trouble ? notice.dataset[trouble] : "";
    },
    show(page, url) {
      const fresh = page.querySelector("[data-desk]");
      if (fresh.dataset.desk !== root.dataset.desk) desk.leave();
      closing.abort();
      swapDesk(root, page, url);
      open(fresh);
    },
  };
  mountPlayer(root, signal);
  mountTicking(desk);
  mountTabs(desk);
  mountPoints(desk);
  mountDeciding(desk);
  mountWording(desk);
  mountComments(desk);
  mountBank(desk);
  mountSending(desk);
  mountKeys(desk);
  desk.leave = mountPresence(desk);
  preloadNext(desk);
  desk.drafts = mountDrafts(desk);
  desk.ready = desk.drafts.restore().then(() => {
    desk.busy = false;
    root.toggleAttribute("data-ready", true);
  });
  mountFeedbackDraft(desk);
}

open(document.querySelector("[data-desk]"));
