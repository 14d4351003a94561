// What every page shares: local times, confirmations, copy buttons and polling.

const DATE = new Intl.DateTimeFormat(undefined, {
  year: "numeric", month: "short", day: "numeric",
  hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});
const RELATIVE = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];

function relative(date) {
  const seconds = (date - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? [];
  return unit ? RELATIVE.format(Math.trunc(seconds / size), unit) : "just now";
}

function showLocalTimes() {
  for (const time of document.querySelectorAll("time[datetime]")) {
    const date = new Date(time.dateTime);
    time.title = DATE.format(date);
    time.textContent = "relative" in time.dataset ? relative(date) : time.title;
  }
}

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const label = (button.dataset.label ??= button.textContent);
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = label), 1500);
  } catch {
    // Browsers keep the clipboard from pages served over plain HTTP.
    prompt("Copy this:", button.dataset.copy);
  }
});

const isPoll = (element) => element.getAttribute("hx-trigger")?.startsWith("every");
const lastAnswers = new Map();

document.addEventListener("htmx:beforeRequest", (event) => {
  if (document.hidden && isPoll(event.detail.elt)) event.preventDefault();
});

// Swapping in the same content would only cost the reader their selection.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.shouldSwap) return;
  const unchanged = lastAnswers.get(detail.target.id) === detail.serverResponse;
  if (unchanged && isPoll(detail.requestConfig.elt)) detail.shouldSwap = false;
  lastAnswers.set(detail.target.id, detail.serverResponse);
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) document.getElementById("offline").hidden = true;
});

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => (document.getElementById("offline").hidden = false));
}

document.addEventListener("htmx:afterSwap", showLocalTimes);
setInterval(showLocalTimes, 60_000);
showLocalTimes();

function showCountdowns() {
  for (const badge of document.querySelectorAll("[data-countdown]")) {
    const left = Math.floor((new Date(badge.dataset.countdown) - Date.now()) / 1000);
    const parts = [[left / 86400, "d"], [(left / 3600) % 24, "h"], [(left / 60) % 60, "min"], [left % 60, "s"]];
    const first = parts.findIndex(([amount]) => amount >= 1);
    const words = parts.slice(first, first + 2).map(([amount, unit]) => `${Math.floor(amount)} ${unit}`);
    badge.textContent = left > 0 ? `${words.join(" ")} left` : "time is up";
  }
}

setInterval(showCountdowns, 1000);
showCountdowns();
