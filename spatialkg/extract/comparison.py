"""Two annotated corpora side by side: pairing their documents, and the report of ``spatialkg score``."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from spatialkg.errors import InputError
from spatialkg.extract import scoring
from spatialkg.extract.annotation import Annotation, Form
from spatialkg.extract.readers import ReadOptions, read
from spatialkg.extract.scoring import Pair, Score
from spatialkg.files.text import ENCODING

__all__ = ["ScoreReport", "compare", "pair_up", "read_annotations"]


@dataclass(frozen=True, slots=True)
class ScoreReport:
    """Every measure for which the gold side has something."""

    documents: int
    scores: dict[str, Score]
    agreement: dict[str, float]


def read_annotations(path: str | Path, encoding: str | None = None) -> list[Annotation]:
    """The annotations in a file or folder of JSON Lines or SpatialML. Raises the first ``InputError``."""
    annotations = []
    for item in read([path], ReadOptions(encoding=encoding or ENCODING, given="all", unique_ids=False)):
        if isinstance(item, InputError):
            raise item
        annotations.append(item.given or Annotation(item.document))
    return annotations


def pair_up(gold: Sequence[Annotation], predicted: Sequence[Annotation]) -> list[Pair]:
    """Each gold document with the predicted one that has its text, and its id if there are several.

    Raises ``InputError`` if there is none, since offsets into different texts cannot be compared.
    """
    by_name: dict[tuple[str, str], deque[int]] = defaultdict(deque)
    by_text: dict[str, deque[int]] = defaultdict(deque)
    for index, annotation in enumerate(predicted):
        by_name[_name(annotation), annotation.document.text].append(index)
        by_text[annotation.document.text].append(index)
    named = [by_name[_name(annotation), annotation.document.text] for annotation in gold]
    matches = [queue.popleft() if queue else None for queue in named]
    taken = set(matches)
    pairs = []
    for annotation, match in zip(gold, matches, strict=True):
        others = by_text[annotation.document.text]
        while match is None and others:
            match = None if (index := others.popleft()) in taken else index
        if match is None:
            differs = any(_name(other) == _name(annotation) for other in predicted)
            cause = "has a different text in" if differs else "is missing from"
            raise InputError(f"the document {annotation.document.id!r} {cause} the second annotation")
        pairs.append((annotation, predicted[match]))
    return pairs


def compare(pairs: Sequence[Pair]) -> ScoreReport:
    """Extents, grounding, links and location labels of the second of each pair, against the first."""
    scores = {
        "named_places": scoring.span_score(pairs),
        "nominal_places": scoring.span_score(pairs, (Form.NOM,)),
        "located": scoring.located(pairs),
        "links": scoring.link_score(pairs),
        "rlinks": scoring.rlink_score(pairs),
        "locations": scoring.location_score(pairs),
    }
    agreement: dict[str, float | None] = {}
    if any(gold.places for gold, _ in pairs):
        # A gold side that marks no nominal places at all says nothing about them.
        forms = tuple(Form) if scores["nominal_places"].gold else (Form.NAM,)
        agreement["extent_kappa"] = scoring.kappa(scoring.character_labels(pairs, forms))
    if labels := scoring.label_pairs(pairs):
        agreement["label_weighted_f"] = scoring.weighted_f(labels)
        agreement["label_weighted_f_known"] = scoring.weighted_f(labels, known_only=True)
        agreement["label_kappa"] = scoring.kappa(labels)
    return ScoreReport(
        len(pairs),
        {name: score for name, score in scores.items() if score.gold},
        {name: value for name, value in agreement.items() if value is not None},
    )


def _name(annotation: Annotation) -> str:
    """The id without its folder and extension, which differ between two copies of a corpus."""
    return PurePosixPath(annotation.document.id).stem
