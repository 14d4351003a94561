// Steps through a final. Each press shows the next thing that a slide holds back, or the next slide.

import { Reel } from "./reel.js";

const byId = (id) => document.getElementById(id);
const slides = [...document.querySelectorAll(".slide")];
const reelRoot = document.querySelector(".reel");
const reel = reelRoot && new Reel(reelRoot, { loops: false });

const orderOf = (element) => Number(element.dataset.order ?? 1);

/** Every state in turn: a slide, and the lowest order that shows. A podium fills from third place. */
const states = slides.flatMap((slide) => {
  const orders = new Set([...slide.querySelectorAll(".reveal")].map(orderOf));
  return [Infinity, ...[...orders].sort((a, b) => b - a)].map((order) => ({ slide, order }));
});
let at = 0;

function go(to) {
  at = Math.max(0, Math.min(to, states.length - 1));
  const { slide, order } = states[at];
  for (const each of slides) each.classList.toggle("current", each === slide);
  for (const each of slide.querySelectorAll(".reveal")) each.classList.toggle("shown", orderOf(each) >= order);
  if (slide.contains(reelRoot)) reel.autoplay();
  else reel?.pause();
  byId("previous").disabled = at === 0;
  byId("next").disabled = at === states.length - 1;
  history.replaceState(null, "", `#${at}`);
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

// A presenter's remote sends Page Down and Page Up.
const MOVES = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 };

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || (key === " " && target.matches("button"))) return;
  if (key === "f") toggleFullScreen();
  if (!(key in MOVES)) return;
  event.preventDefault();
  go(at + MOVES[key]);
});

byId("next").addEventListener("click", () => go(at + 1));
byId("previous").addEventListener("click", () => go(at - 1));
byId("full-screen").addEventListener("click", toggleFullScreen);
byId("full-screen").hidden = !document.fullscreenEnabled;
go(Number(location.hash.slice(1)) || 0);
