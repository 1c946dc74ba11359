// Paste a text and see it marked and mapped.

import { go, keep, kept, recall } from "../address.js";
import { button, empty, field, form, h, submitting } from "../dom.js";
import { Reading } from "../reading/reading.js";
import { api, load } from "../server.js";

const EXAMPLE = {
  date: "2021-05-07",
  text:
    "Floods closed a bridge 12 miles east of Kisumu on Monday. Amina Otieno flew from Nairobi to Kisumu that day, " +
    "and visited a shelter in Ahero on Tuesday. She drove to Kampala on Thursday.\n\n" +
    "Uganda borders Kenya, and both countries have sent boats to Lake Victoria. " +
    "Engineers inspected a dam near Jinja, Uganda.",
};

export function pasteView() {
  const attributes = { required: true, dir: "auto", rows: 12, placeholder: "Paste a text here", onkeydown: submitting };
  const text = kept("pasted text", h("textarea", attributes));
  const date = kept("pasted date", h("input", { name: "date", placeholder: "2021-05-07" }));
  const typed = () => ({ text: text.value, date: date.value.trim() });
  const stale = h(
    "p.hint",
    { hidden: true },
    "The text has changed since it was tagged. “Add to store” stores it as it is now.",
  );
  const reading = new Reading();
  const result = h("div.detail", invitation());

  function invitation() {
    const hint =
      "Paste a text to see its places, their relations and who was where. Nothing is stored. To build files, drop them on this page.";
    return [empty("Where is it, and who was there?", hint), button("Try an example", example, { class: "example" })];
  }

  function example() {
    [text.value, date.value] = [EXAMPLE.text, EXAMPLE.date];
    for (const each of [text, date]) each.dispatchEvent(new Event("input"));
    tag();
  }

  function tag() {
    const values = typed();
    keep("pasted is tagged", "yes");
    load(result, api("tag", values), (sheet) => {
      reading.open(sheet);
      stale.hidden = JSON.stringify(values) === JSON.stringify(typed());
      return [keeping(typed), stale, reading.element];
    });
  }

  const entry = form(
    "sidebar.paste",
    tag,
    field("Text", text),
    field("Its date, for “Monday” (optional)", date),
    h("button.primary", { title: "Ctrl+Enter" }, "Tag"),
  );
  entry.addEventListener("input", () => (stale.hidden = false));
  if (text.value && recall("pasted is tagged")) tag();
  return { element: h("div.split", entry, result), show: () => text.value || text.focus() };
}

/** The form that stores what `typed()` gives when it is sent. */
function keeping(typed) {
  const name = h("input", { required: true, placeholder: "Name", "aria-label": "Name in the store" });
  const status = h("span.status");
  const store = h("button", "Add to store");
  const add = async () => {
    store.disabled = true;
    await load(status, api("add", { ...typed(), id: name.value }), (added) => go("documents", added));
    store.disabled = false;
  };
  return form("bar", add, h("h2", "Pasted text"), status, name, store);
}
