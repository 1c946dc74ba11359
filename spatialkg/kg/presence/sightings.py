"""What one claim says of an entity's whereabouts."""

from dataclasses import dataclass, field
from typing import Any

from spatialkg.extract.annotation import Anchor, Certainty, Period, Stance
from spatialkg.extract.certainty import is_no, is_yes
from spatialkg.kg.claims import LocationClaim, Node
from spatialkg.kg.claims.contents import Occurrence
from spatialkg.kg.presence.durations import period_in_words
from spatialkg.kg.presence.rules import Locus

__all__ = ["Sighting", "movement_of"]

_VERBS = {
    "to": "came to",
    "from": "left",
    "at": "was at",
    "not at": "was not at",
    "maybe at": "may have been at",
}
_PLANS = {"to": "is to come to", "from": "is to leave", "at": "is to be at", "not at": "is not to be at"}


@dataclass(frozen=True, slots=True)
class Sighting:
    """One claim that an entity was, or was not, at a place around an event."""

    claim: LocationClaim
    occurrence: Occurrence = field(repr=False)
    locus: Locus = field(repr=False)
    speaker: str | None = None
    disputed: bool = False
    named: bool = True
    """Whether the place has a name, and is not just "the shore"."""

    def __str__(self) -> str:
        verb = (_PLANS if self.planned else _VERBS)[self.movement]
        if self.claim.happened and (self.is_birth or self.is_death):
            verb = "was born at" if self.is_birth else "died at"
        words = [self.claim.subject.label, self.hedge, verb]
        words += ["a place near" if self.claim.near else "", self.place.label]
        words += [f"({period_in_words(self.period)})"] if self.period else []
        return " ".join(filter(None, words)) + (f", says {self.speaker}" if self.speaker else "")

    @property
    def place(self) -> Node:
        """The place that the text names."""
        return self.claim.object

    @property
    def period(self) -> Period | None:
        """When its event was."""
        return self.claim.period

    @property
    def present(self) -> bool:
        """Whether the entity is there at any of the three anchors."""
        return self.claim.affirms

    @property
    def undecided(self) -> bool:
        """Whether its place is only one of those where the entity may be."""
        return not self.claim.labels

    @property
    def hedge(self) -> str:
        """The word, if any, that says how sure it is."""
        return "" if self.certain or self.planned or self.undecided else "probably"

    @property
    def planned(self) -> bool:
        """Whether its event is still to happen."""
        return self.claim.stance is Stance.PLANNED

    @property
    def is_birth(self) -> bool:
        """Whether its event is the entity's birth."""
        return self.claim.subject.iri in self.occurrence.born

    @property
    def is_origin(self) -> bool:
        """Whether it only tells where the entity comes from, as "is a native of Leeds" does."""
        return self.claim.labels == {Anchor.BEFORE: Certainty.PROB_YES} and self.period is None

    @property
    def is_death(self) -> bool:
        """Whether its event is the entity's death."""
        return self.claim.subject.iri in self.occurrence.died

    @property
    def outcome(self) -> Certainty:
        """The label after the event or, failing that, during it. A stay with a stated end leaves it open."""
        stated = self.occurrence.event.period
        if stated and stated.throughout and stated.end and is_yes(self.claim.during):
            return Certainty.UNK if is_yes(self.claim.after) else self.claim.after
        return self.claim.during if self.claim.after is Certainty.UNK else self.claim.after

    @property
    def movement(self) -> str:
        """One of "to", "from", "at", "not at" and, for one of several alternatives, "maybe at"."""
        if self.undecided:
            return "maybe at"
        return movement_of(self.claim.before, self.claim.during, self.claim.after)

    @property
    def certain(self) -> bool:
        """Whether what ``movement`` says is certain."""
        if self.present:
            return Certainty.CERT_YES in self.claim.labels.values()
        return self.claim.during is Certainty.CERT_NO

    @property
    def presence(self) -> Certainty:
        """For one that is ``present``, the YES that it amounts to."""
        return Certainty.CERT_YES if self.certain else Certainty.PROB_YES

    def to_json(self) -> dict[str, Any]:
        """Its fields as plain values. Times are local, and ``end`` is exclusive."""
        claim, period = self.claim, self.period
        return {
            "place": self.place.label,
            "place_iri": self.place.iri,
            "near": claim.near,
            "movement": self.movement,
            "event": claim.event.label,
            "stance": claim.stance.value,
            **{anchor.value: getattr(claim, anchor).value for anchor in Anchor},
            "time": period and period_in_words(period),
            "begin": period and period.start and period.start.isoformat(),
            "end": period and period.end and period.end.isoformat(),
            "granularity": period and period.granularity.value,
            "speaker": self.speaker,
            "disputed": self.disputed,
            "confidence": claim.confidence,
            "document": claim.document,
            "quote": claim.quote,
        }


def movement_of(before: Certainty, during: Certainty, after: Certainty) -> str:
    """What three labels amount to: "to", "from", "at" or "not at"."""
    gone = is_no(after)
    if is_yes(after) and not is_yes(before) and not is_yes(during):
        return "to"
    if is_yes(before) and during is not Certainty.CERT_YES and (gone or during is after is Certainty.UNK):
        return "from"
    return "at" if any(map(is_yes, (before, during, after))) else "not at"
