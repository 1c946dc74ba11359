"""The narrator's stops in six chapters of Slocum's voyage, against a model-labelled list of them."""

import argparse
import csv
from itertools import groupby
from pathlib import Path

from spatialkg import Document, Tagger
from spatialkg.extract.annotation import Anchor
from spatialkg.extract.certainty import is_yes
from training.prose.texts import texts

_NARRATOR = "Joshua Slocum"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    # The table of contents repeats each heading, and comes first.
    chapters = {text.split()[1]: text for text in texts(parser.parse_args().data, "slocum").values()}
    with (Path(__file__).parent / "data/voyage_stops.tsv").open(encoding="utf-8") as lines:
        stops = list(csv.DictReader(lines, delimiter="\t"))
    tagger, found, dated, places = Tagger(), [], [], 0
    for (chapter, year), listed in groupby(stops, key=lambda stop: (stop["chapter"], stop["year"])):
        tagged = tagger.annotate(Document(chapter, chapters[chapter], date=year, narrator=_NARRATOR))
        track = [
            (" ".join((place.name or place.span.text).split()), tagged.events[one.event_index].period)
            for one in tagged.locations
            for place in [tagged.places[one.place_index]]
            if tagged.entities[one.entity_index].name == _NARRATOR
            and any(is_yes(one.label(anchor)) for anchor in Anchor)
        ]
        places += len({name for name, _ in track if not name.islower()})
        for stop in listed:
            periods = [period for name, period in track if stop["stop"] in name]
            found.append(bool(periods))
            months = {period.start.month for period in periods if period and period.start}
            dated += [int(stop["month"]) in months] if stop["month"] else []
    print(f"{sum(found)} of {len(found)} stops are on the track, which has {places} named places")
    print(f"{sum(dated)} of {len(dated)} dated stops are in the right month")


if __name__ == "__main__":
    main()
