// Puts Ace in place of a text area, with completion for a view's names and a mark for an error.

// Which kind of object a name before a dot holds, going by what authors usually call them.
const KINDS = [[/view$/, "view"], [/(card|top|drawn|^c)$/, "card"], [/(move|best|^m)$/, "move"], [/(event|^e)$/, "event"]];

export function startEditor(area, names) {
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
    textInputAriaLabel: area.labels[0].textContent,
    highlightActiveLine: false,
    showFoldWidgets: false,
    showPrintMargin: false,
    wrap: true,
    enableBasicAutocompletion: [completer(names)],
    enableLiveAutocompletion: true,
  });
  editor.renderer.setScrollMargin(6, 6);
  editor.on("change", () => (area.value = editor.getValue()));
  return editor;
}

function completer(names) {
  return {
    triggerCharacters: ["."],
    getCompletions(editor, session, { row, column }, typed, answer) {
      const before = session.getLine(row).slice(0, column - typed.length);
      const [, owner] = before.match(/^[^#]*?(\w+)\.$/) ?? [];
      const [, kind] = KINDS.find(([pattern]) => owner && pattern.test(owner)) ?? [];
      const known = names[kind] ?? {};
      // Once a name is whole, Enter must start a new line.
      if (Object.hasOwn(known, typed)) return answer(null, []);
      answer(null, Object.entries(known).map(([value, docText]) => ({ value, docText, score: docText ? 1 : 0 })));
    },
  };
}

/** Mark a line, from 1, until the code changes or the returned function is called. */
export function markError(editor, line) {
  const [{ session }, row] = [editor, line - 1];
  const marker = session.addMarker(new ace.Range(row, 0, row, 1), "faulty", "fullLine");
  session.addGutterDecoration(row, "faulty");
  editor.gotoLine(line, 0);
  const unmark = () => {
    session.removeMarker(marker);
    session.removeGutterDecoration(row, "faulty");
  };
  editor.once("change", unmark);
  return unmark;
}
