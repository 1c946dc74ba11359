"""The stages that read English."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from spatialkg.extract.discourse import interpret
from spatialkg.extract.draft import Draft, Stage, is_within, unlabelled
from spatialkg.extract.grounding import Disambiguator
from spatialkg.extract.links import find_links
from spatialkg.extract.locations.candidates import place_words
from spatialkg.extract.locations.labelling import HeadLabeller
from spatialkg.extract.model.network import shipped_model
from spatialkg.extract.model.parsing import parse
from spatialkg.extract.places.stages import find_places, revise
from spatialkg.extract.stages import corefer, ground, position
from spatialkg.extract.syntax import Sentence, by_sentence

if TYPE_CHECKING:
    from spatialkg.extract.classifiers.paper import PaperLabeller

__all__ = ["stages"]


def stages(disambiguator: Disambiguator, svm: Path | None) -> dict[str, Stage]:
    """The stages in order, by name. With ``svm``, a saved one, locations are the paper's."""
    gazetteer = disambiguator.gazetteer
    labeller: HeadLabeller | PaperLabeller = HeadLabeller(shipped_model())
    if svm:
        from spatialkg.extract.classifiers import paper
        from spatialkg.extract.classifiers.svm import SVM

        labeller = paper.PaperLabeller(shipped_model(), SVM.load(svm))

    def link(draft: Draft) -> Draft:
        return replace(draft, annotation=find_links(draft.annotation, draft.sentences, gazetteer))

    return {
        "parse": parse,
        "names": partial(revise, gazetteer=gazetteer),
        "places": partial(find_places, gazetteer=gazetteer),
        "links": link,
        "grounding": partial(ground, disambiguator=disambiguator),
        "coreference": corefer,
        "positions": position,
        "locations": partial(_locate, labeller=labeller),
        "events": _interpret,
    }


def _interpret(draft: Draft) -> Draft:
    as_given = bool(draft.given.locations)
    return replace(draft, annotation=interpret(draft.annotation, draft.sentences, as_given=as_given))


def _locate(draft: Draft, labeller: "HeadLabeller | PaperLabeller") -> Draft:
    given, places, model = draft.given.locations, draft.annotation.places, shipped_model()
    labelled = unlabelled(given)
    asked_in = by_sentence(draft.sentences, (one.event.start for one in given))
    places_in = by_sentence(draft.sentences, (one.span.start for one in places))
    for number, (sentence, analysis) in enumerate(zip(draft.sentences, draft.analyses, strict=True)):
        if given:
            asked = [index for index in asked_in[number] if is_within(sentence, given[index])]
            answers = labeller.label(sentence, analysis, [given[index] for index in asked])
            for index, answer in zip(asked, answers, strict=True):
                labelled[index] = answer
        elif heads := place_words(sentence, [places[index] for index in places_in[number]]):
            with_roles = Sentence(analysis.words, model.roles(analysis, analysis.predicates))
            labelled += labeller.find(draft.document.text, with_roles, analysis, heads)
    return draft.annotated(locations=tuple(labelled))
