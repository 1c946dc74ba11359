"""Gathers the questions that the tagger would ask, with their answers."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from spatialkg.extract.coreference.cast import Cast
from spatialkg.extract.coreference.personal_names import PEOPLE
from spatialkg.extract.coreference.place_anaphors import PlaceAnaphors
from spatialkg.extract.coreference.questions import NEW, Question, RankerChooser
from spatialkg.extract.draft import Draft
from spatialkg.extract.model.antecedents import AntecedentRanker
from training.coreference.encoding import Encoded
from training.coreference.gold import Gold

PLACE_WORDS = ("there", "here", "thence", "home", "it", "its")
_KEPT = 0.5
"""The share of its sentences that a biography keeps when it is cut down."""
_MISSED = 0.08
"""The share of mentions that are left unresolved on purpose, so that the ranker learns to recover."""


@dataclass
class Example:
    """A question. The first option is that the mention is new."""

    corpus: str
    held_out: bool
    shared: list[str]
    features: list[list[str]]
    anaphor: np.ndarray
    mentions: list[np.ndarray]
    """Two vectors for each option but the first."""
    allowed: list[bool]


class _Teacher:
    """Answers by the labels where they say, and by the ranker so far elsewhere."""

    def __init__(self, encoded: Encoded, gold: Gold, draft: Draft, ranker: AntecedentRanker | None) -> None:
        self._encoded, self._gold, self._chance = encoded, gold, random.Random(len(draft.sentences))
        self._guess = encoded.chooser(draft, ranker) if ranker else None
        self.examples: list[Example] = []

    def __call__(self, question: Question[Any]) -> Any:
        allowed, options = self._gold.allowed(question), question.options
        if allowed is None:
            return self._guess(question) if self._guess else None
        passage, vector = self._encoded.passage, self._encoded.vector
        # Only an "it" that stands for a place is ever asked about as one.
        is_other_it = allowed[0] and passage.anaphors is None and "is.place=it" in question.features
        if not all(allowed) and not is_other_it:
            features = [list(NEW), *(option.features for option in options)]
            mentions = [vector(one.word) for option in options for one in (option.nearest, option.anchor)]
            anaphor = vector(question.anaphor.word)
            self.examples.append(
                Example(
                    passage.corpus, passage.held_out, question.features, features, anaphor, mentions, allowed
                )
            )
        if question.anaphor.word.upos != "PROPN" and self._chance.random() < _MISSED:
            return None
        if sum(allowed) > 1 and isinstance(self._guess, RankerChooser):
            best = int(np.argmax(np.array(self._guess.probabilities(question)) * allowed))
        else:
            best = allowed.index(True)
        return options[best - 1].value if best else None


def examples(encoded: Encoded, ranker: AntecedentRanker | None, chance: random.Random) -> Iterator[Example]:
    """The questions of a passage. Where its labels are partial, ``ranker`` supplies the history."""
    gold = Gold(encoded)
    for draft in _versions(encoded, chance):
        teacher = _Teacher(encoded, gold, draft, ranker)
        Cast(draft, teacher)
        yield from teacher.examples
    if encoded.passage.rivals:
        return
    teacher = _Teacher(encoded, gold, encoded.draft, ranker)
    anaphors = PlaceAnaphors(encoded.draft, teacher)
    for sentence in encoded.draft.sentences:
        for word in sentence.words:
            if word.text.lower() in PLACE_WORDS and word.start in gold.asked and word.relation != "expl":
                anaphors.place_meant(sentence, word)
    list(PlaceAnaphors(encoded.draft.annotated(places=encoded.grounded), teacher).antecedents())
    yield from teacher.examples


def _versions(encoded: Encoded, chance: random.Random) -> Iterator[Draft]:
    """A passage; and a biography also without its title, without its opening, and cut down."""
    draft, title = encoded.draft, encoded.passage.title
    yield draft
    body = [one for one in draft.sentences if one.start > draft.document.text.find(title) + len(title)]
    heading = draft.sentences[: len(draft.sentences) - len(body)]
    pronouns = PEOPLE["he"] | PEOPLE["she"]
    if title and any(word.text.lower() in pronouns for one in body for word in one.words):
        yield replace(draft, sentences=tuple(body[chance.random() < 1 / 3 :]))
        yield replace(draft, sentences=(*heading, *(one for one in body if chance.random() < _KEPT)))
