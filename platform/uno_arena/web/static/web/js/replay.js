// The replay's controls. The server sends one round at a time, with its positions and its log.
// A replay with `data-embedded` is part of another page, and leaves that page's address and keys alone.

import { CardTable } from "./table.js";

const STEP_MS = 1100;
const SLIDE_MS = 420;
const ROUND_END_STEPS = 3;

const byId = (id) => document.getElementById(id);
const isEmbedded = () => "embedded" in byId("replay").dataset;

class Replay {
  #table;
  #positions;
  #lines;
  #step = 0;
  #speed = 1;
  #playing = false;
  #loading = false;
  #ahead = Boolean(byId("ahead")?.checked);
  #timer;
  #addressTimer;
  #lastLoad = Promise.resolve();

  /** Take over the round that is now in the page. */
  mount() {
    this.#positions = JSON.parse(byId("positions").textContent);
    this.#lines = [...byId("log").children];
    this.#table = new CardTable(byId("replay"));
    byId("speed").value = this.#speed;
    if (byId("ahead")) byId("ahead").checked = this.#ahead;
    byId("replay").classList.add("mounted");
    byId("replay").classList.toggle("unspoilt", !this.#ahead);
    this.#show(Number(byId("replay").dataset.step) - 1, 0);
    this.#setPlaying(this.#playing);
  }

  toggle() {
    const over = this.#step === this.#last && !byId("next-round").href;
    this.#setPlaying(!this.#playing);
    if (over && this.#playing) this.#loadWith({ round: 1, step: 1 });
  }

  /** Open another game, from wherever its address says. */
  open(url, { playing }) {
    this.#playing = playing;
    return this.#load(url);
  }

  /** Put something else in the game's place. */
  async close(placeholder) {
    await this.#lastLoad;
    this.#setPlaying(false);
    byId("replay").replaceWith(placeholder);
  }

  /** Fetch this position again, as when its review has come. */
  async refresh() {
    await this.#lastLoad;
    if (byId("log")) this.#load(this.#address().href);
  }

  /** Go to a step. One past either end of the round leads into the next or the previous round. */
  go(step) {
    this.#setPlaying(false);
    this.#advance(step);
  }

  move(steps) {
    this.go(this.#step + steps);
  }

  toEnd() {
    this.go(this.#last);
  }

  /** Open another round or view of this game. */
  follow(link) {
    if (!link.hasAttribute("href")) return;
    const { pathname, searchParams } = new URL(link.getAttribute("href"), location);
    if (searchParams.has("step") || searchParams.has("decision")) this.#setPlaying(false);
    this.#load(`${pathname}?${searchParams}`);
  }

  watchFrom(seat) {
    // A seat sees the same events in the same order, so the step stays.
    this.#loadWith({ seat });
  }

  showAhead(ahead) {
    this.#ahead = ahead;
    byId("replay").classList.toggle("unspoilt", !ahead);
    this.#show(this.#step, 0);
  }

  setSpeed(speed) {
    this.#speed = speed;
    this.#setPlaying(this.#playing);
  }

  get #last() {
    return this.#positions.length - 1;
  }

  #advance(step) {
    if (this.#loading) return;
    if (step < 0) this.#load(byId("previous-round").dataset.end);
    else if (step > this.#last) this.#load(byId("next-round").href);
    else this.#show(step, Math.abs(step - this.#step) === 1 ? SLIDE_MS / Math.max(1, this.#speed) : 0);
  }

  #loadWith(changes) {
    const url = this.#address();
    for (const [name, value] of Object.entries(changes)) url.searchParams.set(name, value);
    this.#load(url.href);
  }

  /** Each load waits for the one before, so the round that was asked for last is the one shown. */
  #load(url) {
    if (!url) return this.#setPlaying(false);
    return (this.#lastLoad = this.#lastLoad.then(() => this.#swap(url)));
  }

  async #swap(url) {
    const shown = byId("replay");
    clearTimeout(this.#timer);
    this.#loading = true;
    await htmx.ajax("GET", url, { target: "#replay", swap: "outerHTML" }).catch(() => {});
    this.#loading = false;
    // After a failure the old round is still there, and the page has said why.
    if (byId("replay") === shown) this.#setPlaying(false);
    else this.mount();
  }

  #setPlaying(playing) {
    this.#playing = playing;
    clearTimeout(this.#timer);
    if (!byId("play")) return;
    byId("play").setAttribute("aria-label", playing ? "Pause" : "Play");
    byId("play").classList.toggle("playing", playing);
    // A screen reader can't keep up with play, so it hears only the steps taken by hand.
    byId("caption").setAttribute("aria-live", playing ? "off" : "polite");
    if (!playing || this.#loading) return;
    const wait = (this.#step === this.#last ? ROUND_END_STEPS : 1) * STEP_MS;
    this.#timer = setTimeout(() => {
      this.#advance(this.#step + 1);
      this.#setPlaying(this.#playing);
    }, wait / this.#speed);
  }

  #show(step, duration) {
    this.#step = step;
    this.#table.show(this.#positions[step], duration);
    const line = this.#lines[step];
    const sentence = line.querySelector("a").textContent.trim();
    this.#lines.forEach((other, index) => {
      other.classList.toggle("to-come", index > step);
      other.ariaCurrent = index === step ? "step" : null;
    });
    this.#markWhatIsToCome();
    if (byId("cursor")) showChances(line.dataset);
    const log = byId("log");
    log.scrollTop = line.offsetTop - Math.max(0, log.clientHeight - line.offsetHeight) / 2;
    byId("caption").textContent = sentence;
    byId("scrubber").value = step + 1;
    byId("scrubber").ariaValueText = `Step ${step + 1}: ${sentence}`;
    byId("step").textContent = step + 1;
    if (isEmbedded()) return;
    byId("copy-link").dataset.copy = this.#address();
    // Browsers refuse address changes that come many times a second.
    clearTimeout(this.#addressTimer);
    this.#addressTimer = setTimeout(() => history.replaceState(null, "", this.#address()), 100);
  }

  /** `data-after` gives the round, and the step unless it is the last, that an element tells of. */
  #markWhatIsToCome() {
    const [now, over] = [Number(byId("replay").dataset.round), this.#step === this.#last];
    byId("replay").classList.toggle("round-over", over);
    for (const element of document.querySelectorAll("[data-after]")) {
      const [round, step] = element.dataset.after.split(" ").map(Number);
      const reached = round < now || (round === now && (over || step <= this.#step + 1));
      element.classList.toggle("to-come", !reached);
    }
  }

  #address() {
    const address = new URL(this.#lines[this.#step].querySelector("a").href);
    if (this.#ahead) address.searchParams.set("ahead", 1);
    return address;
  }
}

function showChances({ x, chances }) {
  for (const end of ["x1", "x2"]) byId("cursor").setAttribute(end, `${x}%`);
  byId("unseen").setAttribute("x", `${x}%`);
  chances.split(" ").forEach((chance, seat) => {
    document.querySelector(`[data-chance="${seat}"]`).textContent = `${Math.round(100 * chance)}%`;
  });
}

export const replay = new Replay();

const BUTTONS = {
  play: () => replay.toggle(),
  back: () => replay.move(-1),
  forward: () => replay.move(1),
};

const KEYS = {
  " ": BUTTONS.play,
  ArrowLeft: BUTTONS.back,
  ArrowRight: BUTTONS.forward,
  Home: () => replay.go(0),
  End: () => replay.toEnd(),
  "[": () => replay.follow(byId("previous-round")),
  "]": () => replay.follow(byId("next-round")),
};

document.addEventListener("click", (event) => {
  BUTTONS[event.target.closest("button")?.id]?.();
  const link = event.target.closest("a[data-step], a[data-jump]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.dataset.step) replay.go(link.dataset.step - 1);
  else replay.follow(link);
});

document.addEventListener("input", ({ target }) => {
  if (target.id === "scrubber") replay.go(target.value - 1);
  if (target.id === "speed") replay.setSpeed(Number(target.value));
  if (target.id === "ahead") replay.showAhead(target.checked);
  if (target.id === "view") replay.watchFrom(target.value);
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (isEmbedded() && !(byId("log") && byId("replay").contains(target))) return;
  const taken = target.matches("select") || (key === " " && target.matches("button, summary, [type=checkbox]"));
  if (taken || event.ctrlKey || event.metaKey || event.altKey || !(key in KEYS)) return;
  event.preventDefault();
  KEYS[key]();
});

if (!isEmbedded()) replay.mount();
