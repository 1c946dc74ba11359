// Files that are dropped on the page, or picked: they are sent to the server and built, with their progress.

import { button, counted, fill, form, h } from "./dom.js";
import { api, failure, request } from "./server.js";

const POLL_MS = 400;

/** Listen for files. `onbuilt()` is called when the store has changed. Gives { button, progress } for the frame. */
export function dropping(onbuilt) {
  const progress = h("div.progress", { role: "status" });
  const close = () => button("Close", () => fill(progress));
  const bar = (share, words) => fill(progress, h("progress", { value: share }), h("span", words));
  let queue = Promise.resolve();

  /** One build at a time. */
  function add(files, column = "") {
    queue = queue.then(() => build(files, column)).catch((error) => fill(progress, failure(error), close()));
  }

  async function build(files, column) {
    const [names, refused] = [[], []];
    for (const [index, file] of files.entries()) {
      bar(index / files.length, `Sending ${file.name}`);
      await upload(file).then(
        (name) => names.push(name),
        (error) => refused.push(`${file.name}: ${error.message}`),
      );
    }
    const state = names.length ? await followed(await api("build", { names, text_column: column })) : { errors: [] };
    const errors = [...refused, ...state.errors];
    const name = h("input", { required: true, placeholder: "Column of the text", "aria-label": "Column of the text" });
    const tables = files.filter((file) =>
      errors.some((error) => error.includes(file.name) && error.includes("--text-column")),
    );
    const retry = tables.length > 0 && form("fields", () => add(tables, name.value), name, h("button", "Try again"));
    fill(
      progress,
      h("span", state.account),
      close(),
      errors.length > 0 && failure({ message: errors.join("\n") }),
      retry,
    );
    if (names.length) onbuilt();
  }

  async function followed(state) {
    while (state.running) {
      bar(state.share, `${state.stage}: ${counted(state.documents, "document")}`);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      state = await api("progress");
    }
    return state;
  }

  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => carriesFiles(event) && event.preventDefault());
  addEventListener("drop", async (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    const found = items.map((item) =>
      item.webkitGetAsEntry()?.isDirectory ? filesIn(item.webkitGetAsEntry()) : item.getAsFile(),
    );
    add((await Promise.all(found)).flat());
  });
  // A build goes on when the page is reloaded.
  queue = api("progress")
    .then(async (state) => state?.running && fill(progress, (await followed(state)).account, close()) && onbuilt())
    .catch((error) => fill(progress, failure(error), close()));

  const onchange = () => {
    add([...picker.files]);
    picker.value = "";
  };
  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange });
  return {
    button: [button("Add files", () => picker.click(), { title: "Or drop them on the page" }), picker],
    progress,
  };
}

async function upload(file) {
  const options = { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body: file };
  return (await request(`/api/upload?${new URLSearchParams({ name: file.name })}`, options)).json();
}

/** The files under a dropped folder, but for hidden ones. */
async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await next(); batch.length; batch = await next()) {
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
  return files;
}
