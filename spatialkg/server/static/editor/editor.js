// The annotation editor: its history, its toolbar, and saving. It works on a Reading.

import { button, fill, h } from "../dom.js";
import { api, load } from "../server.js";
import { added, removed, respanned, UNGROUNDED } from "./edits.js";
import { formOf } from "./forms.js";

export class Editor {
  /** The gazetteer's candidates for each name that has been looked up. */
  candidates = new Map();
  #history;
  #step = 0;
  #saving = false;
  #typing = false;
  #typedIn = null;
  #stored;
  #ondone;
  #selected = null;
  #status = h("span.status", { role: "status" });
  #words = h("input", { placeholder: "Select words, or type them", "aria-label": "Words to mark" });
  #undo = button("Undo", () => this.#travel(-1), { title: "Ctrl+Z" });
  #redo = button("Redo", () => this.#travel(1), { title: "Ctrl+Shift+Z" });
  #save = button("Save", () => this.#store(), { class: "primary", title: "Ctrl+S" });

  controls = [this.#status, button("Discard", () => this.#discard()), this.#save];
  toolbar = h(
    "div.bar.tools",
    this.#words,
    button("Add place", () => this.#addPlace(), { title: "P" }),
    button("Add signal", () => this.#addSignal(), { title: "S" }),
    button("Add link", () => this.#addLink("links"), { title: "L" }),
    button("Add direction or distance", () => this.#addLink("rlinks"), { title: "R" }),
    h("span.gap"),
    this.#undo,
    this.#redo,
  );

  /** `ondone(document, message)` gets the stored document when the editing ends. */
  constructor(reading, stored, ondone) {
    [this.reading, this.#stored, this.#ondone] = [reading, stored, ondone];
    this.entries = { ...stored.entries };
    this.#history = [[stored.annotation, reading.choice]];
    this.#words.addEventListener("input", () => (this.#selected = null));
    const inspect = (reading.inspect = () => (this.vocabulary && !this.#typing ? formOf(this) : undefined));
    const onselect = () => {
      if (reading.inspect !== inspect) return document.removeEventListener("selectionchange", onselect);
      const span = reading.text.selection();
      if (span) [this.#selected, this.#words.value] = [span, span.text];
    };
    document.addEventListener("selectionchange", onselect);
    this.#show(reading.choice);
    load(this.#status, api("vocabulary"), (vocabulary) => {
      this.vocabulary = vocabulary;
      reading.choose(reading.choice);
    });
  }

  get annotation() {
    return this.#history[this.#step][0];
  }

  get dirty() {
    return this.#step > 0;
  }

  /** Take a step to another annotation. */
  apply(annotation, choice = this.reading.choice) {
    if (this.#saving) return this.#show(this.reading.choice);
    this.#typedIn = null;
    this.#history[this.#step][1] = this.reading.choice;
    this.#history.splice(++this.#step, Infinity, [annotation, choice]);
    this.#show(choice);
  }

  /** The same while the user types in a field of the form: the form stays, and all the typing is one step. */
  type(field, annotation) {
    if (this.#saving) return;
    if (field === this.#typedIn) this.#step -= 1;
    this.#typing = true;
    this.apply(annotation);
    [this.#typing, this.#typedIn] = [false, field];
  }

  remove() {
    if (this.reading.choice) this.apply(removed(this.annotation, this.reading.choice), null);
  }

  /** Move the chosen place or signal to the words to mark. */
  respan() {
    const span = this.#span();
    if (span) this.apply(...respanned(this.annotation, this.reading.choice, span));
  }

  /** Act on a key, if it is one of the editor's. */
  press(event) {
    const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
    const commands = { s: () => this.#store(), z: !typing && (() => this.#travel(event.shiftKey ? 1 : -1)) };
    const letters = {
      p: () => this.#addPlace(),
      s: () => this.#addSignal(),
      l: () => this.#addLink("links"),
      r: () => this.#addLink("rlinks"),
      delete: () => this.remove(),
      escape: () => this.reading.choose(null),
    };
    const action = (event.ctrlKey || event.metaKey ? commands : !typing && letters)[event.key?.toLowerCase()];
    if (!action || event.altKey) return;
    event.preventDefault();
    action();
  }

  #show(choice) {
    const focused = document.activeElement?.closest(".inspector [name]")?.name;
    this.reading.update({ annotation: this.annotation, entries: this.entries }, choice);
    if (focused && !this.#typing) this.reading.element.querySelector(`.inspector [name="${CSS.escape(focused)}"]`)?.focus();
    this.#undo.disabled = this.#save.disabled = !this.dirty;
    this.#redo.disabled = this.#step === this.#history.length - 1;
    fill(this.#status, this.dirty && "Unsaved edits");
  }

  #travel(steps) {
    if (this.#saving || !this.#history[this.#step + steps]) return;
    this.#step += steps;
    this.#show(this.#history[this.#step][1]);
  }

  #refuse(cause) {
    fill(this.#status, h("span.error", { role: "alert" }, cause));
    return null;
  }

  /** The selected words; or, of typed ones, the next occurrence that is not marked yet. */
  #span() {
    const { characters, part, choice } = this.reading;
    const words = this.#words.value.trim();
    if (!words) return this.#refuse("Select words in the text first, or type them.");
    const own = choice && this.annotation[choice.layer][choice.index];
    const marks = [...this.annotation.places, ...this.annotation.signals].filter((each) => each !== own);
    const taken = (span) => marks.some(({ start, end }) => start < span.end && span.start < end);
    const same = (span) => span.start === own?.start && span.end === own.end;
    let span = this.#selected ?? characters.find(words, part.start);
    while (span && !this.#selected && (taken(span) || same(span))) span = characters.find(words, span.end);
    if (!span) return this.#refuse("The text does not have these words unmarked.");
    if (taken(span) || same(span)) return this.#refuse("These words are already marked, and marks cannot overlap.");
    [this.#selected, this.#words.value] = [null, ""];
    getSelection().removeAllRanges();
    return span;
  }

  #addPlace() {
    this.reading.choose(null);
    const span = this.#span();
    if (!span) return;
    const form = /^\p{Ll}/u.test(span.text) ? "NOM" : "NAM";
    this.apply(...added(this.annotation, "places", { ...span, ...UNGROUNDED, form, confidence: 1 }));
  }

  #addSignal() {
    this.reading.choose(null);
    const span = this.#span();
    if (span) this.apply(...added(this.annotation, "signals", { ...span, type: null }));
  }

  /** A link from the chosen place to its neighbour in the text, for the form to adjust. */
  #addLink(layer) {
    const { layer: chosen, index } = this.reading.choice ?? {};
    const { places } = this.annotation;
    if (places.length < 2) return this.#refuse("A link needs two places.");
    if (chosen !== "places") return this.#refuse("Choose the place to link first.");
    const other = index + 1 < places.length ? index + 1 : index - 1;
    const fields = layer === "links" ? { source: index, target: other, type: "IN" } : { source: other, target: index };
    this.apply(...added(this.annotation, layer, { ...fields, signals: [], confidence: 1 }));
    this.reading.element.querySelector(".inspector select")?.focus();
  }

  async #store() {
    if (!this.dirty || this.#saving) return;
    const { iri, revision } = this.#stored;
    this.#saving = true;
    fill(this.#status, "Saving…");
    await this.#finish(api("save", { iri, revision, annotation: this.annotation }), "Saved. The graph is up to date.");
    this.#saving = false;
  }

  #discard() {
    if (!this.dirty || confirm("Lose the unsaved edits?")) this.#finish(api("document", { iri: this.#stored.iri }));
  }

  #finish(asked, message) {
    return load(this.#status, asked, (stored) => this.#status.isConnected && this.#ondone(stored, message));
  }
}
