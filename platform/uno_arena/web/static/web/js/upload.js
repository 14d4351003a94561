// The upload form: a drop zone, an editor that indents, and a size check before any waiting.

const form = document.getElementById("upload");
const { name, file, code } = form.elements;
const zone = document.getElementById("drop");
const INDENT = "    ";

function showChoice() {
  const [chosen] = file.files;
  const tooLarge = chosen?.size > form.dataset.limitMib * 2 ** 20;
  zone.classList.toggle("chosen", Boolean(chosen));
  document.getElementById("editor").hidden = Boolean(chosen);
  document.getElementById("clear-file").hidden = !chosen;
  document.getElementById("too-large").hidden = !tooLarge;
  file.setCustomValidity(tooLarge ? document.getElementById("too-large").textContent : "");
  if (chosen) name.value ||= chosen.name.split(".")[0].slice(0, name.maxLength);
}

file.addEventListener("change", showChoice);

document.getElementById("clear-file").addEventListener("click", () => {
  file.value = "";
  showChoice();
  file.focus();
});

// The whole page takes the drop: a near miss would otherwise open the file and lose the form.
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", (event) => {
  const [dropped] = event.dataTransfer.files;
  if (!dropped) return;
  event.preventDefault();
  zone.classList.remove("over");
  const one = new DataTransfer();
  one.items.add(dropped);
  file.files = one.files;
  showChoice();
});

let escaped = false;

code.addEventListener("keydown", (event) => {
  // Escape, then Tab, leaves the editor, so that it never traps the keyboard.
  const leaving = escaped;
  escaped = event.key === "Escape";
  if (event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  if (event.key === "Tab" && !leaving) type(event, INDENT);
  if (event.key === "Enter") {
    const line = code.value.slice(0, code.selectionStart).split("\n").at(-1);
    type(event, `\n${line.match(/^\s*/)[0]}${line.trimEnd().endsWith(":") ? INDENT : ""}`);
  }
});

function type(event, text) {
  event.preventDefault();
  // Unlike its successors, execCommand keeps the undo history.
  document.execCommand("insertText", false, text);
}

showChoice();
