// Starts the front page's game when it arrives, unless the reader has asked for no motion.

import { Reel } from "./reel.js";

let reel;

function start() {
  const root = document.querySelector(".reel");
  if (reel || !root) return;
  reel = new Reel(root, { loops: true });
  if (!matchMedia("(prefers-reduced-motion: reduce)").matches) reel.play();
}

document.addEventListener("htmx:afterSwap", start);
start();
