"""What a country's GeoNames dump does to the grounding of texts about that country, and of other texts.

    python -m benchmarks.dump DATA KE.zip

DATA holds toponyms/CORPUS.SPLIT.jsonl. The country's texts are the training and development documents with a
gold place in it, and the others are the development documents of local and world news. Spans are gold.
"""

import argparse
import tempfile
from pathlib import Path

import shapely
from shapely.geometry import shape

from benchmarks.grounding import CORPORA, disambiguating, print_row, score
from spatialkg.extract.annotation import Annotation
from spatialkg.gazetteer import Gazetteer
from spatialkg.gazetteer.importers import import_layer
from training.grounding.corpora import read_corpus


def mentions(gold: Annotation, outline: shapely.Geometry) -> bool:
    return any(
        place.lat is not None and shapely.contains_xy(outline, place.lon, place.lat) for place in gold.places
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("dump", type=Path, metavar="DUMP")
    arguments = parser.parse_args()
    shipped = Gazetteer()
    country = next(each.entry for each in shipped.lookup(arguments.dump.stem) if each.entry.type == "COUNTRY")
    outline = shape(shipped.shape(country))
    corpora = {
        (name, split): read_corpus(arguments.data, name, split)
        for name in CORPORA
        for split in ("train", "dev")
    }
    own = [gold for corpus in corpora.values() for gold in corpus if mentions(gold, outline)]
    news = corpora["lgl", "dev"] + corpora["geowebnews", "dev"]
    with tempfile.TemporaryDirectory() as folder:
        import_layer([arguments.dump], Path(folder, "dump.gaz"))
        print_row("located, %", [f"{country.name}: {len(own)}", f"news: {len(news)}"])
        for label, gazetteer in {
            "Snapshot": shipped,
            "With the dump": Gazetteer([Path(folder, "dump.gaz")]),
        }.items():
            scores = (score(disambiguating(gazetteer), corpus) for corpus in (own, news))
            print_row(label, [f"{100 * each.recall:.1f}" for each in scores])


if __name__ == "__main__":
    main()
