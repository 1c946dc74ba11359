"""Reading each corpus into examples."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import conllu

from spatialkg.extract.analysis import Range
from spatialkg.extract.annotation import Anchor, Certainty, Span
from spatialkg.extract.model.decoding import lemma_rule
from spatialkg.extract.model.segmentation import MAX_WORDS, split_sentences, split_words
from spatialkg.extract.syntax import Argument, Predicate
from training.model.examples import Example, one_hot

CODES = dict(zip("YyUnN", Certainty, strict=True))
_BASE_PHRASE_END = re.compile(
    r"of|in|on|at|to|for|with|from|by|which|that|where|whose|near|and|or|[,(;:—]|--"
)


def records(path: Path) -> Iterator[dict[str, Any]]:
    """The objects of a JSON Lines file."""
    with path.open(encoding="utf-8") as file:
        yield from map(json.loads, file)


def gold_predicates(frames: Iterable[dict[str, Any]]) -> tuple[Predicate, ...]:
    """The predicates in the ``frames`` of a sentence of the role corpora."""
    return tuple(
        Predicate(
            frame["predicate"],
            tuple(Argument(one["role"], one["start"], one["end"]) for one in frame["args"]),
        )
        for frame in frames
    )


def word_range(words: Sequence[Span], start: int, end: int) -> Range | None:
    """The indexes of the words that a stretch of characters touches."""
    found = [index for index, word in enumerate(words) if word.start < end and start < word.end]
    return (found[0], found[-1] + 1) if found else None


def treebank(path: Path, corpus: str) -> Iterator[Example]:
    """UD trees and tags; from GUM also the kind of entity that each word heads."""
    with path.open(encoding="utf-8") as file:
        for sentence in conllu.parse_incr(file):
            tokens = [token for token in sentence if isinstance(token["id"], int)]
            example = Example(corpus, [token["form"] for token in tokens])
            example.heads = [(token["head"] or token["id"]) - 1 for token in tokens]
            example.tags = {tag: [token[tag] for token in tokens] for tag in ("upos", "xpos", "deprel")}
            example.tags["lemma"] = [lemma_rule(token["form"], token["lemma"]) for token in tokens]
            if corpus == "gum":
                kinds = _entity_kinds(tokens, example.heads)
                example.tags["kind"] = list(kinds)
                example.soft["site"] = [one_hot(kind == "place", 2) for kind in kinds]
            yield example


def _entity_kinds(tokens: Sequence[Any], heads: Sequence[int]) -> list[str]:
    kinds = ["none"] * len(tokens)
    opened: dict[str, list[tuple[int, str]]] = {}
    for index, token in enumerate(tokens):
        brackets = (token["misc"] or {}).get("Entity") or ""
        for entity, kind, at_once, closed in re.findall(r"\((\d+)-(\w+)[^()]*(\))?|(\d+)\)", brackets):
            if entity:
                opened.setdefault(entity, []).append((index, kind))
            if (at_once or closed) and opened.get(entity or closed):
                start, kind = opened[entity or closed].pop()
                tops = (
                    word
                    for word in range(start, index + 1)
                    if heads[word] == word or not start <= heads[word] <= index
                )
                head = next(tops)
                if kinds[head] == "none":
                    kinds[head] = kind
    return kinds


def propbank(path: Path, corpus: str) -> Iterator[Example]:
    """Role spans. Only EWT marks every predicate, so only it teaches which words are predicates."""
    for record in records(path):
        example = Example(corpus, record["words"], frames=[])
        for frame in record["frames"]:
            tags = ["O"] * len(example.words)
            for argument in frame["args"]:
                start, end = argument["start"], argument["end"]
                tags[start:end] = ["B-" + argument["role"]] + ["I-" + argument["role"]] * (end - start - 1)
            example.frames.append((frame["predicate"], tags))
        if corpus == "ewt":
            predicates = {predicate for predicate, _ in example.frames}
            example.tags["predicate"] = [
                "yes" if index in predicates else "no" for index in range(len(example.words))
            ]
        yield example


def _sentences_with_places(path: Path) -> Iterator[tuple[list[str], list[Range]]]:
    for record in records(path):
        spans = [(place["start"], place["end"]) for place in record["places"]]
        for words in split_sentences(record["text"], unbroken=spans):
            inside = (span for span in spans if span[0] < words[-1].end and words[0].start < span[1])
            yield (
                [word.text for word in words],
                [found for span in inside if (found := word_range(words, *span))],
            )


def toponyms(path: Path, corpus: str) -> Iterator[Example]:
    """Place names. Re-DocRED leaves places inside other names unmarked, so those words stay unknown."""
    for words, ranges in _sentences_with_places(path):
        tags = [None if corpus == "redocred" and word[0].isupper() else 0 for word in words]
        for start, end in ranges:
            start += words[start].lower() == "the" and end - start > 1 and corpus == "redocred"
            tags[start:end] = [1] + [2] * (end - start - 1)
        yield Example(corpus, words, soft={"name": [one_hot(tag, 3) for tag in tags]})


def litbank(path: Path) -> Iterator[Example]:
    """Heads of place phrases: the last word before any complement."""
    for words, ranges in _sentences_with_places(path):
        heads = {
            next((index for index in range(start + 2, end) if _BASE_PHRASE_END.fullmatch(words[index])), end)
            - 1
            for start, end in ranges
        }
        # UD heads a name by its first word or its last, so the words of a name teach nothing here.
        named = {index for start, end in ranges for index in range(start, end) if words[index].istitle()}
        sites = [one_hot(None if index in named else index in heads, 2) for index in range(len(words))]
        yield Example("litbank", words, soft={"site": sites})


def unlabelled(texts: Iterator[str], corpus: str) -> Iterator[Example]:
    """Sentences for the teacher to label."""
    for text in texts:
        for words in split_sentences(text):
            yield Example(corpus, [word.text for word in words])


def located(corpus: str, text: str, items: Sequence[tuple[Sequence[Range], Sequence[str]]]) -> Example:
    """An example from (entity, place, event) offsets in one sentence, each with three labels."""
    words = split_words(text)[:MAX_WORDS]
    example = Example(corpus, [word.text for word in words])
    for spans, labels in items:
        ranges = tuple(word_range(words, *span) for span in spans)
        if all(ranges):
            example.pairs.append((ranges, [one_hot(list(Certainty).index(label), 5) for label in labels]))
    return example


def anchored(path: Path) -> Iterator[Example]:
    """Location labels on PropBank sentences."""
    for record in records(path):
        items = [
            (
                [(item[part]["start"], item[part]["end"]) for part in ("entity", "place", "event")],
                [item[anchor] for anchor in Anchor],
            )
            for item in record["locations"]
        ]
        yield located("anchored", record["text"], items)


def written(path: Path) -> Iterator[Example]:
    """Model-written sentences, each followed by tab-separated ``entity|place|event|codes`` items."""
    for line in path.read_text(encoding="utf-8").splitlines():
        text, *fields = line.split("\t")
        items = []
        for *phrases, codes in (field.split("|") for field in fields):
            spans = [re.search(rf"(?<!\w){re.escape(phrase)}(?=n't|\W|$)", text) for phrase in phrases]
            if all(spans):
                items.append(([span.span() for span in spans], [CODES[code] for code in codes]))
        yield located("written", text, items)


def source_texts(data: Path) -> dict[tuple[str, str], str]:
    """The training texts to which `read_labels` refers, by corpus and id."""
    texts = {
        (path.name.partition(".")[0], record["id"]): record.get("text") or " ".join(record["words"])
        for folder in ("toponyms", "links", "places", "roles")
        for path in (data / folder).glob("*.train.jsonl")
        for record in records(path)
    }
    with (data / "syntax/gum.train.conllu").open(encoding="utf-8") as file:
        return texts | {
            ("gum", one.metadata["sent_id"]): one.metadata["text"] for one in conllu.parse_incr(file)
        }


def read_labels(path: Path, texts: dict[tuple[str, str], str]) -> Iterator[Example]:
    """Model-labelled corpus sentences: corpus, id, the sentence's offsets, then ``x y event codes`` items.

    The offsets of an item, written ``start-end``, count from the start of its sentence.
    """
    for line in path.read_text(encoding="utf-8").splitlines():
        corpus, identifier, extent, *fields = line.split("\t")
        start, end = _offsets(extent)
        items = [
            (list(map(_offsets, spans)), [CODES[code] for code in codes])
            for *spans, codes in map(str.split, fields)
        ]
        yield located("read", texts[corpus, identifier][start:end], items)


def _offsets(extent: str) -> Range:
    start, end = extent.split("-")
    return int(start), int(end)


def motion_verbs(data: Path) -> set[tuple[str, str]]:
    """The (lemma, role) pairs that give the goals, sources and positions of the anchored corpus."""
    lemmas = {record["id"]: record["lemmas"] for record in records(data / "roles/ewt.train.jsonl")}
    return {
        (lemmas[record["id"]][item["words"]["y_predicate"]].lower(), item["words"]["y_role"])
        for record in records(data / "locations/anchored.train.jsonl")
        for item in record["locations"]
        if item["kind"] == "motion" and record["id"] in lemmas
    }
