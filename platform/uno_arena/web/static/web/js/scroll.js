// A wide bracket is replaced whenever a duel ends. Keep the reader where they had scrolled to.

let offsets = [];

document.addEventListener("htmx:beforeSwap", () => {
  offsets = [...document.querySelectorAll("[data-keep-scroll]")].map((box) => [box.id, box.scrollLeft]);
});

document.addEventListener("htmx:afterSwap", () => {
  for (const [id, left] of offsets) document.getElementById(id)?.scrollTo({ left });
});
