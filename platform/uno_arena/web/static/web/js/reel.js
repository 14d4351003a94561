// One round that plays by itself, with a button to pause it.

import { CardTable } from "./table.js";

const STEP_MS = 900;
const SLIDE_MS = 420;
const END_MS = 5000;

export class Reel {
  #root;
  #table;
  #frames;
  #loops;
  #at = 0;
  #timer = null;

  constructor(root, { loops }) {
    this.#root = root;
    this.#loops = loops;
    this.#table = new CardTable(root);
    this.#frames = JSON.parse(root.dataset.frames);
    root.querySelector("button").addEventListener("click", () => (this.#timer ? this.pause() : this.play()));
    this.#show(0);
    this.pause();
  }

  /** Play, unless the reader has asked for no motion. */
  autoplay() {
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) this.play();
  }

  play() {
    const last = this.#frames.length - 1;
    clearTimeout(this.#timer);
    this.#root.querySelector("button").textContent = "Pause";
    const next = () => {
      this.#show(this.#at === last ? 0 : this.#at + 1);
      if (this.#at === last && !this.#loops) this.pause();
      else this.play();
    };
    this.#timer = setTimeout(next, this.#at === last && this.#loops ? END_MS : STEP_MS);
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#root.querySelector("button").textContent = "Play";
  }

  #show(at) {
    this.#at = at;
    this.#table.show(this.#frames[at], at && SLIDE_MS);
    this.#root.querySelector(".caption").textContent = this.#frames[at].sentence;
  }
}
