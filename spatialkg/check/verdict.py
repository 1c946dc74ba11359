"""The answer to a claim, with its evidence and the reading of each name."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

__all__ = ["SCOPE", "Evidence", "NameReading", "Outcome", "Part", "Verdict", "indented", "printable"]


SCOPE = "Nothing but the spatial claims was judged."


class Outcome(StrEnum):
    """The three truth values, with Kleene's connectives."""

    SUPPORTED = "supported"
    REFUTED = "refuted"
    UNKNOWN = "unknown"

    @classmethod
    def of(cls, *, supported: bool, refuted: bool) -> "Outcome":
        """The outcome of two tests; unknown unless exactly one is passed."""
        if supported == refuted:
            return cls.UNKNOWN
        return cls.SUPPORTED if supported else cls.REFUTED

    @classmethod
    def conjunction(cls, outcomes: Iterable["Outcome"]) -> "Outcome":
        """Refuted if any is, and supported if all are."""
        present = set(outcomes)
        return cls.of(supported=present <= {cls.SUPPORTED}, refuted=cls.REFUTED in present)

    @classmethod
    def consensus(cls, outcomes: Iterable["Outcome"]) -> "Outcome":
        """What all agree on, or else unknown."""
        present = set(outcomes)
        return present.pop() if len(present) == 1 else cls.UNKNOWN

    @property
    def opposite(self) -> "Outcome":
        """The outcome of the negation."""
        return self.of(supported=self is self.REFUTED, refuted=self is self.SUPPORTED)


@dataclass(frozen=True, slots=True)
class Evidence:
    """One statement in plain words, and where it comes from."""

    text: str
    source: str
    """One of text, structured, correction, gazetteer, measurement, inference and reading."""
    document: str | None = None
    quote: str | None = None
    start: int | None = None
    end: int | None = None
    line: int | None = None
    confidence: float | None = None
    disputed: bool = False
    document_iri: str | None = None
    """It tells apart documents of one id from different files."""

    @classmethod
    def fact(cls, text: str) -> "Evidence":
        """A fact of the gazetteer, which quotes its own wording."""
        return cls(text, "gazetteer", "gazetteer", text)

    def __str__(self) -> str:
        text = f"{self.text} (disputed)" if self.disputed else self.text
        if self.document is None or self.quote is None or self.source == "gazetteer":
            return f"{text} [gazetteer]" if self.source == "gazetteer" else text
        where = self.document if self.line is None else f"{self.document}:{self.line}"
        return f'{text} [{where}: "{self.quote}"]'


@dataclass(frozen=True, slots=True)
class NameReading:
    """The place that a name in a claim was taken to mean."""

    name: str
    place: str
    """In words: "Lyon, a town in Rhône-Alpes, France"."""
    iri: str
    lat: float | None = None
    lon: float | None = None


@dataclass(frozen=True, slots=True)
class Part:
    """The verdict on one spatial claim of a text, whose words lie from ``start`` to ``end``."""

    text: str
    verdict: Outcome
    start: int
    end: int
    evidence: tuple[Evidence, ...] = ()
    readings: tuple[NameReading, ...] = ()

    def explanation(self) -> list[str]:
        """Its evidence and its readings, in words."""
        return _explanation(self.evidence, self.readings)


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether a claim is supported, refuted or unknown. Only a supported one is true in an ``if``."""

    claim: str
    verdict: Outcome
    evidence: tuple[Evidence, ...] = ()
    readings: tuple[NameReading, ...] = ()
    parts: tuple[Part, ...] = ()
    """One for each spatial claim found, in the order of the text."""

    @classmethod
    def of(cls, claim: str, parts: Iterable[Part]) -> "Verdict":
        """Refuted if a part is, supported if there are parts and all are, and otherwise unknown."""
        parts = tuple(sorted(parts, key=lambda part: (part.end, part.start)))
        if not parts:
            return cls(claim, Outcome.UNKNOWN, (Evidence("no spatial claim was found", "reading"),))
        outcome = Outcome.conjunction(part.verdict for part in parts)
        deciding_first = sorted(parts, key=lambda part: part.verdict is not outcome)
        evidence = dict.fromkeys(each for part in deciding_first for each in part.evidence)
        readings = dict.fromkeys(each for part in parts for each in part.readings)
        return cls(claim, outcome, tuple(evidence), tuple(readings), parts)

    def __bool__(self) -> bool:
        return self.verdict is Outcome.SUPPORTED

    def __str__(self) -> str:
        heading = f"{self.verdict}: {self.claim}"
        if len(self.parts) < 2:
            return indented(heading, [*_explanation(self.evidence, self.readings), SCOPE])
        parts = (indented(f"{part.verdict}: {part.text}", part.explanation()) for part in self.parts)
        lines = [line for part in parts for line in part.split("\n")]
        return "\n  ".join([printable(heading), *lines, SCOPE])

    def to_json(self) -> dict[str, Any]:
        """What ``verify --format json`` prints."""
        return asdict(self) | {"note": SCOPE}


def indented(heading: str, lines: Iterable[str]) -> str:
    """A heading over its lines."""
    return "\n  ".join(map(printable, (heading, *lines)))


def printable(text: str) -> str:
    """Users' text on one line. Its line breaks and terminal codes become spaces."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)


def _explanation(evidence: Iterable[Evidence], readings: Iterable[NameReading]) -> list[str]:
    return [*map(str, evidence), *(f'"{reading.name}" is read as {reading.place}' for reading in readings)]
