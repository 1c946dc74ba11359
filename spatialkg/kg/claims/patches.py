"""A user's corrections as patches, each of which applies wherever its few sentences stand.

A patch is those sentences alone, annotated twice: as the user found them, and as the user left them. It is
merged into a fresh annotation record by record, so all that the user did not touch follows the tagger.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from spatialkg.extract.annotation import Annotation, Document, Span
from spatialkg.extract.formats.codec import REFERENCES
from spatialkg.kg.claims.grafting import RECORD_LAYERS, Graft, Keyed, Shift, indexes

__all__ = ["Merge", "Patch", "Sentences", "merge", "patches_between", "squeezed"]

_ASSERTIONS = ("links", "denied_links", "rlinks", "locations", "order")
_INCIDENTAL = {"confidence", "signals", "attributes"}
"""A user who changes only these fields does not thereby vouch for a claim."""
_STOPS = ".!?。！？"


@dataclass(frozen=True, slots=True)
class Patch:
    """What a user changed in some sentences."""

    before: Annotation
    after: Annotation
    occurrences: tuple[int, ...]
    """For each sentence, how many with the same words came before it."""

    @property
    def quote(self) -> str:
        """Its sentences, on one line."""
        return " ".join(self.after.document.text.split())


class Merge(NamedTuple):
    """A fresh annotation with patches applied."""

    annotation: Annotation
    basis: Annotation
    """The fresh annotation, without the claims that the user has made their own."""
    placed: list[bool]
    """For each patch, whether all its sentences stand."""


class _Edit(NamedTuple):
    layer: str
    before: int | None
    after: int | None
    fields: frozenset[str] = frozenset()
    """Those that differ, if the record is on both sides."""


def squeezed(text: str) -> str:
    """A text without its white space, which editors change at will."""
    return "".join(text.split())


class Sentences:
    """Finds sentences in an annotated text, however they are wrapped."""

    def __init__(self, annotation: Annotation) -> None:
        self._text, self._sentences = annotation.document.text, annotation.sentences
        self._letters = squeezed(self._text)
        self._offsets: list[int] = []
        self._starts: set[int] = set()
        self._ends: set[int] = set()

    def occurrences(self, sentence: str) -> list[Span]:
        """Where the words stand as whole sentences, and not as a part of a longer one."""
        words, found = squeezed(sentence), []
        position = self._letters.find(words) if words else -1
        if position >= 0 and not self._offsets:
            self._offsets = _offsets(self._text, 0)
            self._starts = {each.end - len(each.text.lstrip()) for each in self._sentences}
            self._ends = {each.start + len(each.text.rstrip()) for each in self._sentences}
        while position >= 0:
            start, end = self._offsets[position], self._offsets[position + len(words) - 1] + 1
            opens = start in self._starts or position == 0 or self._letters[position - 1] in _STOPS
            if not self._sentences or (opens and (end in self._ends or words[-1] in _STOPS)):
                found.append(Span.of(self._text, start, end))
            position = self._letters.find(words, position + 1)
        return found

    def shift(self, patch: Patch) -> Shift | None:
        """From a patch's text to this one, if all its sentences are here."""
        pairs = []
        for sentence, rank in zip(patch.after.sentences, patch.occurrences, strict=True):
            if not (found := self.occurrences(sentence.text)):
                return None
            pairs.append((sentence, found[min(rank, len(found) - 1)]))
        return _shift(pairs, self._text)


def patches_between(before: Annotation, after: Annotation) -> list[Patch]:
    """The patches that turn one annotation of a text into another."""
    old, new, sentences = Keyed(before), Keyed(after), Sentences(before)
    quotes = {
        tuple(sorted({before.quote(span) for span in spans}))
        for edit in _edits(old, new)
        for spans in _grounds(edit, old, new)
    }
    patches = []
    for quoted in sorted(filter(None, quotes), key=lambda each: (len(each), each)):
        ranks = (sum(each.end <= own.start for each in sentences.occurrences(own.text)) for own in quoted)
        patch = Patch(_excerpt(old, quoted), _excerpt(new, quoted), tuple(ranks))
        if any(_edits(Keyed(patch.before), Keyed(patch.after))):
            patches.append(patch)
    return patches


