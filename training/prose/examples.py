"""Gather the prose heads' examples, with the frozen encoder's vectors, into one file."""

import argparse
import pickle
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np
from tqdm import tqdm

from spatialkg.extract.analysis import Range
from spatialkg.extract.annotation import Certainty, Span
from spatialkg.extract.labels import PLACE_ROLES, EventStance, LinkStance, Role, Tie
from spatialkg.extract.model.encoding import location_foci
from spatialkg.extract.model.language_model import LanguageModel
from spatialkg.extract.model.segmentation import MAX_WORDS, split_words
from spatialkg.extract.places.name_spans import name_ranges
from spatialkg.extract.syntax import Sentence
from spatialkg.gazetteer import Gazetteer
from training.model import corpora
from training.model.examples import HELD_OUT
from training.model.prepare import hold_out
from training.prose.generated import GENERATED, Generator
from training.prose.labels import Labelled, read_labels
from training.prose.texts import LABELS, records

_SYMMETRIC = (Tie.EC, Tie.PO, Tie.DC, Tie.EQ)
_MEASURING = ("whereabouts/documents.dev", "whereabouts/lives.dev", "claims/prose")
_GRAM = 9
_GENERATED = 30_000


@dataclass
class Example:
    """A sentence as the encoder left it. Labels are by the index of a word."""

    corpus: str
    held_out: bool
    words: list[str]
    inputs: dict[str, np.ndarray]
    exhaustive: bool = False
    """Whether all its events and links are labelled."""
    events: dict[int, tuple[EventStance, bool, dict[int, Role]]] = field(default_factory=dict)
    links: dict[int, dict[int, tuple[Tie, LinkStance]]] = field(default_factory=dict)
    locations: list[tuple[Sequence[Range], list[int]]] = field(default_factory=list)
    placed: list[tuple[int, bool, list[int]]] = field(default_factory=list)
    """A verb; whether it has a named place; and the words of which one is that place, or none is."""
    twin: "Example | None" = None
    """The same sentence with other place names."""


class Reader:
    """Encodes sentences, and carries their labels over from offsets to words."""

    def __init__(self, folder: Path) -> None:
        self._model, self._gazetteer, self._chance = LanguageModel(folder), Gazetteer(), random.Random(0)
        self._names: defaultdict[object, list[list[str]]] = defaultdict(list)

    def _encode(self, corpus: str, held_out: bool, words: list[str]) -> tuple[Example, Sentence, list[Range]]:
        encoding = self._model.encode([Span(at, at + 1, word) for at, word in enumerate(words)])
        analysis = encoding.analysis
        inputs = {
            name: one.astype(np.float16 if one.ndim == 2 else np.int16)
            for name, one in encoding.branch.items()
        }
        return Example(corpus, held_out, words, inputs), Sentence(analysis.words), name_ranges(analysis)

    def labelled(self, sentence: Labelled) -> Example:
        """An exhaustive example. Its twin teaches that a link is what a sentence says, true or not."""
        spans = split_words(sentence.text, sentence.start, sentence.end)[:MAX_WORDS]
        words = [word.text for word in spans]
        index = {
            offset: number for number, word in enumerate(spans) for offset in range(word.start, word.end)
        }
        example, parsed, names = self._encode(sentence.corpus, sentence.held_out, words)
        _label(example, parsed, sentence, index)
        swapped, moved = self._swap(words, names)
        says_something = (sentence.events or sentence.links) and sentence.corpus != GENERATED
        if swapped != words and says_something and not sentence.held_out:
            example.twin, parsed, _ = self._encode(sentence.corpus, False, swapped)
            _label(example.twin, parsed, sentence, {offset: moved[word] for offset, word in index.items()})
        return example

    def _swap(self, words: list[str], names: list[Range]) -> tuple[list[str], list[int]]:
        """``words`` with each listed name replaced by one of its kind, and where each word went."""
        swapped: list[str] = []
        moved: list[int] = []
        for first, end in [*names, (len(words), len(words))]:
            between = words[len(moved) : first]
            moved += range(len(swapped), len(swapped) + len(between))
            swapped += between
            name = words[first:end]
            matches = self._gazetteer.lookup(" ".join(name)) if name else ()
            if matches and not self._gazetteer.is_demonym(" ".join(name)):
                alike = self._names[matches[0].entry.kind, name[-1].isupper()]
                alike.append(name)
                name = self._chance.choice(alike)
            swapped += name
            moved += [len(swapped) - 1] * (end - first)
        return swapped, moved

    def placed(self, record: dict, held_out: bool) -> Example:
        """An example from a sentence in which people marked the named places of some verbs."""
        spans = split_words(record["text"])[:MAX_WORDS]
        example, parsed, _ = self._encode("placed", held_out, [word.text for word in spans])
        proper = [word.index for word in parsed.words if word.upos == "PROPN"]
        for event in record["events"]:
            verb = corpora.word_range(spans, event["start"], event["end"])
            places = (corpora.word_range(spans, one["start"], one["end"]) for one in event["places"])
            marked = [word for place in places if place for word in range(*place)]
            if verb and (marked or proper):
                example.placed.append((verb[0], bool(marked), marked or proper))
        return example

    def located(self, words: list[str], pairs: list, held_out: bool) -> Example:
        """An example of which only some triples are labelled."""
        example, *_ = self._encode("located", held_out, words)
        example.locations = [(spans, np.argmax(rows, -1).tolist()) for spans, rows in pairs]
        return example


