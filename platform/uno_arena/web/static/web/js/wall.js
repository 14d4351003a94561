// Slides the wall's ladder into its new order, and announces each piece of news once.

import { likesMotion } from "./playback.js";
import "./watch.js";

const SLIDE_MS = 900;
const ANNOUNCEMENT_MS = 5000;

const rows = () => [...document.querySelectorAll("#board .standing")];
const news = () => [...document.querySelectorAll("#board [data-news]")].reverse();
const banner = document.getElementById("announcement");
const told = new Set(news().map((item) => item.dataset.news));
const waiting = [];
let tops = new Map();

function slideRows() {
  for (const row of rows()) {
    const drop = tops.get(row.id) - row.offsetTop;
    const move = tops.has(row.id) ? { translate: [`0 ${drop}px`, "0 0"] } : { opacity: [0, 1] };
    if (drop !== 0) row.animate(move, { duration: SLIDE_MS, easing: "ease-in-out" });
  }
}

function announce() {
  banner.textContent = waiting[0] ?? "";
  if (!waiting.length) return;
  // A rush has more news than there is time for, so each piece then gets less.
  setTimeout(() => {
    waiting.shift();
    announce();
  }, ANNOUNCEMENT_MS / Math.sqrt(waiting.length));
}

document.addEventListener("htmx:beforeSwap", () => {
  tops = new Map(rows().map((row) => [row.id, row.offsetTop]));
});

document.addEventListener("htmx:afterSwap", () => {
  if (likesMotion()) slideRows();
  const wasSilent = !waiting.length;
  for (const item of news().filter(({ dataset }) => !told.has(dataset.news))) {
    told.add(item.dataset.news);
    waiting.push(item.textContent.trim());
  }
  if (wasSilent) announce();
});
