// Adding, changing and removing an annotation's records, which refer to each other by index.
// Each function gives a new annotation and leaves the old, which is all that undoing needs.

/** A record stands without these references. It goes when any other single one does. */
const DISPENSABLE = new Set(["antecedent", "speaker"]);

let references = [];

/** Take the server's table: for each layer, the fields that hold indexes, and the layer that each points into. */
export function useReferences(table) {
  references = Object.entries(table).flatMap(([from, fields]) =>
    Object.entries(fields).map(([field, to]) => ({ from, field, to })),
  );
}

/** The annotation with a layer's records in `order`, a list of old indexes. What needs a lost record goes too. */
function rearranged(annotation, layer, order) {
  const moved = new Map(order.map((old, index) => [old, index]));
  let result = { ...annotation, [layer]: order.map((old) => annotation[layer][old]) };
  const follow = (value) =>
    Array.isArray(value) ? value.flatMap((each) => moved.get(each) ?? []) : (moved.get(value) ?? null);
  for (const { from, field } of references.filter(({ to }) => to === layer)) {
    const isLost = ({ [field]: value }) => Number.isInteger(value) && !moved.has(value);
    if (!DISPENSABLE.has(field)) result = without(result, from, isLost);
    result = { ...result, [from]: result[from].map((record) => ({ ...record, [field]: follow(record[field]) })) };
  }
  return result;
}

/** The annotation without those records of a layer that pass `test(record, index)`. */
export function without(annotation, layer, test) {
  const kept = [...annotation[layer].keys()].filter((index) => !test(annotation[layer][index], index));
  return kept.length === annotation[layer].length ? annotation : rearranged(annotation, layer, kept);
}

/** The annotation in which all that referred to the record `from` of a layer refers to `to`. */
export function redirected(annotation, layer, from, to) {
  const swap = (index) => (index === from ? to : index);
  const follow = (value) => (Array.isArray(value) ? [...new Set(value.map(swap))] : swap(value));
  const result = { ...annotation };
  for (const { from: name, field } of references.filter((each) => each.to === layer)) {
    result[name] = result[name].map((record) => ({ ...record, [field]: follow(record[field]) }));
  }
  return result;
}

/** The indexes of a layer that some record refers to. */
export function referredTo(annotation, layer) {
  const pointing = references.filter(({ to }) => to === layer);
  return new Set(pointing.flatMap(({ from, field }) => annotation[from].flatMap((record) => record[field] ?? [])));
}

export function changed(annotation, { layer, index }, fields) {
  return { ...annotation, [layer]: annotation[layer].with(index, { ...annotation[layer][index], ...fields }) };
}

/** The annotation with a layer in the text's order, and the choice of the record that was at `index`. */
export function sorted(annotation, layer, index) {
  const records = annotation[layer];
  const order = [...records.keys()];
  if ("start" in records[index]) order.sort((a, b) => records[a].start - records[b].start);
  return [rearranged(annotation, layer, order), { layer, index: order.indexOf(index) }];
}

/** The new annotation, and the choice of the new record. */
export function added(annotation, layer, record) {
  return sorted({ ...annotation, [layer]: [...annotation[layer], record] }, layer, annotation[layer].length);
}
