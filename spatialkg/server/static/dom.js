// Building elements. Strings only ever become text nodes and attribute values, never markup.

const SVG = "http://www.w3.org/2000/svg";

function built(create, selector, parts) {
  const [name, ...classes] = selector.split(".");
  const element = create(name);
  if (classes.length) element.classList.add(...classes);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, parts);
}

/** An element: h("a.quiet", { href, onclick }, "text", child). The attributes may be left out. */
export function h(selector, ...parts) {
  return built((name) => document.createElement(name), selector, parts);
}

/** The same for SVG. */
export function svg(selector, ...parts) {
  return built((name) => document.createElementNS(SVG, name), selector, parts);
}

/** Replace an element's children. Arrays are flattened, and what is absent or false is left out. */
export function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) {
    if (child !== false && child != null && child !== "") fragment.append(child);
  }
  element.replaceChildren(fragment);
  return element;
}

export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** A form that calls `submit` in place of leaving the page. */
export function form(classes, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h(`form.${classes}`, { onsubmit }, children);
}

/** A control under its caption. */
export function field(caption, control) {
  return h("label.field", h("span", caption), control);
}

/** A list of [value, label] pairs. `onchange` gets the value itself, whatever its type. */
export function choice(options, current, onchange, attributes = {}) {
  const element = h(
    "select",
    { onchange: () => onchange(options[element.selectedIndex][0]), ...attributes },
    options.map(([value, label]) => h("option", { selected: value === current }, label)),
  );
  return element;
}

export function checkbox(caption, checked, onchange) {
  const input = h("input", { type: "checkbox", name: caption, checked, onchange: () => onchange(input.checked) });
  return h("label.check", input, caption);
}

/** A handler of keys with which Ctrl+Enter submits a field's form. */
export function submitting({ key, ctrlKey, metaKey, target }) {
  if (key === "Enter" && (ctrlKey || metaKey)) target.form.requestSubmit();
}

/** Scroll a pane, and nothing around it, until an element in it can be seen. */
export function reveal(element, pane) {
  if (!element) return;
  const [inner, outer] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 3;
}

/** What a pane shows when it has nothing to show. */
export function empty(title, hint) {
  return h("div.empty", h("strong", title), hint && h("p", hint));
}

/** "1 place", "1,200 places". */
export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** Previous and next for { offset, size, total }; nothing if one page holds all. */
export function pager({ offset, size, total }, turn) {
  if (total <= size && !offset) return null;
  const [first, last, all] = [offset + 1, Math.min(offset + size, total), total].map((n) => n.toLocaleString("en"));
  return h(
    "div.pager",
    button("Previous", () => turn(Math.max(0, offset - size)), { disabled: !offset }),
    h("span", size === 1 ? `${first} of ${all}` : `${first}–${last} of ${all}`),
    button("Next", () => turn(offset + size), { disabled: offset + size >= total }),
  );
}

/** A long array, shown a page at a time by `render(items)`. */
export function paged(items, size, render) {
  const element = h("div.paged");
  const turn = (offset) =>
    fill(element, render(items.slice(offset, offset + size)), pager({ offset, size, total: items.length }, turn));
  return turn(0);
}
