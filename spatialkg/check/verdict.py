"""The answer to a claim, with its evidence and the reading of each name."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

__all__ = ["Evidence", "NameReading", "Outcome", "Verdict", "indented"]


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
class Verdict:
    """Whether a claim is supported, refuted or unknown. Only a supported one is true in an ``if``."""

    claim: str
    verdict: Outcome
    evidence: tuple[Evidence, ...] = ()
    readings: tuple[NameReading, ...] = ()

    def __bool__(self) -> bool:
        return self.verdict is Outcome.SUPPORTED

    def __str__(self) -> str:
        lines = [str(evidence) for evidence in self.evidence]
        lines += [f'"{reading.name}" is read as {reading.place}' for reading in self.readings]
        return indented(f"{self.verdict}: {self.claim}", lines)

    def to_json(self) -> dict[str, Any]:
        """What ``verify --format json`` prints."""
        return asdict(self)


def indented(heading: str, lines: Iterable[str]) -> str:
    """A heading over its lines. Line breaks and terminal codes in users' text become spaces."""
    return "\n  ".join(re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", line) for line in (heading, *lines))
