"""Tables 4 and 6 of Blanco and Vempala (2015), on the anchored corpus, and the shipped labellers."""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from sklearn.metrics import precision_recall_fscore_support

from spatialkg import Tagger
from spatialkg.extract.annotation import Anchor, Certainty, Span
from spatialkg.extract.classifiers.pairs import LEXICAL, SEMANTIC, SYNTACTIC, Pair, features
from spatialkg.extract.classifiers.svm import Labels
from spatialkg.extract.formats.jsonl import from_json
from spatialkg.extract.learn.tuning import Labelled, fit_svm
from spatialkg.extract.model.language_model import LanguageModel
from spatialkg.extract.scoring import kappa, label_pairs, weighted_f
from spatialkg.extract.syntax import Argument, Sentence, Word
from training.model.corpora import gold_predicates, records
from training.paper.corpus import read_corpus

FEATURE_SETS = {
    "lexical": {*LEXICAL},
    "lexical + syntactic": {*LEXICAL, *SYNTACTIC},
    "lexical + semantic": {*LEXICAL, *SEMANTIC},
    "all features": {*LEXICAL, *SYNTACTIC, *SEMANTIC},
}


def gold_sentence(record: dict, model: LanguageModel) -> Sentence:
    """Gold words, tags and roles. The tree is gold in EWT; MASC has none, so there it is the model's."""
    spans = [Span(index, index + 1, word) for index, word in enumerate(record["words"])]
    if record.get("heads"):
        columns = zip(record["upos"], record["xpos"], record["heads"], record["deprels"], strict=True)
        words = [
            Word(span.start, span.start, span.end, span.text, span.text, upos, xpos, head - 1, deprel)
            for span, (upos, xpos, head, deprel) in zip(spans, columns, strict=True)
        ]
    else:
        parsed = model.encode(spans).analysis.words
        words = [replace(word, xpos=record["xpos"][word.index]) for word in parsed]
    return Sentence(tuple(words), gold_predicates(record["frames"]))


def gold_pairs(data: Path, split: str, roles: Sequence[str]) -> Iterator[list[Labelled]]:
    """The features and labels of each sentence's pairs."""
    model = LanguageModel()
    parses = {record["id"]: record for name in roles for record in records(data / f"roles/{name}.jsonl")}
    for record in read_corpus(data, split):
        sentence = gold_sentence(parses[record["id"]], model)
        predicates = {predicate.word: predicate for predicate in sentence.predicates}
        pairs = []
        for item in record["locations"]:
            at = item["words"]
            x, y = (
                (predicates[at[f"{one}_predicate"]], Argument(at[f"{one}_role"], *at[one])) for one in "xy"
            )
            pairs.append(
                (features(Pair(sentence, *x, *y)), tuple(Certainty(item[anchor]) for anchor in Anchor))
            )
        yield pairs


def print_block(system: str, gold: Sequence[Labels], found: Sequence[Labels]) -> None:
    """Precision, recall and F for each label and anchor."""
    columns = [[[labels[at] for labels in side] for side in (gold, found)] for at in range(len(Anchor))]
    columns.append([[label for labels in side for label in labels] for side in (gold, found)])
    for name, labels in (*((label, [label]) for label in Certainty), ("weighted", list(Certainty))):
        scores = (
            precision_recall_fscore_support(*column, labels=labels, average="weighted", zero_division=0)[:3]
            for column in columns
        )
        cells = " | ".join(" ".join(f"{value:.2f}" for value in score) for score in scores)
        print(f"| {system} | {name} | {cells} |", flush=True)


def print_table_6(data: Path) -> None:
    train = list(gold_pairs(data, "train", ["ewt.train", "masc.train"]))
    values, gold = zip(
        *(pair for pairs in gold_pairs(data, "test", ["ewt.dev"]) for pair in pairs), strict=True
    )
    counts = [Counter(labels[at] for pairs in train for _, labels in pairs) for at in range(len(Anchor))]
    print("| system | label | before P R F | during P R F | after P R F | all P R F |\n" + "|---" * 6 + "|")
    print_block(
        "most frequent", gold, [(sum(counts, Counter()).most_common()[0][0],) * len(Anchor)] * len(gold)
    )
    print_block(
        "most frequent per anchor", gold, [tuple(one.most_common()[0][0] for one in counts)] * len(gold)
    )
    for name, numbers in FEATURE_SETS.items():

        def kept(one: dict[int, str], numbers: set[int] = numbers) -> dict[int, str]:
            return {number: value for number, value in one.items() if number in numbers}

        svm = fit_svm([[(kept(one), labels) for one, labels in pairs] for pairs in train])
        print_block(
            f"{name} (C {svm.c:g}, gamma {svm.gamma:.2g})", gold, svm.predict(list(map(kept, values)))
        )


def print_agreement(data: Path) -> None:
    items = [item for record in read_corpus(data, "test") for item in record["locations"]]
    print("| anchor | observed | kappa |\n|---|---|---|")
    for name, anchors in (*((anchor, [anchor]) for anchor in Anchor), ("all", list(Anchor))):
        labels = [(item[anchor], item["second"][anchor]) for item in items for anchor in anchors]
        print(f"| {name} | {sum(a == b for a, b in labels) / len(labels):.1%} | {kappa(labels):.3f} |")


def print_shipped(data: Path) -> None:
    gold = [from_json(record) for record in records(data / "locations/anchored.test.jsonl")]
    print("| --locations | weighted F | where gold is not UNK | kappa |\n|---|---|---|---|")
    for name in ("paper", "default"):
        tagger = Tagger(locations=name)
        labels = label_pairs((one, tagger.annotate(one.document, given=one)) for one in gold)
        print(f"| {name} | {weighted_f(labels):.3f} | {weighted_f(labels, True):.3f} | {kappa(labels):.3f} |")


def main() -> None:
    tables = {"agreement": print_agreement, "shipped": print_shipped, "features": print_table_6}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--tables", nargs="+", choices=tables, default=list(tables))
    arguments = parser.parse_args()
    for name in arguments.tables:
        tables[name](arguments.data)
        print()


if __name__ == "__main__":
    main()
