// Choosing a file in place of the editor's text: a drop zone, and a size check before any waiting.

const form = document.getElementById("upload");
const { name, file } = form.elements;
const zone = document.getElementById("drop");

function showChoice() {
  const [chosen] = file.files;
  const tooLarge = chosen?.size > form.dataset.limitMib * 2 ** 20;
  zone.classList.toggle("chosen", Boolean(chosen));
  document.getElementById("editor").hidden = Boolean(chosen);
  document.getElementById("chosen").hidden = !chosen;
  document.getElementById("chosen-name").textContent = chosen?.name ?? "";
  document.getElementById("too-large").hidden = !tooLarge;
  document.getElementById("try").disabled = tooLarge;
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

showChoice();
