// What outlasts a reload: the address of a view, such as #/places?iri=..., and what has been typed in it.

export function address(view, values = {}) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value || value === 0));
  return query.size ? `#/${view}?${query}` : `#/${view}`;
}

export function currentAddress() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view, values: Object.fromEntries(new URLSearchParams(query)) };
}

/** Note in the address a change that the view has already made. */
export function amend(changes) {
  const { view, values } = currentAddress();
  history.replaceState(null, "", address(view, { ...values, ...changes }));
}

/** Name the page after what it shows, unless the user has gone on to another view. */
export function entitle(view, ...names) {
  if (currentAddress().view === view) document.title = [...names, "spatialkg"].filter(Boolean).join(" · ");
}

/** The text that this tab last kept under a name. */
export function recall(name) {
  return sessionStorage.getItem(name);
}

/** Keep a text until the tab is closed, if the browser has room for it. */
export function keep(name, text) {
  try {
    sessionStorage.setItem(name, text);
  } catch {
    sessionStorage.removeItem(name);
  }
}

/** A field that keeps what is typed in it. */
export function kept(name, control) {
  control.value = recall(name) ?? control.value;
  control.addEventListener("input", () => keep(name, control.value));
  return control;
}

/** Show a view, afresh if it is already shown. */
export function go(view, values) {
  const before = location.hash;
  location.hash = address(view, values);
  if (location.hash === before) dispatchEvent(new HashChangeEvent("hashchange"));
}
