// Saves the editor's text to the account. Each save names the revision that it builds on, so the
// server can tell when another tab has saved since, and the author then chooses which to keep.

const PAUSE_MS = 600;
const RETRY_MS = 5000;

const byId = (id) => document.getElementById(id);

export class Draft {
  #editor;
  #fields;
  #place = byId("editor").dataset;
  #revision = this.#place.revision;
  #saved;
  #other;
  #timer;
  #lastSave = Promise.resolve();

  /** `fields` gives what is sent beside the code. */
  constructor(editor, fields) {
    this.#editor = editor;
    this.#fields = fields;
    this.#saved = editor.getValue();
    editor.on("change", () => this.#saveIn(PAUSE_MS, "Saving…"));
    editor.on("blur", () => this.#isUnsaved() && this.save());
    addEventListener("beforeunload", (event) => this.#isUnsaved() && event.preventDefault());
    byId("take-other").addEventListener("click", () => this.#settle(this.#other.code));
    byId("keep-own").addEventListener("click", () => this.#settle(editor.getValue()));
    this.#adoptBrowsersDraft();
  }

  /** Saves go one at a time, or this tab would be in conflict with itself. */
  save() {
    clearTimeout(this.#timer);
    this.#lastSave = this.#lastSave.then(() => this.#send());
  }

  #isUnsaved() {
    return this.#editor.getValue() !== this.#saved;
  }

  #saveIn(ms, status) {
    byId("saved").textContent = this.#other ? "Not saved" : status;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), ms);
  }

  async #send() {
    const code = this.#editor.getValue();
    // A version that is only being read doesn't replace the draft.
    if (this.#other || (byId("opened") && code === this.#saved)) return;
    const body = new URLSearchParams({ ...this.#fields(), code, revision: this.#revision });
    const answer = await fetch(this.#place.draft, { method: "POST", body }).then((sent) => sent.json()).catch(() => null);
    if (!answer) return this.#saveIn(RETRY_MS, "Not saved yet. Trying again…");
    this.#other = answer.other;
    byId("conflict").hidden = !answer.other;
    if (!answer.revision) return (byId("saved").textContent = `Not saved. ${answer.refused ?? ""}`);
    [this.#revision, this.#saved] = [answer.revision, code];
    if (!this.#isUnsaved()) byId("saved").textContent = "Draft saved";
    // From now on, loading the page again must open the draft.
    byId("opened")?.remove();
    history.replaceState(null, "", location.pathname);
  }

  /** Whichever is chosen, Undo brings back what this tab had. */
  #settle(code) {
    [this.#revision, this.#other] = [this.#other.revision, undefined];
    if (code !== this.#editor.getValue()) this.#editor.setValue(code, -1);
    this.#editor.focus();
    this.save();
  }

  /** Released versions of the site kept a draft in the browser. */
  #adoptBrowsersDraft() {
    try {
      const code = this.#place.browserDraft && localStorage.getItem(this.#place.browserDraft);
      if (code) this.#editor.setValue(code, -1);
    } catch {
      // A browser that refuses storage has no draft.
    }
  }
}
