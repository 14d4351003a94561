// Starts the front page's game when it arrives.

import { Reel } from "./reel.js";

let reel;

function start() {
  const root = document.querySelector(".reel");
  if (reel || !root) return;
  reel = new Reel(root, { loops: true });
  reel.autoplay();
}

document.addEventListener("htmx:afterSwap", start);
start();
