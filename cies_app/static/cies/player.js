// Wires the player on any page that has one. The desk does so itself, for each submission.

import { mountPlayer } from "./player/mount.js";

const page = document.querySelector(".cies [data-player]")?.closest(".cies");
if (page && !page.querySelector("[data-desk]")) mountPlayer(page, new AbortController().signal);