def merge(fresh: Annotation, patches: Iterable[Patch]) -> Merge:
    """Apply, in order, the patches whose sentences stand in a text."""
    graft, sentences = Graft(fresh), Sentences(fresh)
    vouched: set[tuple[str, int | None]] = set()
    placed = []
    for patch in patches:
        shift = sentences.shift(patch)
        placed.append(shift is not None)
        if shift is None:
            continue
        old, new = Keyed(patch.before), Keyed(patch.after)
        for edit in _edits(old, new):
            position = _apply(edit, old, new, shift, graft)
            if edit.before is None or edit.fields - _INCIDENTAL:
                vouched.add((edit.layer, position))
    automatic: dict[str, Any] = {
        layer: tuple(each for n, each in enumerate(getattr(fresh, layer)) if (layer, n) not in vouched)
        for layer in _ASSERTIONS
    }
    return Merge(graft.annotation(), replace(fresh, **automatic), placed)


def _edits(old: Keyed, new: Keyed) -> Iterator[_Edit]:
    for layer in RECORD_LAYERS:
        left = {key: index for index, key in enumerate(old.keys[layer])}
        for index, key in enumerate(new.keys[layer]):
            if (earlier := left.pop(key, None)) is None:
                yield _Edit(layer, None, index)
                continue
            was, now = old.values(layer, earlier), new.values(layer, index)
            if changed := frozenset(name for name in now if now[name] != was[name]):
                yield _Edit(layer, earlier, index, changed)
        # An entity says nothing by itself, and other sentences may need it.
        yield from (_Edit(layer, index, None) for index in left.values() if layer != "entities")


def _grounds(edit: _Edit, old: Keyed, new: Keyed) -> Iterator[tuple[Span, ...]]:
    """The words on which an edit rests; and these again with those of each reference that it changes."""
    sides = [(side, index) for side, index in ((old, edit.before), (new, edit.after)) if index is not None]
    own = sides[-1][0].spans(edit.layer, sides[-1][1])
    yield own
    for field, target in REFERENCES.get(edit.layer, {}).items():
        if target != "entities" and (edit.before is None or field in edit.fields):
            for side, index in sides:
                for other in indexes(getattr(side.record(edit.layer, index), field)):
                    yield own + side.spans(target, other)


def _apply(edit: _Edit, old: Keyed, new: Keyed, shift: Shift, graft: Graft) -> int | None:
    """Returns the index of the record that the edit leaves, if any."""
    layer, before, after, changed = edit
    if after is None:
        if before is not None and (position := graft.find(old, shift, layer, before)) is not None:
            graft.delete(layer, position)
        return None
    names, references = new.values(layer, after).keys(), REFERENCES.get(layer, {}).keys()
    if before is None:
        chosen = {name for name in names if name not in references or new.values(layer, after)[name]}
    elif changed - references:
        # The values of a record go together, as a grounding's do. A period follows the document's date.
        chosen = set(changed) | (names - references - {"period"})
    else:
        chosen = set(changed)
    graft.overwrite(new, shift, layer, after, chosen)
    return graft.find(new, shift, layer, after)


def _excerpt(keyed: Keyed, quoted: Sequence[Span]) -> Annotation:
    """Some sentences as a text of their own, with the records that rest on them alone."""
    text = "\n".join(each.text for each in quoted)
    own: list[Span] = []
    for each in quoted:
        start = own[-1].end + 1 if own else 0
        own.append(Span.of(text, start, start + len(each.text)))
    graft = Graft(Annotation(Document("", text), tuple(own)))
    shift = _shift(list(zip(quoted, own, strict=True)), text)
    for layer, index in sorted(record for each in quoted for record in keyed.starting_in(each)):
        graft.take(keyed, shift, layer, index)
    return graft.annotation()


def _shift(pairs: Sequence[tuple[Span, Span]], text: str) -> Shift:
    """Takes spans within the first of each pair to the second, which has the same letters, in ``text``."""
    offsets = [_offsets(there.text, there.start) for _, there in pairs]

    def shift(span: Span) -> Span | None:
        for (here, _), places in zip(pairs, offsets, strict=True):
            if here.contains(span) and (length := len(squeezed(span.text))):
                first = len(squeezed(here.text[: span.start - here.start]))
                return Span.of(text, places[first], places[first + length - 1] + 1)
        return None

    return shift


def _offsets(text: str, start: int) -> list[int]:
    return [offset for offset, character in enumerate(text, start) if not character.isspace()]
