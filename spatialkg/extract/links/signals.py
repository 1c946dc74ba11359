"""The words of a match that license its link: SpatialML's SIGNALs."""

from dataclasses import replace

from spatialkg.extract.annotation import Signal, SignalType, Span
from spatialkg.extract.links.patterns import Match
from spatialkg.extract.links.phrases import Phrases

__all__ = ["link_signals", "rlink_signals"]


def link_signals(text: str, phrases: Phrases, match: Match) -> tuple[Signal, ...]:
    """The longest stretch of the match that holds no mention and no measure, for tags do not nest."""
    ground, words = match.ground, phrases.sentence.words
    taken = set(range(ground.start if match.figure else ground.first, ground.end))
    for measure in (match.distance, match.heading):
        taken.update(range(*phrases.words_in(measure.span)) if measure else ())
    runs: list[list[int]] = [[]]
    for index in range(match.first, match.end):
        place = phrases.at(index)
        if index in taken or (place and place.mention is not None):
            runs.append([])
        elif words[index].upos != "PUNCT":
            runs[-1].append(index)
    run = max(runs, key=len)
    return (Signal(Span.of(text, words[run[0]].start, words[run[-1]].end)),) if run else ()


def rlink_signals(text: str, phrases: Phrases, match: Match) -> tuple[Signal, ...]:
    """The distance and the direction. "Near" is a distance."""
    rule = match.rule
    distance = (Signal(match.distance.span, SignalType.DISTANCE),) if match.distance else ()
    if match.heading and not rule.undirected:
        return (*distance, Signal(match.heading.span, SignalType.DIRECTION))
    if distance and not rule.direction:
        return distance
    kind = SignalType.DIRECTION if rule.direction else SignalType.DISTANCE
    return (*distance, *(replace(signal, type=kind) for signal in link_signals(text, phrases, match)))
