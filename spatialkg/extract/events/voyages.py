"""A voyage is told as much of the ship as of its narrator, who is probably aboard."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from spatialkg.extract.annotation import Anchor, Location
from spatialkg.extract.certainty import at_most_probable
from spatialkg.extract.coreference.referents import DiscourseEntity
from spatialkg.extract.events.locations import with_labels
from spatialkg.extract.events.occurrences import ReadEvent
from spatialkg.extract.lang import en

__all__ = ["with_narrator_aboard"]

_VESSELS = en.word_lists("people")["vessels"]
_LEAST_EVENTS, _LEAD = 3, 2
"""The narrator's ship is placed at this many events or more, and this many times as often as any other."""
_ABOARD = 0.8


def with_narrator_aboard(events: Sequence[ReadEvent], narrator: DiscourseEntity | None) -> list[ReadEvent]:
    """``events``, with the narrator probably wherever the ship that the text follows is."""
    placed = Counter(
        one for event in events for one in {who for _, who in event.locations} if one and one.vessel
    )
    (ship, count), (_, rivals), *_ = [*placed.most_common(2), (None, 0), (None, 0)]
    if count < max(_LEAST_EVENTS, _LEAD * rivals):
        return list(events)

    def is_the_ship(referent: DiscourseEntity | None) -> bool:
        """By its name, or by a noun that the text keeps using: "the sloop"."""
        if referent is None or referent.named:
            return referent is ship
        return sum(referent.lemmas.get(noun, 0) for noun in _VESSELS) >= _LEAST_EVENTS

    def joined(event: ReadEvent) -> ReadEvent:
        aboard = [(_probable(one), narrator) for one, who in event.locations if is_the_ship(who)]
        return replace(event, locations=[*event.locations, *aboard]) if aboard else event

    return list(map(joined, events))


def _probable(location: Location) -> Location:
    labels = [at_most_probable(location.label(anchor)) for anchor in Anchor]
    return replace(with_labels(location, labels), confidence=round(_ABOARD * location.confidence, 3))
