"""Events and whereabouts from raw text, on the corpora of ``DATA/whereabouts``."""

import argparse
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.places import tag
from spatialkg.extract.annotation import (
    Anchor,
    Annotation,
    Entity,
    EntityKind,
    Event,
    Form,
    LinkType,
    Place,
    Span,
)
from spatialkg.extract.certainty import is_yes
from training.model.corpora import records

_PRONOUNS = {"he", "she", "they", "him", "her", "his", "them", "their", "it", "who"}
_IGNORED_WORDS = {"the", "a", "an", "of", "his", "her", "their"}


def _span(marked: dict) -> Span:
    return Span(marked["start"], marked["end"], marked["text"])


def _enclosing(found: Annotation, index: int) -> list[Place]:
    """A place, and all that the text says it lies in or equals."""
    reached = [index]
    for place in reached:
        for link in found.links:
            onward = [link.target] * (link.source == place and link.type in (LinkType.IN, LinkType.EQ))
            onward += [link.source] * (link.target == place and link.type is LinkType.EQ)
            reached += [one for one in onward if one not in reached]
    return [found.places[one] for one in reached]


def _presences(found: Annotation) -> Iterator[tuple[Entity, list[Place], Event]]:
    for one in found.locations:
        if any(is_yes(one.label(anchor)) for anchor in Anchor):
            yield (
                found.entities[one.entity_index],
                _enclosing(found, one.place_index),
                found.events[one.event_index],
            )


def _share(outcomes: Sequence[bool]) -> str:
    return f"{100 * sum(outcomes) / len(outcomes):.1f}" if outcomes else ""


def events(gold: list[dict], tagged: list[Annotation]) -> tuple[str, str, str]:
    """A labelled verb is right if one of the named places that it is given is one of its own."""
    said, wanted = [], []
    for record, found in zip(gold, tagged, strict=True):
        for verb in record["events"]:
            indexes = [
                place for one in found.events if one.span.overlaps(_span(verb)) for place in one.places
            ]
            indexes += [
                x.place_index for x in found.locations if x.event.overlaps(_span(verb)) and is_yes(x.during)
            ]
            names = [
                one.span for index in indexes for one in _enclosing(found, index) if one.form is Form.NAM
            ]
            right = any(name.overlaps(_span(place)) for name in names for place in verb["places"])
            said += [right] * bool(names)
            wanted += [right] * bool(verb["places"])
    return _share(said), _share(wanted), ""


def residences(gold: list[dict], tagged: list[Annotation]) -> tuple[str, str, str]:
    """Facts that are marked by offsets. Not all are, so only recall counts."""
    found = [
        any(
            any(_span(fact["who"]).overlaps(mention) for mention in entity.mentions)
            and any(_span(fact["where"]).overlaps(place.span) for place in places)
            for entity, places, _ in _presences(annotation)
        )
        for record, annotation in zip(gold, tagged, strict=True)
        for fact in record["facts"]
    ]
    return "", _share(found), ""


def _agree(names: Sequence[str], others: Sequence[str]) -> bool:
    """Whether the words of some name are all among those of another, either way round."""
    first, second = (
        [words for name in side if (words := set(re.findall(r"\w+", name.lower())) - _IGNORED_WORDS)]
        for side in (names, others)
    )
    return any(one <= other or other <= one for one in first for other in second)


def _states(fact: dict, entity: Entity, places: list[Place]) -> bool:
    called = [entity.name, *(one.text for one in entity.mentions if one.text.lower() not in _PRONOUNS)]
    return _agree(fact["who"], called) and _agree(fact["where"], [place.span.text for place in places])


def _in_year(event: Event, year: int | list[int | None]) -> bool:
    first, last = year if isinstance(year, list) else (year, year)
    start, end = (event.period.start, event.period.end) if event.period else (None, None)
    years = [start.year] if start else []
    years += [end.year - (end == end.min.replace(year=end.year))] if end else []
    return any((first or 0) <= one <= (last or 9999) for one in years)


def facts(gold: list[dict], tagged: list[Annotation]) -> tuple[str, str, str]:
    """Precision of (person, named place) pairs; recall of facts; and recall with the year."""
    said, wanted, dated = [], [], []
    for record, annotation in zip(gold, tagged, strict=True):
        presences, pairs = list(_presences(annotation)), {}
        for entity, places, _ in presences:
            names = [place.span.text for place in places if place.form is Form.NAM]
            if names and entity.kind is EntityKind.PERSON:
                pairs[entity.name, names[0]] = any(_states(fact, entity, places) for fact in record["facts"])
        said += pairs.values()
        for fact in (fact for fact in record["facts"] if not fact.get("optional")):
            stating = [event for entity, places, event in presences if _states(fact, entity, places)]
            wanted.append(bool(stating))
            dated += [any(_in_year(event, fact["year"]) for event in stating)] if fact["year"] else []
    return _share(said), _share(wanted), _share(dated)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--split", choices=("dev", "test"), default="test", help="where a corpus has both")
    arguments = parser.parse_args()
    split = arguments.split
    print("| Corpus | Precision | Recall | Dated |\n|---|---|---|---|")
    for name, score in {
        f"events.{split}": events,
        f"residences.{split}": residences,
        "lives.dev": facts,
        f"biographies.{split}": facts,
        "documents.dev": facts,
    }.items():
        gold = list(records(arguments.data / f"whereabouts/{name}.jsonl"))
        precision, *rest = score(gold, tag([{"id": one["id"], "text": one["text"]} for one in gold]))
        exhaustive = name.startswith(("events", "documents"))
        print("|", " | ".join([name, precision * exhaustive, *rest]), "|", flush=True)


if __name__ == "__main__":
    main()
