"""Train the ranker of antecedents, first on whole chains and then on its own history."""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

from spatialkg.extract.model.antecedents import ANTECEDENT_WEIGHTS, AntecedentRanker
from spatialkg.extract.tagger import Tagger
from training.coreference import corpora
from training.coreference.encoding import Encoded, encode, with_vectors
from training.coreference.examples import examples
from training.coreference.fitting import fit

_EPOCHS = 6


def train(passages: Sequence[Encoded], ranker: AntecedentRanker | None, output: Path) -> None:
    """One round. Without a ``ranker`` to fill the gaps, only whole chains can be used."""
    chance = random.Random(0)
    usable = (one for one in passages if ranker or one.passage.anaphors is None)
    fit([example for one in usable for example in examples(one, ranker, chance)], _EPOCHS, output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--output", type=Path, default=ANTECEDENT_WEIGHTS)
    arguments, tagger = parser.parse_args(), Tagger()
    passages = [
        with_vectors(encode(one, tagger)) for one in (*corpora.passages(arguments.data), *corpora.written())
    ]
    train(passages, None, arguments.output)
    for _ in range(2):
        train(passages, AntecedentRanker(arguments.output), arguments.output)


if __name__ == "__main__":
    main()
