"""Reads the labels that ``labels/prose/GUIDE.md`` defines. A word is the offset of its first character."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from spatialkg.extract.labels import EventStance, LinkStance, Role, Tie
from training.prose.texts import LABELS, texts

_HELD_OUT_ONE_IN = 14
_NAMED_WORD = re.compile(r"([a-z]+)(\d+)")


@dataclass
class Event:
    """``locations`` has three letters for each (entity, place)."""

    word: int
    stance: EventStance = EventStance.ASSERTED
    roles: dict[int, Role] = field(default_factory=dict)
    locations: dict[tuple[int, int], str] = field(default_factory=dict)
    follows: bool = False


@dataclass(frozen=True)
class Link:
    figure: int
    tie: Tie
    ground: int
    stance: LinkStance


@dataclass
class Labelled:
    """A sentence of a document, with all its events and links, and the antecedents of their words."""

    corpus: str
    id: str
    text: str
    start: int
    end: int
    events: list[Event] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    antecedents: dict[int, list[int]] = field(default_factory=dict)

    @property
    def held_out(self) -> bool:
        """Whether its document only measures and calibrates."""
        real = self.corpus != "generated"
        return real and zlib.crc32(f"{self.corpus} {self.id}".encode()) % _HELD_OUT_ONE_IN == 0


def read_labels(data: Path) -> Iterator[Labelled]:
    """Every labelled sentence, in the order of its document."""
    for path in sorted(LABELS.glob("*.tsv")):
        documents = texts(data, path.stem)
        for line in path.read_text(encoding="utf-8").splitlines():
            name, start, end, *items = line.split("\t")
            sentence = Labelled(path.stem, name, documents[name], int(start), int(end))
            for item in items:
                add_item(sentence, item.split())
            yield sentence


def add_item(sentence: Labelled, parts: list[str]) -> None:
    """Give ``sentence`` the item that is written as ``parts``."""
    if parts[0].startswith("e"):
        sentence.events.append(_event(parts))
    elif parts[1] == "=":
        sentence.antecedents[int(parts[0])] = list(map(int, parts[2::2]))
    else:
        stance = LinkStance[parts[3].upper()] if parts[3:] else LinkStance.ASSERTED
        sentence.links.append(Link(int(parts[0]), Tie[parts[1].upper()], int(parts[2]), stance))


def _event(parts: list[str]) -> Event:
    event, place = Event(int(parts[0][1:])), 0
    for part in parts[1:]:
        if part == "t^":
            event.follows = True
        elif part.isalpha():
            event.stance = EventStance[part.upper()]
        elif named := _NAMED_WORD.fullmatch(part):
            place = int(named[2])
            event.roles[place] = Role.TIME if named[1] == "t" else Role[named[1].upper()]
        else:
            entity, letters = part.split("=")
            event.roles.setdefault(int(entity), Role.PARTICIPANT)
            event.locations[int(entity), place] = letters
    return event
