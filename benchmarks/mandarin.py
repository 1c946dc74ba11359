"""Mandarin places on Universal NER's GSDSimp, through the default tagger, in both scripts."""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from opencc import OpenCC

from spatialkg import Tagger
from spatialkg.extract.annotation import Form
from spatialkg.extract.scoring import Score, span_score
from training.mandarin.corpus import read_corpus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    arguments = parser.parse_args()
    gold, tagger = read_corpus(arguments.data, arguments.split), Tagger()
    tagger.tag("北京")
    print(
        "| script | precision | recall | F1 | F1, overlap | grounded | characters a second |\n"
        + "|---" * 7
        + "|"
    )
    for script, convert in (("simplified", str), ("traditional", OpenCC("s2t").convert)):
        documents = [replace(one.document, text=convert(one.document.text)) for one in gold]
        started = time.process_time()
        found = [tagger.annotate(document) for document in documents]
        speed = sum(len(document.text) for document in documents) / (time.process_time() - started)
        pairs = list(zip(gold, found, strict=True))
        exact, overlap = span_score(pairs), Score()
        for sides in pairs:
            wanted, given = ([one.span for one in side.places if one.form is Form.NAM] for side in sides)
            right, recalled = (
                sum(any(map(span.overlaps, others)) for span in spans)
                for spans, others in ((given, wanted), (wanted, given))
            )
            overlap += Score(right, len(given), len(wanted), recalled)
        grounded = sum(bool(place.gazref) for one in found for place in one.places if place.form is Form.NAM)
        ratios = exact.precision, exact.recall, exact.f1, overlap.f1, grounded / exact.predicted
        print(f"| {script} | {' | '.join(f'{100 * ratio:.1f}' for ratio in ratios)} | {speed:,.0f} |")


if __name__ == "__main__":
    main()
