// The address of a view and what it shows, such as #/places?iri=..., which Back and bookmarks follow.

export function address(view, values = {}) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value || value === 0));
  return query.size ? `#/${view}?${query}` : `#/${view}`;
}

export function currentAddress() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view, values: Object.fromEntries(new URLSearchParams(query)) };
}

/** Show a view, afresh if it is already shown. */
export function go(view, values) {
  const before = location.hash;
  location.hash = address(view, values);
  if (location.hash === before) dispatchEvent(new HashChangeEvent("hashchange"));
}
