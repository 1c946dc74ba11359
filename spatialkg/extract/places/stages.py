"""The stages that find a parsed document's place mentions."""

from dataclasses import replace

from spatialkg.extract.annotation import Place
from spatialkg.extract.coordinates import find_coordinates
from spatialkg.extract.draft import Draft, Mentions, merged
from spatialkg.extract.places.attributes import describe
from spatialkg.extract.places.mentions import find_mentions
from spatialkg.extract.places.name_spans import revise_names
from spatialkg.extract.syntax import Sentence, by_sentence
from spatialkg.gazetteer import Gazetteer

__all__ = ["find_places", "revise"]


def revise(draft: Draft, gazetteer: Gazetteer) -> Draft:
    """Revise the name spans of ``analyses`` with the gazetteer and the rest of the document."""
    if draft.given.places:
        return draft
    analyses = tuple(revise_names(draft.sentences, draft.analyses, gazetteer))
    sentences = tuple(
        sentence if sentence.words is analysis.words else Sentence(analysis.words)
        for sentence, analysis in zip(draft.sentences, analyses, strict=True)
    )
    return replace(draft, analyses=analyses, sentences=sentences)


def find_places(draft: Draft, gazetteer: Gazetteer) -> Draft:
    """Assign ``places``: those that are given, or else coordinates, marked places and the model's own."""
    if draft.given.places:
        return draft.annotated(places=tuple(_described(draft, list(draft.given.places), everything=True)))
    text, marked = draft.document.text, draft.marked or Mentions((), frozenset())
    known = _described(draft, merged(find_coordinates(text), marked.places), everything=False)
    known_in = by_sentence(draft.sentences, (place.span.start for place in known))
    places: list[Place] = []
    for number, (sentence, analysis) in enumerate(zip(draft.sentences, draft.analyses, strict=True)):
        here = [known[index] for index in known_in.get(number, ())]
        found = find_mentions(text, sentence, analysis, gazetteer, here)
        places += [one for one in found if one.form not in marked.forms or one in here]
    return draft.annotated(places=tuple(places))


def _described(draft: Draft, places: list[Place], *, everything: bool) -> list[Place]:
    """``places`` with the attributes that their words give; without ``everything``, coordinates stay bare."""
    members = by_sentence(draft.sentences, (place.span.start for place in places))
    for number, indexes in members.items() if draft.sentences else ():
        for index in indexes:
            if everything or places[index].lat is None:
                places[index] = describe(places[index], draft.sentences[number])
    return places
