// Starts each playback that arrives on a match's page or a wall.

import { likesMotion, Playback } from "./playback.js";

let playback;
let mounted;
// Somebody who asked for no motion, and then pressed Play, wants the wall to go on.
let hasPlayed = false;

function mount() {
  const root = document.querySelector(".playback");
  if (!root || root === mounted) return;
  mounted = root;
  playback = new Playback(root, { loops: root.closest(".wall") !== null });
  if (likesMotion() || hasPlayed) playback.play();
  else playback.toEnd();
}

document.addEventListener("played", () => (hasPlayed = true));
document.addEventListener("htmx:afterSwap", mount);
document.addEventListener("click", ({ target }) => {
  if (!target.dataset.skipTo) return;
  playback.toStop(Number(target.dataset.skipTo));
  playback.play();
  mounted.scrollIntoView({ block: "nearest" });
});
mount();
