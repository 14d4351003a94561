// Steps through a final. Each duel has three states: the bracket so far, its race, and its result.

import { likesMotion, Playback } from "./playback.js";

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const duels = all(".slide.duel").map((slide) => ({ slide, playback: new Playback(slide.querySelector(".playback")) }));
const places = [...new Set(all("[data-place]").map(({ dataset }) => Number(dataset.place)))].sort((a, b) => b - a);

function bracketAfter(shown) {
  const enter = () => {
    for (const each of all("[data-after]")) each.classList.toggle("shown", each.dataset.after <= shown);
    for (const tie of all("[data-duel]")) tie.classList.toggle("up-next", Number(tie.dataset.duel) === shown + 1);
  };
  return { slide: byId("bracket"), enter };
}

function race(playback) {
  if (!likesMotion()) return playback.toStop(0);
  playback.toStart();
  playback.play({ holds: true });
}

function podiumFrom(place) {
  const enter = () => all("[data-place]").forEach((each) => each.classList.toggle("shown", each.dataset.place >= place));
  return { slide: byId("podium"), enter };
}

const states = [
  { slide: byId("opening") },
  ...duels.flatMap(({ slide, playback }, index) => [
    bracketAfter(index),
    { slide, enter: () => race(playback) },
    { slide, enter: () => playback.toEnd(), decided: true },
  ]),
  ...(duels.length ? [bracketAfter(duels.length)] : []),
  ...[Infinity, ...places].map(podiumFrom),
];
let at = 0;

function go(to) {
  at = Math.max(0, Math.min(to, states.length - 1));
  const { slide, enter, decided = false } = states[at];
  for (const each of all(".slide")) each.classList.toggle("current", each === slide);
  for (const { playback } of duels) playback.pause();
  slide.classList.toggle("decided", decided);
  enter?.();
  // A screen reader can't follow a race, so it hears each heading and each result.
  byId("said").textContent = slide.querySelector(decided ? ".outcome" : "h2").textContent;
  byId("previous").disabled = at === 0;
  byId("next").disabled = at === states.length - 1;
  history.replaceState(null, "", `#${at}`);
}

// A presenter's remote sends Page Down and Page Up.
const MOVES = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 };

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || (key === " " && target.matches("button"))) return;
  if (!(key in MOVES)) return;
  event.preventDefault();
  go(at + MOVES[key]);
});

byId("next").addEventListener("click", () => go(at + 1));
byId("previous").addEventListener("click", () => go(at - 1));
go(Number(location.hash.slice(1)) || 0);
