// A match or a duel that plays by itself. Its score grows game by game, and at each stop the race
// waits while the table shows how that game ended.

import { CardTable } from "./table.js";

const RACE_MS = 9000;
const MOST_RACE_BEATS = 100;
const LONGEST_GAME_MS = 600;
const STEP_MS = 850;
const SLIDE_MS = 420;
const REST_MS = 3000;

export const likesMotion = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

export class Playback {
  #root;
  #winners;
  #stops;
  #beats;
  #loops;
  #at = 0;
  #timer = null;

  /** One that `loops` sends a `played` event each time round. */
  constructor(root, { loops = false } = {}) {
    this.#root = root;
    this.#loops = loops;
    this.#winners = JSON.parse(root.dataset.winners);
    this.#stops = [...root.querySelectorAll(".stop")].map((element) => ({
      element,
      game: Number(element.dataset.game),
      table: new CardTable(element),
      frames: JSON.parse(element.querySelector(".reel").dataset.frames),
    }));
    this.#beats = beatsOf(this.#winners.length, this.#stops);
    root.querySelector(".toggle").addEventListener("click", () => (this.#timer ? this.pause() : this.play()));
  }

  /** Play on, or from the start once it is over. `holds` ends it on the last stop's last move. */
  play({ holds = false } = {}) {
    const last = this.#beats.length - 1;
    const hold = holds ? this.#beats.findLastIndex((beat) => beat.stop) : -1;
    const step = () => {
      if (!this.#root.isConnected) return;
      if (this.#at === hold || (this.#at === last && !this.#loops)) return this.pause();
      this.#timer = setTimeout(() => {
        if (this.#at === last) this.#root.dispatchEvent(new Event("played", { bubbles: true }));
        this.#show((this.#at + 1) % this.#beats.length, SLIDE_MS);
        step();
      }, this.#beats[this.#at].ms);
    };
    clearTimeout(this.#timer);
    this.#root.querySelector(".toggle").textContent = "Pause";
    this.#show(this.#at === last ? 0 : this.#at, 0);
    step();
  }

  pause() {
    clearTimeout(this.#timer);
    this.#timer = null;
    this.#root.querySelector(".toggle").textContent = "Play";
  }

  toStart() {
    this.#jump(0);
  }

  toEnd() {
    this.#jump(this.#beats.length - 1);
  }

  /** Go to the first move of a stop, or to the end if there is no such stop. */
  toStop(index) {
    const first = this.#beats.findIndex((beat) => beat.stop && beat.stop === this.#stops[index]);
    this.#jump(first < 0 ? this.#beats.length - 1 : first);
  }

  #jump(at) {
    this.pause();
    this.#show(at, 0);
  }

  #show(at, duration) {
    this.#at = at;
    const { played, stop, frame } = this.#beats[at];
    const games = this.#winners.length;
    this.#showScore(played);
    // Between stops, the table waits with the next one's cards, or keeps the last one's.
    const coming = stop ?? this.#stops.find(({ game }) => game > played);
    const shown = coming ?? this.#stops.at(-1);
    for (const { element } of this.#stops) element.hidden = element !== shown.element;
    shown?.table.show(frame ?? shown.frames.at(coming ? 0 : -1), frame ? duration : 0);
    this.#root.classList.toggle("racing", !stop && played < games);
    this.#root.querySelector(".now").textContent = stop
      ? `${stop.element.dataset.title}: game ${stop.game} of ${games}`
      : `${played} of ${games} games played`;
    this.#root.querySelector(".caption").textContent = frame?.sentence ?? "";
  }

  #showScore(played) {
    const race = this.#root.querySelector(".race");
    const winners = this.#winners.slice(0, played);
    [...race.children].forEach((lane, index) => {
      const wins = winners.filter((winner) => winner === index).length;
      lane.querySelector("b").textContent = wins.toLocaleString("en");
      lane.querySelector(".run").setAttribute("width", `${(100 * wins) / race.dataset.length}%`);
    });
  }
}

/** Every state in turn: the games that are over, any move on the table, and how long it lasts. */
function beatsOf(games, stops) {
  const stride = Math.ceil(games / MOST_RACE_BEATS);
  const ms = Math.min((stride * RACE_MS) / games, LONGEST_GAME_MS);
  const beats = [];
  for (let played = 0; played < games; played++) {
    if (played % stride === 0) beats.push({ played, ms });
    const stop = stops.find(({ game }) => game === played + 1);
    if (!stop) continue;
    beats.push(...stop.frames.map((frame) => ({ played, stop, frame, ms: STEP_MS })));
    Object.assign(beats.at(-1), { played: played + 1, ms: REST_MS });
  }
  return [...beats, { played: games, ms: REST_MS }];
}
