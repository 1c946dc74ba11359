// Paste a text and see it marked and mapped.

import { go } from "../address.js";
import { button, empty, field, form, h } from "../dom.js";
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
  const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && entry.requestSubmit();
  const text = h("textarea", { required: true, dir: "auto", rows: 12, placeholder: "Paste a text here", onkeydown });
  const date = h("input", { name: "date", placeholder: "2021-05-07" });
  const reading = new Reading();
  const result = h("div.detail", invitation());

  function invitation() {
    const hint = "Paste a text to see its places, their relations and who was where. Nothing is stored.";
    return [empty("Where is it, and who was there?", hint), button("Try an example", example, { class: "example" })];
  }

  function example() {
    [text.value, date.value] = [EXAMPLE.text, EXAMPLE.date];
    tag();
  }

  function tag() {
    const values = { text: text.value, date: date.value.trim() };
    load(result, api("tag", values), (sheet) => {
      reading.open(sheet);
      return [keeping(values), reading.element];
    });
  }

  const entry = form(
    "sidebar.paste",
    tag,
    field("Text", text),
    field("Its date, for “Monday” (optional)", date),
    h("button.primary", { title: "Ctrl+Enter" }, "Tag"),
  );
  return { element: h("div.split", entry, result), show: () => text.value || text.focus() };
}

function keeping(values) {
  const name = h("input", { required: true, placeholder: "Name", "aria-label": "Name in the store" });
  const status = h("span.status");
  const add = () => load(status, api("add", { ...values, id: name.value }), (added) => go("documents", added));
  return form("bar", add, h("h2", "Pasted text"), status, name, h("button", "Add to store"));
}