def _label(example: Example, parsed: Sentence, sentence: Labelled, index: dict[int, int]) -> None:
    example.exhaustive = True
    holders = defaultdict(list)
    for link in sentence.links:
        figure, ground = index[link.figure], index[link.ground]
        if figure != ground:
            example.links.setdefault(figure, {})[ground] = link.tie, link.stance
        if link.tie in _SYMMETRIC and figure != ground:
            example.links.setdefault(ground, {}).setdefault(figure, (link.tie, link.stance))
        if link.tie is Tie.IN and link.stance is LinkStance.ASSERTED:
            holders[figure].append(ground)
    for event in sentence.events:
        word = index[event.word]
        roles = example.events[word][2] if word in example.events else {}
        roles |= {index[offset]: role for offset, role in event.roles.items()}
        places = [place for place, role in roles.items() if role in PLACE_ROLES]
        inner = list(places)
        for place in inner:
            inner += [outer for outer in holders[place] if outer not in roles]
            roles |= {outer: roles.get(outer, Role.WITHIN) for outer in holders[place]}
        example.events[word] = event.stance, event.follows, roles
        letters = {(index[who], index[where]): codes for (who, where), codes in event.locations.items()}
        for entity in dict.fromkeys(who for who, _ in letters):
            for place in places:
                codes = letters.get((entity, place), "UUU")
                labels = [list(Certainty).index(corpora.CODES[code]) for code in codes]
                example.locations.append((location_foci(parsed, entity, place, word), labels))


def _grams(text: str) -> set[str]:
    words = re.findall(r"\w+", text.lower())
    return {" ".join(words[first : first + _GRAM]) for first in range(len(words) - _GRAM + 1)}


def triples(data: Path) -> Iterator:
    """The sentences with single labelled triples, less any that stand in a text kept for measuring."""
    texts = (one.get("text") or one["true"] for name in _MEASURING for one in records(data / f"{name}.jsonl"))
    measuring = set().union(*map(_grams, texts))
    read = corpora.read_labels(LABELS.parent / "read_locations.tsv", corpora.source_texts(data))
    for example in (
        *hold_out(corpora.anchored(data / "locations/anchored.train.jsonl"), one_in=12),
        *hold_out(read, one_in=20),
        *corpora.written(LABELS.parent / "written_locations.tsv"),
    ):
        if example.pairs and measuring.isdisjoint(_grams(" ".join(example.words))):
            yield example


def partial_examples(data: Path, reader: Reader) -> Iterator[Example]:
    """The examples of which only some events, or some locations, are labelled."""
    for split in ("train", "dev"):
        for record in records(data / f"whereabouts/events.{split}.jsonl"):
            yield reader.placed(record, split == "dev")
    for one in triples(data):
        yield reader.located(one.words, one.pairs, one.corpus.startswith(HELD_OUT))


def save(examples: Iterable[Example], path: Path) -> None:
    """Write examples as `read` takes them."""
    with path.open("wb") as file:
        pickle.dump(list(tqdm(examples, unit="sentence", mininterval=20)), file)


def read(path: Path) -> list[Example]:
    """The examples of a file that `save` wrote."""
    with path.open("rb") as file:
        return pickle.load(file)


def gather() -> None:
    """The command line, run as ``python -m training.prose`` so that the file names this module's classes."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("base", type=Path, help="the folder of the encoder's graphs")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    reader = Reader(arguments.base)
    generated = map(Generator(0).sentence, range(_GENERATED))
    exhaustive = map(reader.labelled, chain(read_labels(arguments.data), generated))
    save([*exhaustive, *partial_examples(arguments.data, reader)], arguments.output)
