// Joins the workspace's parts: the lessons, the editor, the console and the table.

import { Draft } from "./draft.js";
import { markError, startEditor } from "./editor.js";
import { replay } from "./replay.js";
import "./upload.js";

const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

const byId = (id) => document.getElementById(id);
const form = byId("upload");
const { name, file, code, opponent, csrfmiddlewaretoken } = form.elements;
const lessons = [...document.querySelectorAll("[name=lesson]")];
const noGame = byId("replay").cloneNode(true);
const editor = startEditor(code, JSON.parse(byId("editor").dataset.completions));
let lesson = lessons.findIndex((each) => each.open);
const draft = new Draft(editor, () => ({ name: name.value, lesson, csrfmiddlewaretoken: csrfmiddlewaretoken.value }));

// On a phone, the open reference would push the code far down the page.
byId("reference").open = matchMedia("(min-width: 48rem)").matches;

// The lessons

for (const [index, each] of lessons.entries()) {
  each.addEventListener("toggle", () => {
    if (!each.open || index === lesson) return;
    lesson = index;
    opponent.value = each.dataset.opponent;
    draft.save();
  });
}

/** Put a lesson's lines above the last `return score`, or at the cursor if there is none. */
function addLines(lines) {
  const rows = editor.session.getDocument().getAllLines();
  const row = rows.findLastIndex((text) => text.trim() === "return score");
  const start = row < 0 ? editor.getCursorPosition().row : row;
  const indent = rows[start].match(/^ */)[0];
  const added = lines.split("\n").map((text) => indent + text);
  if (!editor.getValue().includes(added.join("\n"))) editor.session.getDocument().insertFullLines(start, added);
  editor.find(added.join("\n").trim(), { wrap: true });
  byId("try").focus();
}

form.addEventListener("click", ({ target }) => {
  const { lines, nextLesson, starter } = target.dataset;
  if (lines) addLines(lines);
  if (starter && confirm("Replace your code with the first bot?")) editor.setValue(starter, -1);
  if (nextLesson === undefined) return;
  const next = lessons[lesson + 1];
  next.open = true;
  next.querySelector("summary").focus();
});

// Trying and uploading

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  byId("try").click();
});

// A file goes on to its version's page. The editor's text stays here, with its verdict below it.
form.addEventListener("submit", (event) => {
  if (file.files.length) return;
  event.preventDefault();
  draft.save();
  htmx.ajax("POST", form.action, { source: form, target: "#console" });
});

// The console and the table

let unmark;

function watch(link) {
  return replay.open(link.href, { playing: link.dataset.watch !== "paused" && !REDUCED_MOTION.matches });
}

byId("console").addEventListener("htmx:afterSwap", ({ target }) => {
  for (const { textContent } of target.querySelectorAll("[data-beaten]")) {
    document.querySelector(`[data-opponent="${textContent}"] .badge`).hidden = false;
  }
  if (!target.matches("#console, #trial")) return;
  const { line, over } = byId("trial").dataset;
  unmark?.();
  byId("console").scrollTop = 0;
  byId("console").scrollIntoView({ block: "nearest" });
  if (line && !file.files.length) unmark = markError(editor, Number(line));
  if (byId("watch-trial")) watch(byId("watch-trial"));
  else if (over !== undefined) replay.close(noGame.cloneNode(true));
});

byId("console").addEventListener("click", async (event) => {
  const link = event.target.closest("[data-watch]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  await watch(link);
  byId("play")?.focus();
});

document.addEventListener("reviewed", () => replay.refresh());
