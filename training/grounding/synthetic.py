"""Made-up sentences about well-known places.

The corpora are mostly local news and articles on obscure namesakes. Alone they teach that "Paris" beside
"Houston" is in Texas. These sentences, by themselves and added to real articles, restore the rate at which
text at large names a famous place in passing.
"""

import random
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from spatialkg.extract.annotation import Annotation, Document, Place, Span
from spatialkg.gazetteer import Entry, Gazetteer, Kind
from spatialkg.gazetteer.entry import SETTLEMENTS
from spatialkg.gazetteer.keys import gazref_of_number
from spatialkg.gazetteer.layer import Layer
from spatialkg.gazetteer.lookup import SNAPSHOT

__all__ = ["Writer"]

_SENTENCES = tomllib.loads(Path(__file__).with_name("templates.toml").read_text(encoding="utf-8"))[
    "sentences"
]
_SLOT = re.compile(r"\{(\w+)\}")
_ENGLISH_BOOST = dict.fromkeys(("US", "GB", "CA", "AU", "IE", "NZ"), 5)
"""How much more often English text names a place of these countries than another of its size."""


class _Urn:
    """Draws entries in proportion to their prominence, read as a population."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        odds = (10 ** min(each.prominence, 7.5) * _ENGLISH_BOOST.get(each.country, 1) for each in entries)
        self.totals = list(accumulate(odds))

    def draw(self, chance: random.Random) -> Entry | None:
        return chance.choices(self.entries, cum_weights=self.totals)[0] if self.entries else None


class Writer:
    """Writes sentences with gold groundings. The same seed gives the same sentences."""

    def __init__(self, gazetteer: Gazetteer, seed: int = 0) -> None:
        self.gazetteer, self.chance = gazetteer, random.Random(seed)
        rows = (
            row
            for path in SNAPSHOT[:2]
            for row in Layer(path).rows("SELECT id FROM entry WHERE prominence > 42 AND id > 0")
        )
        known = [gazetteer.entry(gazref_of_number(number)) for (number,) in rows]
        # A name that only one place has teaches little, so most of those are left out.
        self.known = [
            each for each in known if len(gazetteer.lookup(each.name)) > 1 or self.chance.random() < 0.25
        ]
        self.urns = {kind.value: _Urn([each for each in self.known if each.kind is kind]) for kind in Kind}
        self.urns["city"] = _Urn([each for each in self.known if each.kind in SETTLEMENTS])
        self.urns["namesake"] = _Urn(
            [each for each in self.urns["city"].entries if gazetteer.lookup(each.name)[0].entry != each]
        )
        self.urns["any"] = _Urn(self.known)
        self._national: dict[tuple[str, str | None], _Urn] = {}

    def documents(self, count: int) -> Iterator[Annotation]:
        """Documents of one to three sentences."""
        for number in range(count):
            yield self.extended(Annotation(Document(str(number), "")), self.chance.choice((1, 1, 1, 2, 3)))

    def extended(self, annotation: Annotation, sentences: int) -> Annotation:
        """The document with sentences added at its end, of which alone the places have gold answers."""
        text, places = annotation.document.text, [Place(place.span) for place in annotation.places]
        while sentences:
            if written := self._sentence(text and f"{text} "):
                text, sentences = written[0], sentences - 1
                places += written[1]
        return Annotation(replace(annotation.document, text=text), places=tuple(places))

    def _sentence(self, text: str) -> tuple[str, list[Place]] | None:
        places, last = [], None
        for position, piece in enumerate(_SLOT.split(self.chance.choice(_SENTENCES))):
            if position % 2:
                if (last := self._draw(piece, last)) is None or not (name := self._name(piece, last)):
                    return None
                places.append(Place(Span(len(text), len(text) + len(name), name), gazref=last.gazref))
                piece = name
            text += piece
        return text, places

    def _name(self, slot: str, entry: Entry) -> str | None:
        if slot == "its_code":
            return entry.state if entry.country in ("US", "CA", "AU") else None
        name = re.sub(" (River|Island|State|Province)$", "", entry.name)
        return name if any(match.entry == entry for match in self.gazetteer.lookup(name)) else None

    def _draw(self, slot: str, last: Entry | None) -> Entry | None:
        if slot in self.urns:
            return self.urns[slot].draw(self.chance)
        if slot == "neighbour":
            return _Urn(self.gazetteer.neighbours(last).entries).draw(self.chance)
        if slot in ("its_city", "compatriot"):
            key = "state" if last.kind is Kind.STATE else "city", last.country
            if key not in self._national:
                self._national[key] = _Urn(
                    [each for each in self.urns[key[0]].entries if each.country == last.country]
                )
            return self._national[key].draw(self.chance)
        kind = Kind.COUNTRY if slot == "its_country" else Kind.STATE
        return next((each for each in self.gazetteer.ancestors(last) if each.kind is kind), None)
