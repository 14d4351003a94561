// Puts Ace in place of a text area, keeps its text as a draft, and marks the line of a trial's error.

const byId = (id) => document.getElementById(id);

/** A draft is a convenience, so a browser that refuses to store one is no error. */
function stored(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

export function startEditor(form, area) {
  // Else it would add style elements, which the page's policy forbids.
  ace.config.set("useStrictCSP", true);
  const box = document.createElement("div");
  area.after(box);
  area.hidden = true;
  const editor = ace.edit(box, {
    value: area.value,
    mode: "ace/mode/python",
    theme: { cssClass: "ace-arena" },
    enableKeyboardAccessibility: true,
    textInputAriaLabel: "Your bot's code",
    highlightActiveLine: false,
    showFoldWidgets: false,
    showPrintMargin: false,
    wrap: true,
  });
  area.labels[0].addEventListener("click", () => editor.focus());
  editor.on("change", () => (area.value = editor.getValue()));
  keepDraft(editor, form, area.defaultValue);
  markErrors(editor, form);
}

function keepDraft(editor, form, startingText) {
  const key = form.dataset.draft;
  const draft = stored((storage) => storage.getItem(key));
  if (draft && draft !== startingText && !("sent" in form.dataset)) {
    editor.session.setValue(draft);
    byId("restored").hidden = false;
  }
  editor.on("change", () => stored((storage) => storage.setItem(key, editor.getValue())));
  byId("drop-draft").addEventListener("click", () => {
    editor.setValue(startingText, -1);
    byId("restored").hidden = true;
  });
}

function markErrors(editor, form) {
  const { session } = editor;
  let unmark = () => {};
  editor.on("change", () => unmark());
  document.addEventListener("htmx:afterSwap", () => {
    unmark();
    const row = byId("trial").dataset.line - 1;
    byId("trial").scrollIntoView({ block: "nearest" });
    if (!(row >= 0) || form.elements.file.files.length) return;
    const marker = session.addMarker(new ace.Range(row, 0, row, 1), "faulty", "fullLine");
    session.addGutterDecoration(row, "faulty");
    editor.gotoLine(row + 1, 0);
    unmark = () => {
      session.removeMarker(marker);
      session.removeGutterDecoration(row, "faulty");
    };
  });
}
