"""The default location labels on the anchored corpus: for given pairs, and from raw text."""

import argparse
from pathlib import Path

from benchmarks.places import tag
from spatialkg.extract.annotation import Anchor, Annotation, Location
from spatialkg.extract.certainty import is_yes
from spatialkg.extract.formats.jsonl import from_json
from spatialkg.extract.scoring import label_pairs, weighted_f
from training.model.corpora import records

_PARTS = ("entity", "place", "event")


def _same(one: Location, other: Location) -> bool:
    return all(getattr(one, part).overlaps(getattr(other, part)) for part in _PARTS)


def yes_facts(gold: list[Annotation], found: list[Annotation]) -> tuple[float, float, float]:
    """Precision over the YES facts whose triple has gold labels, the share that has them, and recall."""
    right = judged = made = recalled = wanted = 0
    for truth, guess in zip(gold, found, strict=True):
        for anchor in Anchor:
            facts = [one for one in guess.locations if is_yes(one.label(anchor))]
            made += len(facts)
            for fact in facts:
                labels = [one.label(anchor) for one in truth.locations if _same(one, fact)]
                judged += bool(labels)
                right += any(map(is_yes, labels))
            true = [one for one in truth.locations if is_yes(one.label(anchor))]
            wanted += len(true)
            recalled += sum(any(_same(one, fact) for fact in facts) for one in true)
    return right / judged, judged / made, recalled / wanted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    lines = list(records(parser.parse_args().data / "locations/anchored.test.jsonl"))
    gold = [from_json({"text": line["text"], "locations": line["locations"]}) for line in lines]
    bare = [{"id": str(number), "text": line["text"]} for number, line in enumerate(lines)]
    asked = [
        one | {"locations": [{part: pair[part] for part in _PARTS} for pair in line["locations"]]}
        for one, line in zip(bare, lines, strict=True)
    ]
    labels = label_pairs(zip(gold, tag(asked, "--given", "locations"), strict=True))
    print(f"Pairs given: weighted F {weighted_f(labels):.3f}; gold not UNK {weighted_f(labels, True):.3f}")
    precision, judged, recall = yes_facts(gold, tag(bare))
    print(f"Raw YES: precision {precision:.1%} on the {judged:.0%} with gold labels; recall {recall:.1%}")


if __name__ == "__main__":
    main()
