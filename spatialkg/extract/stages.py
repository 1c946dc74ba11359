"""The stages that every language shares."""

from dataclasses import replace

from spatialkg.extract.annotation import Link, RLink
from spatialkg.extract.coreference.place_antecedents import resolve_places
from spatialkg.extract.draft import Draft
from spatialkg.extract.grounding import Disambiguator
from spatialkg.extract.grounding.decisions import eponymous_link
from spatialkg.extract.links import containers
from spatialkg.extract.positions import estimate_positions, with_record_position

__all__ = ["corefer", "ground", "position", "position_by_record"]


def ground(draft: Draft, disambiguator: Disambiguator) -> Draft:
    """Give ``places`` their gazetteer entries, with the help of ``links``."""
    annotation = draft.annotation
    relations: list[Link | RLink] = [*annotation.links, *annotation.rlinks]
    places = disambiguator.ground(draft.document, annotation.places, containers(annotation), relations)
    links = (eponymous_link(disambiguator.gazetteer, link, places) for link in annotation.links)
    return draft.annotated(places=places, links=tuple(links))


def corefer(draft: Draft) -> Draft:
    """Give ``places`` their antecedents."""
    return draft.annotated(places=resolve_places(draft))


def position(draft: Draft) -> Draft:
    """Estimate where the ungrounded ``places`` lie, from ``links`` and ``rlinks``."""
    return replace(draft, annotation=estimate_positions(draft.annotation))


def position_by_record(draft: Draft) -> Draft:
    """Give the coordinates in the document's ``columns`` to the one of ``places`` that it is about."""
    return replace(draft, annotation=with_record_position(draft.annotation))
