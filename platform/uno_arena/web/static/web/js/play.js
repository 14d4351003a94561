// Playing by hand. It knows no rules: it shows the steps that the server sends, then its offer.

import { CardTable } from "./table.js";

const STEP_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 400;
const SLIDE_MS = 320;
const POLL_MS = 80;
const SLOWEST_POLL_MS = 2000;

const byId = (id) => document.getElementById(id);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const root = byId("play");
const table = new CardTable(root);
const hand = root.querySelector(".near .hand");
let shown = null;

/** Ask for the table, or send a move. A repeat is harmless, since a move names its turn. */
async function fetchState(move) {
  const address = `${root.dataset.moves}?round=${shown?.round ?? 0}&step=${shown?.number ?? 0}`;
  const token = byId("leave").elements.csrfmiddlewaretoken.value;
  const sent = move && { method: "POST", body: new URLSearchParams({ ...move, csrfmiddlewaretoken: token }) };
  for (;;) {
    const answer = await fetch(address, sent).catch(() => null);
    const tooFast = answer?.status === 429;
    byId("offline").hidden = Boolean(answer?.ok) || tooFast;
    if (answer?.ok) return answer.json();
    // The page itself says why, as when a session has ended.
    if (answer?.status < 500 && !tooFast) location.reload();
    await sleep(SLOWEST_POLL_MS);
  }
}

function showStep(step, duration) {
  if (step.round !== shown?.round) byId("log").replaceChildren();
  shown = step;
  table.show(step, duration);
  byId("round-heading").textContent = `Round ${step.round + 1}`;
  byId("prompt").textContent = step.sentence;
  byId("log").append(Object.assign(document.createElement("li"), { textContent: step.sentence }));
  byId("log").scrollTop = byId("log").scrollHeight;
}

async function showSteps(steps) {
  if (!shown) return steps.forEach((step) => showStep(step, 0));
  for (const [index, step] of steps.entries()) {
    if (shown.type === "end") await choose([{ label: "Deal the next round" }]);
    else if (index) await sleep(STEP_MS);
    showStep(step, SLIDE_MS);
  }
}

function button({ label, move, color }, onClick) {
  const made = Object.assign(document.createElement("button"), { className: "button", onclick: onClick });
  if (color) made.append(Object.assign(document.createElement("i"), { className: `pip suit-${color}` }));
  made.append(label);
  made.dataset.move = move ?? "";
  return made;
}

/** Offer moves as cards and buttons, until one is chosen. A card with several asks which. */
function choose(moves) {
  const { promise, resolve } = Promise.withResolvers();
  const words = moves.filter((move) => !move.card);
  const offer = (some) => byId("choices").replaceChildren(...some.map((move) => button(move, () => resolve(move))));
  const slots = [...hand.children].filter((slot) => moves.some((move) => move.card === slot.dataset.holds));
  for (const slot of slots) {
    const plays = moves.filter((move) => move.card === slot.dataset.holds);
    Object.assign(slot, { role: "button", tabIndex: 0, ariaLabel: `Play ${slot.firstChild.title}` });
    slot.onclick = () => {
      if (plays.length === 1) return resolve(plays[0]);
      for (const other of slots) other.ariaPressed = other === slot;
      offer([...plays.map((play) => ({ ...play, label: withoutTheCard(play.label) })), ...words]);
      byId("choices").firstChild.focus();
    };
  }
  offer(words);
  controls()[0].focus({ preventScroll: true });
  return promise.finally(() => {
    for (const slot of slots) {
      Object.assign(slot, { role: null, ariaLabel: null, ariaPressed: null, onclick: null });
      slot.removeAttribute("tabindex");
    }
    offer([]);
  });
}

function withoutTheCard(label) {
  const rest = label.slice(label.indexOf(", ") + 2);
  return rest[0].toUpperCase() + rest.slice(1);
}

const controls = () => [...hand.querySelectorAll("[role=button]"), ...byId("choices").children];

async function takeTurn(state) {
  byId("prompt").textContent = state.refused || state.prompt;
  const { move, card } = await choose(state.moves);
  const calls = card && byId("uno").ariaPressed === "true";
  if (card) byId("uno").ariaPressed = false;
  return { move: calls ? `${move}!` : move, turn: state.turn };
}

async function play() {
  let [move, wait] = [undefined, POLL_MS];
  for (;;) {
    const state = await fetchState(move);
    await showSteps(state.steps);
    if (state.status === "over") return state;
    move = state.status === "your-turn" ? await takeTurn(state) : undefined;
    wait = move ? POLL_MS : Math.min(wait * 1.15, SLOWEST_POLL_MS);
    if (!move) await sleep(wait);
  }
}

byId("uno").addEventListener("click", () => {
  const late = root.querySelector('[data-move="uno"]');
  if (late) late.click();
  else byId("uno").ariaPressed = byId("uno").ariaPressed !== "true";
});

root.querySelector('[data-part="draw"]').addEventListener("click", () => root.querySelector('[data-move="draw"]')?.click());

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const [key, all] = [event.key.toLowerCase(), controls()];
  const step = { arrowleft: -1, arrowright: 1 }[key];
  if (step) all.at((all.indexOf(document.activeElement) + step) % all.length)?.focus();
  else if (key === "u") byId("uno").click();
  else if (key === "d") root.querySelector('[data-move="draw"]')?.click();
  else if ((key === "enter" || key === " ") && event.target.matches(".slot")) event.target.click();
  else return;
  event.preventDefault();
});

const { result, review } = await play();
byId("prompt").textContent = result;
byId("uno").hidden = byId("leave").hidden = true;
Object.assign(byId("ask-review"), { hidden: !review, action: review });
byId("over").hidden = false;
