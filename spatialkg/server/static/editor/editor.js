// The annotation editor: its history, its toolbar, and saving. It works on a Reading.

import { button, fill, h } from "../dom.js";
import { api, download, load } from "../server.js";
import { removed, respanned, UNGROUNDED } from "./edits.js";
import { formOf } from "./forms.js";
import { added, useReferences } from "./records.js";
import { withEntity, withEvent, withLocation } from "./whereabouts.js";

const [CHANGED, GONE] = [409, 410];

export class Editor {
  /** The gazetteer's candidates for each name that has been looked up. */
  candidates = new Map();
  /** Whether a change to a place is one to all its mentions. */
  everywhere = true;
  /** The annotation that the store last had from this editor, or gave it. */
  #saved;
  #awaited = null;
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
    button("Add event", () => this.#addMark("events", withEvent), { title: "E" }),
    button("Add person or thing", () => this.#addMark("entities", withEntity), { title: "N" }),
    button("Add whereabouts", () => this.#addLocation(), { title: "W" }),
    h("span.gap"),
    this.#undo,
    this.#redo,
  );

  /** `ondone(document, message)` gets the stored document, if there still is one, when the editing ends. */
  constructor(reading, stored, vocabulary, ondone) {
    useReferences(vocabulary.references);
    this.vocabulary = vocabulary;
    [this.reading, this.#stored, this.#ondone] = [reading, stored, ondone];
    this.entries = { ...stored.entries };
    this.times = [...stored.times];
    this.#saved = stored.annotation;
    this.#history = [[stored.annotation, reading.choice]];
    this.#words.addEventListener("input", () => (this.#selected = null));
    const inspect = (reading.inspect = () => (this.#typing ? undefined : formOf(this)));
    const onselect = () => {
      if (reading.inspect !== inspect) return document.removeEventListener("selectionchange", onselect);
      const span = reading.text.selection();
      if (span) [this.#selected, this.#words.value] = [span, span.text];
    };
    document.addEventListener("selectionchange", onselect);
    this.#show(reading.choice);
  }

  get annotation() {
    return this.#history[this.#step][0];
  }

  get dirty() {
    return this.annotation !== this.#saved;
  }

  /** Take a step to another annotation. */
  apply(annotation, choice = this.reading.choice) {
    this.#typedIn = null;
    this.#history[this.#step][1] = this.reading.choice;
    this.#history.splice(++this.#step, Infinity, [annotation, choice]);
    this.#show(choice);
  }

  /** The same while the user types in a field of the form: the form stays, and all the typing is one step. */
  type(field, annotation) {
    if (field === this.#typedIn) this.#step -= 1;
    this.#typing = true;
    this.apply(annotation);
    [this.#typing, this.#typedIn] = [false, field];
  }

  remove() {
    if (this.reading.choice) this.apply(removed(this.annotation, this.reading.choice, this.everywhere), null);
  }

  /** Move the chosen mark to the words to mark. */
  respan() {
    const span = this.#span(
      this.reading.choice.layer,
      this.annotation[this.reading.choice.layer][this.reading.choice.index],
    );
    if (span) this.apply(...respanned(this.annotation, this.reading.choice, span));
  }

  /** Note a request whose answer makes an edit, so that a save waits for it. */
  awaiting(asked) {
    this.#save.disabled = false;
    return (this.#awaited = asked);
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
      e: () => this.#addMark("events", withEvent),
      n: () => this.#addMark("entities", withEntity),
      w: () => this.#addLocation(),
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
    this.reading.update({ annotation: this.annotation, entries: this.entries, times: this.times }, choice);
    if (focused && !this.#typing)
      this.reading.element.querySelector(`.inspector [name="${CSS.escape(focused)}"]`)?.focus();
    this.#undo.disabled = !this.#step;
    this.#save.disabled = !this.dirty;
    this.#redo.disabled = this.#step === this.#history.length - 1;
    fill(this.#status, this.#saving ? "Saving…" : this.dirty && "Unsaved edits");
  }

  #travel(steps) {
    if (!this.#history[this.#step + steps]) return;
    this.#typedIn = null;
    this.#step += steps;
    this.#show(this.#history[this.#step][1]);
  }

  /** Say why something cannot be done, and what can. */
  refuse(cause, ...remedies) {
    fill(this.#status, h("span.error", { role: "alert" }, cause), remedies);
    return null;
  }

  /** For a mark of a layer, other than `own`: the selected words; or the next whole, unmarked ones like the typed. */
  #span(layer, own) {
    const { characters, part } = this.reading;
    const words = this.#words.value.trim();
    if (!words) return this.refuse("Select words in the text first, or type them.");
    const { places, signals, events, entities } = this.annotation;
    const rivals = { events, entities: entities.flatMap(({ mentions }) => mentions) }[layer] ?? [...places, ...signals];
    const met = (span) => rivals.filter((mark) => mark.start < span.end && span.start < mark.end);
    const isFree = (span) => characters.isWhole(span) && met(span).every((mark) => mark === own && !isSame(mark, span));
    const span = this.#selected ?? [...characters.findAll(words, part.start)].find(isFree);
    if (!span) return this.refuse("The text does not have these words unmarked.");
    const nests = (mark) => layer === "places" && characters.isWhole(span) && (holds(mark, span) || holds(span, mark));
    if (met(span).some((mark) => isSame(mark, span) || (mark !== own && !nests(mark)))) {
      return this.refuse("These words are already marked. One place may lie within another, but marks cannot cross.");
    }
    [this.#selected, this.#words.value] = [null, ""];
    getSelection().removeAllRanges();
    return span;
  }

  /** Mark the words with `add(annotation, span)`, which gives the new annotation and its choice. */
  #addMark(layer, add) {
    const span = this.#span(layer);
    if (span) this.apply(...add(this.annotation, span));
  }

  #addPlace() {
    this.#addMark("places", (annotation, span) => {
      const form = /^\p{Ll}/u.test(span.text) ? "NOM" : "NAM";
      return added(annotation, "places", { ...span, ...UNGROUNDED, form, confidence: 1 });
    });
  }

  #addSignal() {
    this.#addMark("signals", (annotation, span) => added(annotation, "signals", { ...span, type: null }));
  }

  #addLocation() {
    const { layer, index } = this.reading.choice ?? {};
    const { places, entities, locations } = this.annotation;
    const event = layer === "events" ? index : layer === "locations" ? locations[index].event_index : null;
    if (event == null) return this.refuse("Choose the event first, or add it.");
    if (!places.length || !entities.length) return this.refuse("Add the place, and the person or thing, first.");
    this.apply(...withLocation(this.annotation, event));
  }

  /** A link from the chosen place to its neighbour in the text, for the form to adjust. */
  #addLink(layer) {
    const { layer: chosen, index } = this.reading.choice ?? {};
    const { places } = this.annotation;
    if (places.length < 2) return this.refuse("A link needs two places.");
    if (chosen !== "places") return this.refuse("Choose the place to link first.");
    const other = index + 1 < places.length ? index + 1 : index - 1;
    const fields = layer === "links" ? { source: index, target: other, type: "IN" } : { source: other, target: index };
    this.apply(...added(this.annotation, layer, { ...fields, signals: [], confidence: 1 }));
    this.reading.element.querySelector(".inspector select")?.focus();
  }

  /** Save; or, `merging`, put the edits into whatever the store now has. Editing goes on meanwhile. */
  async #store(merging = false) {
    if (document.activeElement?.name === "period") document.activeElement.blur();
    const [awaited] = await Promise.allSettled([this.#awaited]);
    this.#awaited = null;
    if (awaited.status === "rejected" || !this.dirty || this.#saving) return;
    const [{ iri, revision }, sent] = [this.#stored, this.annotation];
    [this.#saving, this.#typedIn] = [true, null];
    fill(this.#status, "Saving…");
    try {
      const now = await (merging
        ? api("merge", { iri, before: this.#saved, after: sent })
        : api("save", { iri, revision, annotation: sent }));
      this.#saved = sent;
      // After a merge the store holds edits that this page lacks, so the next save must be a merge too.
      if (!merging) this.#stored = now;
      this.#save.disabled = !this.dirty;
      if (this.dirty) fill(this.#status, "Saved, but for the edits that you made meanwhile.");
      else if (this.#status.isConnected) this.#ondone(now, "Saved. The graph is up to date.");
    } catch (error) {
      const remedy = { [CHANGED]: "Add my edits to it", [GONE]: "Store it again" }[error.status];
      const rescue = button("Download my edits", () => download("edits.jsonl", `${JSON.stringify(this.annotation)}\n`));
      this.refuse(error.message, remedy && button(remedy, () => this.#store(true)), rescue);
    }
    this.#saving = false;
  }

  #discard() {
    if (this.dirty && !confirm("Lose the unsaved edits?")) return;
    const stored = api("document", { iri: this.#stored.iri }).catch(() => null);
    load(this.#status, stored, (now) => this.#status.isConnected && this.#ondone(now));
  }
}

function holds(outer, inner) {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function isSame(one, other) {
  return holds(one, other) && holds(other, one);
}
