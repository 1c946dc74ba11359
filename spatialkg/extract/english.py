"""The stages that read English."""

from functools import partial
from pathlib import Path

from spatialkg.extract.draft import Stage
from spatialkg.extract.events.assembly import assemble
from spatialkg.extract.events.locations import label_pairs
from spatialkg.extract.grounding import Disambiguator
from spatialkg.extract.links import find_links
from spatialkg.extract.links.ambiguities import choose_readings
from spatialkg.extract.links.corollaries import add_corollaries
from spatialkg.extract.links.references import add_offset_places
from spatialkg.extract.model.language_model import shipped_model
from spatialkg.extract.model.parsing import parse
from spatialkg.extract.places.implied import add_implied_places
from spatialkg.extract.places.stages import find_places, revise
from spatialkg.extract.places.subjects import settle_subjects
from spatialkg.extract.stages import corefer, ground, position, position_by_record

__all__ = ["stages"]


def stages(disambiguator: Disambiguator, svm: Path | None) -> dict[str, Stage]:
    """The stages in order, by name. With ``svm``, a saved one, locations are the paper's."""
    gazetteer, paper = disambiguator.gazetteer, None
    if svm:
        from spatialkg.extract.classifiers.paper import PaperLabeller
        from spatialkg.extract.classifiers.svm import SVM

        paper = PaperLabeller(shipped_model(), SVM.load(svm))
    return {
        "parse": parse,
        "names": partial(revise, gazetteer=gazetteer),
        "places": partial(find_places, gazetteer=gazetteer),
        "subjects": settle_subjects,
        "readings": partial(choose_readings, gazetteer=gazetteer),
        "implied": add_implied_places,
        "corollaries": partial(add_corollaries, gazetteer=gazetteer),
        "offsets": add_offset_places,
        "links": find_links,
        "grounding": partial(ground, disambiguator=disambiguator),
        "coreference": corefer,
        "positions": position,
        "pairs": partial(label_pairs, paper=paper),
        "events": partial(assemble, proposed=paper is not None),
        "record": position_by_record,
    }
