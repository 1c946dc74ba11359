"""The shipped int8 language model on EWT: from gold words and predicates, and from raw text."""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import conllu

from spatialkg.extract.annotation import Span
from spatialkg.extract.model import WEIGHTS
from spatialkg.extract.model.language_model import LanguageModel
from spatialkg.extract.model.parsing import parse_with_roles
from spatialkg.extract.scoring import Score
from spatialkg.extract.syntax import Sentence, Word
from training.model.corpora import gold_predicates, records


def gold_corpus(data: Path, split: str) -> tuple[str, list[Sentence]]:
    """The treebank as one text with its paragraphs, and its sentences."""
    frames = {tuple(one["words"]): one["frames"] for one in records(data / f"roles/ewt.{split}.jsonl")}
    text, sentences = "", []
    for tree in conllu.parse((data / f"syntax/en_ewt-ud-{split}.conllu").read_text(encoding="utf-8")):
        text += "\n\n" if any(key.startswith("newpar") for key in tree.metadata) else " "
        end = len(text)
        text += tree.metadata["text"]
        words = []
        for token in (token for token in tree if isinstance(token["id"], int)):
            start = text.index(token["form"], end)
            end = start + len(token["form"])
            tags = token["lemma"].lower(), token["upos"], token["xpos"], token["head"] - 1, token["deprel"]
            words.append(Word(len(words), start, end, token["form"], *tags))
        found = frames.get(tuple(word.text for word in words))
        sentences.append(Sentence(tuple(words), gold_predicates(found or ())))
    return text, sentences


def items(sentence: Sentence) -> Iterator[tuple]:
    """Everything that is scored, by character offsets, each after the name of its measure."""
    yield "sentences", sentence.start, sentence.end
    for word in sentence.words:
        at, head = (word.start, word.end), sentence.parent(word)
        yield "words", *at
        yield "lemmas", *at, word.lemma
        yield "UPOS", *at, word.upos
        yield "XPOS", *at, word.xpos
        yield "UAS", *at, head and head.start
        yield "LAS", *at, head and head.start, word.deprel
    for predicate in sentence.predicates:
        at = sentence.words[predicate.word].start
        yield "predicates", at
        for one in predicate.arguments:
            role = at, one.role, sentence.words[one.start].start, sentence.words[one.end - 1].end
            yield "roles", *role
            if one.role == "ARGM-LOC":
                yield "ARGM-LOC", *role


def f1_scores(gold: list[Sentence], found: list[Sentence]) -> dict[str, float]:
    """F1 for each measure."""
    wanted, given = ({item for sentence in side for item in items(sentence)} for side in (gold, found))
    counts = [Counter(item[0] for item in side) for side in (wanted & given, given, wanted)]
    return {measure: 100 * Score(*(count[measure] for count in counts)).f1 for measure in counts[2]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    model = LanguageModel(arguments.weights)
    text, gold = gold_corpus(arguments.data, arguments.split)
    from_gold = []
    for sentence in gold:
        encoding = model.encode([Span(word.start, word.end, word.text) for word in sentence.words])
        predicates = model.roles(encoding, [one.word for one in sentence.predicates])
        from_gold.append(Sentence(encoding.analysis.words, predicates))
    from_raw = parse_with_roles(text)
    given, raw = f1_scores(gold, from_gold), f1_scores(gold, from_raw)
    print("| F1 | gold words and predicates | raw text |\n|---|---|---|")
    for measure in (
        "words",
        "sentences",
        "lemmas",
        "UPOS",
        "XPOS",
        "UAS",
        "LAS",
        "predicates",
        "roles",
        "ARGM-LOC",
    ):
        print(f"| {measure} | {given[measure]:.1f} | {raw[measure]:.1f} |")


if __name__ == "__main__":
    main()
