"""Read passages with the tagger's first stages, and keep the frozen encoder's vectors."""

from dataclasses import dataclass, field, replace

import numpy as np

from spatialkg.extract.annotation import Annotation, Document, Place
from spatialkg.extract.coreference.questions import RankerChooser
from spatialkg.extract.draft import Draft
from spatialkg.extract.languages import ENGLISH
from spatialkg.extract.model.antecedents import AntecedentRanker
from spatialkg.extract.model.language_model import shipped_model
from spatialkg.extract.syntax import Word
from spatialkg.extract.tagger import Tagger
from spatialkg.extract.zones import find_zones
from training.coreference.corpora import Passage


@dataclass
class Encoded:
    """A passage as the stages before coreference leave it."""

    passage: Passage
    draft: Draft
    """With its places, as they are before links are found."""
    grounded: tuple[Place, ...]
    vectors: dict[int, np.ndarray] = field(default_factory=dict)
    """The vector of each word that can be a mention, by its offset."""

    def vector(self, word: Word) -> np.ndarray:
        """A word's vector; zeros for a word that is seldom a mention."""
        return (
            self.vectors[word.start] if word.start in self.vectors else 0 * next(iter(self.vectors.values()))
        )

    def chooser(self, draft: Draft, ranker: AntecedentRanker) -> RankerChooser:
        """The choices of ``ranker`` in ``draft``, which holds some of the passage's sentences."""
        vectors = (np.array(list(map(self.vector, one.words)), np.float32) for one in draft.sentences)
        return RankerChooser(list(map(ranker.traits, vectors)), ranker)


def encode(passage: Passage, tagger: Tagger) -> Encoded:
    """Parse a passage, and find and ground its places."""
    document = Document("passage", passage.text)
    annotation = Annotation(replace(document, zones=find_zones(document)))
    draft, stages = Draft(annotation, annotation, ENGLISH), tagger.stages()
    for name in ("parse", "names", "places"):
        draft = stages[name](draft)
    return Encoded(passage, draft, stages["grounding"](draft).annotation.places)


def with_vectors(encoded: Encoded) -> Encoded:
    """``encoded`` with whole vectors in place of its analyses, which keep only the shipped traits."""
    vectors = {}
    for sentence in encoded.draft.sentences:
        encoding = shipped_model().encode([word.span for word in sentence.words])
        for word, vector in zip(sentence.words, encoding.vectors, strict=True):
            if word.upos not in ("PUNCT", "ADP", "AUX", "CCONJ", "PART", "SCONJ"):
                vectors[word.start] = vector.astype(np.float16)
    return replace(encoded, draft=replace(encoded.draft, analyses=()), vectors=vectors)
