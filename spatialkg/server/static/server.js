// Requests to the server, and the panes that wait for them.

import { fill, h, pager } from "./dom.js";

const latest = new WeakMap();

/** The response to a request. It throws the server's own words, and its `status`, if that refuses. */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    if (options?.signal?.aborted) throw new Error("Stopped.");
    throw new Error("The server does not answer. Is “spatialkg serve” still running?");
  });
  if (response.ok) return response;
  throw Object.assign(new Error((await response.text()).trim() || response.statusText), { status: response.status });
}

/** Call a method of the workbench. */
export async function api(name, values = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await request(`/api/${name}`, { method: "POST", headers, body: JSON.stringify(values) })).json();
}

export function failure(error) {
  return h("p.error", { role: "alert" }, error.message);
}

/** Fill an element with `render(answer)`, or with the error, unless a later call for it has taken over. */
export async function load(element, asked, render) {
  latest.set(element, asked);
  element.setAttribute("aria-busy", "true");
  const show = async () => {
    const answer = await asked;
    if (latest.get(element) === asked) fill(element, render(answer));
  };
  await show().catch((error) => latest.get(element) === asked && fill(element, failure(error)));
  if (latest.get(element) === asked) element.removeAttribute("aria-busy");
}

/** A pane of the pages that `ask(offset)` gives, each drawn by `render(items)`, or else of `nothing`. */
export function pages(ask, render, nothing) {
  const element = h("div.scroll");
  const turn = (offset) => {
    element.scrollTop = 0;
    load(element, ask(offset), (page) => (page.total ? [render(page.items), pager(page, turn)] : nothing));
  };
  turn(0);
  return element;
}

/** Hand the user a file. */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
