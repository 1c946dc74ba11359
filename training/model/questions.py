"""Location questions for text that has none, proposed with the shipped model's own parse."""

import re
from collections.abc import Iterator, Sequence

from spatialkg.extract.analysis import Range
from spatialkg.extract.annotation import Span
from spatialkg.extract.classifiers.paper import role_pairs
from spatialkg.extract.model.encoding import location_foci
from spatialkg.extract.model.language_model import LanguageModel
from spatialkg.extract.model.prose import ProseHeads
from spatialkg.extract.syntax import Sentence

Triple = tuple[Range, Range, Range]
_LOCATIVES = re.compile("in|at|on|to|from|into|onto|inside|out|off|through|across|here|there|home|back")


def _motion_pairs(sentence: Sentence, verbs: set[tuple[str, str]]) -> Iterator[Triple]:
    for predicate in sentence.predicates:
        lemma = sentence.words[predicate.word].lemma
        for y in predicate.arguments:
            leading = sentence.words[y.start]
            locative = _LOCATIVES.fullmatch(leading.lemma) or (y.role == "ARG1" and lemma != "be")
            if (lemma, y.role) in verbs and locative:
                for x in predicate.arguments:
                    if x is not y and x.role in ("ARG0", "ARG1"):
                        yield (x.start, x.end), (y.start, y.end), (predicate.word, predicate.word + 1)


def questions(
    model: LanguageModel, words: Sequence[str], verbs: set[tuple[str, str]]
) -> dict[str, list[Triple]]:
    """The triples that the product would ask about, and those that whole roles give.

    ``verbs`` holds each (lemma, role) whose argument is a goal, a source or a position.
    """
    encoding = model.encode([Span(index, index + 1, word) for index, word in enumerate(words)])
    sentence = Sentence(encoding.analysis.words, model.roles(encoding, encoding.predicates))
    proposed = [
        tuple(location_foci(sentence, *pair, event.word))
        for event in ProseHeads.of_all(model, [encoding])[0].events()
        for pair in event.locations
    ]
    located = (
        ((x.start, x.end), (y.start, y.end), (event.word, event.word + 1))
        for _, x, event, y in role_pairs(sentence)
    )
    return {
        "product": proposed,
        "roles": list(dict.fromkeys([*located, *_motion_pairs(sentence, verbs)])),
    }
