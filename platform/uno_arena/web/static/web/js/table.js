// Draws one recorded position on the card table. It knows no rules: it compares the position with
// what is on the table, and slides each card from where it was to where it is.

const BACK = "back";
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

export class CardTable {
  #faces;
  #hands;
  #seats;
  #part;
  #discards;

  constructor(root) {
    this.#part = (name) => root.querySelector(`[data-part="${name}"]`);
    this.#faces = new Map(
      [...this.#part("faces").content.children].map((face) => [face.dataset.card, face]),
    );
    this.#seats = [...root.querySelectorAll("[data-seat]")];
    this.#seats.sort((a, b) => a.dataset.seat - b.dataset.seat);
    this.#hands = this.#seats.map((seat) => seat.querySelector(".hand"));
  }

  /** Show `position`, moving the cards over `duration` milliseconds. */
  show(position, duration) {
    const before = this.#places();
    const departures = [];
    const arrivals = [];
    this.#hands.forEach((hand, seat) => {
      const backs = position.backs[seat];
      const cards = position.hands[seat] ?? backs ?? Array(position.counts[seat]).fill(BACK);
      this.#fill(hand, cards, departures, arrivals);
    });
    this.#discard(position, departures, arrivals);
    this.#label(position);
    this.#device(position);
    if (duration && !REDUCED_MOTION.matches) this.#move(before, departures, arrivals, duration);
  }

  #places() {
    const slots = [...this.#hands, this.#part("top")].flatMap((zone) => [...zone.children]);
    return new Map(slots.map((slot) => [slot, slot.firstChild.getBoundingClientRect()]));
  }

  #slot(card) {
    const slot = document.createElement("span");
    slot.className = "slot";
    slot.dataset.holds = card;
    slot.append(this.#faces.get(card).cloneNode(true));
    return slot;
  }

  /** Make `zone` hold `cards`, keeping those already there and noting those that leave or come. */
  #fill(zone, cards, departures, arrivals) {
    const unmatched = [...zone.children];
    const slots = cards.map((card) => {
      const kept = take(unmatched, (slot) => slot.dataset.holds === card);
      if (kept) return kept;
      arrivals.push({ zone, slot: this.#slot(card) });
      return arrivals.at(-1).slot;
    });
    departures.push(...unmatched.map((slot) => ({ zone, slot })));
    zone.replaceChildren(...slots);
  }

  #discard(position, departures, arrivals) {
    const top = this.#part("top");
    // A card played on its twin is still another card.
    if (position.discards !== this.#discards) this.#fill(top, [], departures, arrivals);
    this.#discards = position.discards;
    this.#fill(top, [position.top], departures, arrivals);
    this.#lay("under", position.under);
    this.#lay("draw-back", position.draw_back);
  }

  #lay(part, card) {
    this.#part(part).replaceChildren(...(card ? [this.#slot(card)] : []));
  }

  /** Light the launcher or blaster when it fires, and show how full it is. */
  #device(position) {
    this.#part("device")?.classList.toggle("firing", position.fired > 0);
    const chambers = this.#part("chambers");
    if (!chambers) return;
    const { slots } = chambers.dataset;
    chambers.ariaLabel = `holds ${position.aside} of ${slots}`;
    chambers.textContent = "●".repeat(position.aside).padEnd(slots, "○");
  }

  #label(position) {
    this.#seats.forEach((element, seat) => {
      const acting = seat === position.seat;
      const count = position.counts[seat];
      element.classList.toggle("acting", acting);
      const out = position.out.includes(seat);
      const held = `${count} ${position.backs[seat] ? "back" : "card"}${count === 1 ? "" : "s"}`;
      element.classList.toggle("out", out);
      element.querySelector(".count").textContent = out ? "Knocked out" : held;
      element.querySelector(".score").textContent = position.scores[seat];
      const bar = element.querySelector(".towards");
      bar?.style.setProperty("--towards", Math.min(position.scores[seat] / bar.dataset.target, 1));
      element.querySelector(".callout").textContent = acting ? position.callout : "";
    });
    for (const chip of this.#part("color").children) chip.hidden = chip.dataset.color !== position.color;
    this.#part("ring").classList.toggle("reversed", position.direction < 0);
    this.#part("direction").textContent = position.direction < 0 ? "anticlockwise" : "clockwise";
    this.#part("draw-count").textContent = position.draw_pile;
    this.#part("draw").classList.toggle("spent", position.draw_pile === 0);
    this.#part("pending").textContent = position.pending ? `${position.pending} to draw` : "";
  }

  #move(before, departures, arrivals, duration) {
    const top = this.#part("top");
    const pile = this.#part("draw").getBoundingClientRect();
    const origins = new Map(before);
    for (const { zone, slot } of arrivals) {
      const source = takeSource(departures, zone, slot.dataset.holds, top);
      if (source) origins.set(slot, before.get(source.slot));
      else if (zone !== top) origins.set(slot, pile);
    }
    for (const slot of origins.keys()) {
      for (const running of slot.firstChild.getAnimations()) running.cancel();
    }
    for (const [slot, now] of this.#places()) {
      if (origins.has(slot)) slide(slot.firstChild, origins.get(slot), now, duration);
    }
  }
}

function take(items, test) {
  const index = items.findIndex(test);
  return index < 0 ? undefined : items.splice(index, 1)[0];
}

/** The card that left another zone and is most likely this one. A face-down card could be any. */
function takeSource(departures, zone, card, top) {
  const others = (test) => take(departures, (gone) => gone.zone !== zone && test(gone));
  return (
    others(({ slot }) => slot.dataset.holds === card) ??
    others(({ slot }) => slot.dataset.holds === BACK) ??
    others((gone) => card === BACK && gone.zone !== top)
  );
}

function slide(card, from, to, duration) {
  const [x, y] = [from.left - to.left, from.top - to.top];
  if (Math.hypot(x, y) < 1) return;
  const start = `translate(${x}px, ${y}px) scale(${from.width / to.width})`;
  card.animate({ transform: [start, "none"] }, { duration, easing: "cubic-bezier(.3, 0, .2, 1)" });
}
