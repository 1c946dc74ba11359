"""How often a mention reaches the right name, from raw text, in passages kept out of training.

python -m benchmarks.coreference DATA [--split dev|test]
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from spatialkg.extract.annotation import Form
from spatialkg.extract.coreference.cast import Cast
from spatialkg.extract.coreference.personal_names import PEOPLE
from spatialkg.extract.coreference.place_anaphors import PlaceAnaphors
from spatialkg.extract.coreference.questions import Chooser, RankerChooser
from spatialkg.extract.syntax import word_at
from spatialkg.extract.tagger import Tagger
from training.coreference import corpora
from training.coreference.encoding import Encoded, encode
from training.coreference.examples import PLACE_WORDS
from training.coreference.gold import Gold

Outcome = tuple[str, set[str], set[str]]
"""A kind of mention, the chains of the names that it was given, and those of the names that it means."""


def gap_outcomes(encoded: Encoded, choose: Chooser) -> Iterator[Outcome]:
    """GAP's own measure: whether the pronoun is joined to each of two names."""
    draft, passage = encoded.draft, encoded.passage
    found = word_at(draft.sentences, min(passage.anaphors or ()))
    entities = (
        [one.entity() for one in Cast(draft, choose).of(draft.sentences[found[0]], found[1])] if found else []
    )
    spans = [span for entity in entities for span in entity.mentions]
    given = {
        str(name)
        for name in passage.rivals
        if any(one.start < name[1] and name[0] < one.end for one in spans)
    }
    yield "he, she", given, {str(name) for name in passage.rivals if passage.chains[name] == "meant"}


def outcomes(encoded: Encoded, choose: Chooser) -> Iterator[Outcome]:
    """The labelled mentions that are no names. A name without a label is a wrong one."""
    draft, gold, places = encoded.draft, Gold(encoded), encoded.grounded
    words = [(sentence, word) for sentence in draft.sentences for word in sentence.words]
    names = {gold.chains.get(word.start) for _, word in words if word.upos == "PROPN"}
    cast, anaphors = Cast(draft, choose), PlaceAnaphors(draft, choose)
    nouns = dict(PlaceAnaphors(draft.annotated(places=places), choose).antecedents())
    nominals = {place.span.start: index for index, place in enumerate(places) if place.form is Form.NOM}
    toponyms = defaultdict(set)
    for place in (one for one in places if one.form is Form.NAM):
        labelled = (gold.chains[at] for at in range(place.span.start, place.span.end) if at in gold.chains)
        toponyms[place.span.text].update(labelled)
    for sentence, word in ((sentence, word) for sentence, word in words if word.start in gold.asked):
        chain, form = gold.chains.get(word.start, ""), word.text.lower()
        meant = {chain, *gold.members.get(chain, ())} & names
        is_definite = any(child.lemma == "the" for child in sentence.children(word, "det"))
        if form in PLACE_WORDS and (word.upos != "PRON" or any(chain in its for its in toponyms.values())):
            kind, index = "there, here, home, it", anaphors.place_meant(sentence, word)
        elif word.start in nominals and is_definite and not sentence.children(word, "nmod", "appos", "cop"):
            kind, index = "the town", nouns.get(nominals[word.start])
        else:
            kind = "he, she" if form in PEOPLE["he"] | PEOPLE["she"] else ""
            kind = "they, the couple" if form in PEOPLE["they"] | PEOPLE["pairs"] | {"family"} else kind
            if kind:
                chains = [gold.of_entity(one) for one in cast.of(sentence, word) if one.named]
                yield kind, {min(its & meant, default=f"?{at}") for at, its in enumerate(chains)}, meant
            continue
        is_named = index is not None and places[index].form is Form.NAM
        yield (
            kind,
            {min(toponyms[places[index].span.text] & meant, default="?")} if is_named else set(),
            meant,
        )


def report(corpus: str, passages: Iterable[Encoded]) -> None:
    """Print a row for each kind of mention."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for encoded in passages:
        judge = gap_outcomes if encoded.passage.rivals else outcomes
        for kind, given, meant in judge(encoded, RankerChooser.of(encoded.draft)):
            counts[kind].update(right=len(given & meant), given=len(given), meant=len(meant))
    for kind, count in sorted(counts.items()):
        precision, recall = (100 * count["right"] / max(count[key], 1) for key in ("given", "meant"))
        print(f"| {corpus} | {kind} | {count['meant']} | {precision:.1f} | {recall:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    arguments, tagger = parser.parse_args(), Tagger()
    data, split = arguments.data, arguments.split
    print("| Corpus | Mention | Names meant | Precision | Recall |\n|---|---|---|---|---|")
    for corpus, passages in {
        f"GAP {split}": corpora.gap(data / f"coreference/gap.{split}.tsv", held_out=True),
        f"GUM {split}": corpora.gum(data / f"syntax/gum.{split}.conllu", held_out=True),
        "held-out prose": (one for one in corpora.prose(data) if one.held_out),
    }.items():
        report(corpus, (encode(passage, tagger) for passage in passages))


if __name__ == "__main__":
    main()
