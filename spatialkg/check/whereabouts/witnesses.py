"""What a store has to say to the affirmative of an allegation: by someone's track, or by its events."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

from spatialkg.check.verdict import Evidence
from spatialkg.check.whereabouts.allegations import Act, Allegation, content_words
from spatialkg.check.wording import evidence_of
from spatialkg.extract.annotation import Certainty, Period, Stance
from spatialkg.extract.certainty import at_most_probable, is_no, is_yes
from spatialkg.kg.claims import EventClaim, PresenceClaim
from spatialkg.kg.claims.contents import Occurrence
from spatialkg.kg.presence.durations import period_in_words, whole_period
from spatialkg.kg.presence.facts import Whereabouts
from spatialkg.kg.presence.rules import Locus, Rules
from spatialkg.kg.presence.sightings import Sighting
from spatialkg.kg.presence.tracks import Track

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["EventWitness", "Testimony", "TrackWitness", "Witness"]

_OTHERS = 3
"""How many documents are opened just to show where else such an event was."""


class Testimony(NamedTuple):
    """Something that bears on an allegation. With the label UNK it is only worth showing."""

    label: Certainty
    evidence: Evidence
    place: str | None = None
    """The IRI of the place through which it bears on the allegation's."""


class Witness(Protocol):
    """A source of testimony on one allegation."""

    def places(self) -> set[str]:
        """The IRIs of the places that it speaks of."""

    def testify(self, place: int) -> list[Testimony]:
        """What it says, if the allegation is about the place with this number."""


class TrackWitness:
    """One entity's track."""

    def __init__(self, track: Track, allegation: Allegation) -> None:
        self._track, self._allegation, self._rules = track, allegation, track.rules

    def places(self) -> set[str]:
        """The IRIs of the places of its sightings."""
        return {each.place.iri for each in self._track.sightings}

    def testify(self, place: int) -> list[Testimony]:
        """What its sightings, and the bounds of its life, say."""
        if self._allegation.act in (Act.BIRTH, Act.DEATH):
            return list(self._of_life(place))
        found = [
            Testimony(label, _shown(sighting), sighting.place.iri)
            for label, sighting in (*self._indications(place), *self._restated(place))
            if label is not Certainty.UNK and (not is_yes(label) or self._moves(sighting, place))
        ]
        if not any(is_yes(each.label) for each in found):
            found += self._beyond_life()
        set_aside = (
            each for each in self._track.sightings if each.disputed and self._rules.step(each.locus, place)
        )
        return found + [Testimony(Certainty.UNK, _shown(each)) for each in set_aside]

    def _indications(self, place: int) -> Iterator[tuple[Certainty, Sighting]]:
        period, track = self._allegation.period, self._track
        if self._allegation.near:
            close = (
                each for each in track.accepted if each.present and _is_near(each.claim, each.locus, place)
            )
            yield from ((_dated(each.presence, each.period, period), each) for each in close)
        elif self._allegation.now and track.death:  # "Is buried in"
            same = self._allegation.lemma if self._allegation.has_activity else None
            yield from (each for each in track.during(place, None) if each[1].occurrence.event.lemma == same)
        elif self._allegation.now:
            yield from filter(None, [track.now(place)])
        else:
            for label, sighting in track.during(place, period):
                too_short = period and period.throughout and not _lasts(sighting.occurrence, period)
                yield at_most_probable(label) if is_yes(label) and too_short else label, sighting

    def _restated(self, place: int) -> Iterator[tuple[Certainty, Sighting]]:
        """A text that says the same supports a claim, though it makes the presence only probable.

        So it is with "left for Madrid", and with hearsay that is claimed as hearsay.
        """
        allegation = self._allegation
        for each in () if allegation.now else self._track.accepted:
            as_firm = allegation.reported or not each.occurrence.hedged
            same_verb = each.occurrence.event.lemma == allegation.lemma
            if each.claim.happened and as_firm and same_verb and not each.certain:
                label = _at_or_near(
                    self._rules, Certainty.CERT_YES, each.claim, each.locus, place, allegation
                )
                yield _dated(label, each.period, allegation.period), each

    def _moves(self, sighting: Sighting, place: int) -> bool:
        """Who went to Nairobi went to Kenya, but who left Nairobi need not have left Kenya."""
        act, period = self._allegation.act, self._allegation.period
        if act is Act.PRESENCE:
            return True
        if period and sighting.period and sighting.period.throughout and not period.covers(sighting.period):
            return False  # A stay is no move on each of its days.
        if act is Act.DEPARTURE:
            return sighting.movement == "from" and sighting.locus.place == place
        was_away = is_no(sighting.claim.before) and not sighting.is_birth
        return sighting.movement == "to" or was_away or sighting.occurrence.event.lemma == "visit"

    def _beyond_life(self) -> Iterator[Testimony]:
        """Nobody is anywhere before their birth or after their death, though a body may be buried."""
        track, allegation = self._track, self._allegation
        period = allegation.period
        if bound := track.death if allegation.now else period and track.outside_life(period):
            found = self._of_bound(bound)
            yield (
                found._replace(label=Certainty.PROB_NO)
                if allegation.has_activity and bound is track.death
                else found
            )

    def _of_life(self, place: int) -> Iterator[Testimony]:
        """One is born, and dies, once: another place refutes the claim, and so does another date."""
        birth, period = self._allegation.act is Act.BIRTH, self._allegation.period
        told = [each for each in self._track.accepted if (each.is_birth if birth else each.is_death)]
        for each in told:
            if each.claim.happened and self._allegation.near:
                label = each.presence if _is_near(each.claim, each.locus, place) else Certainty.UNK
            elif not each.planned:
                label = each.presence if each.claim.happened else each.claim.during
                label = self._rules.implied(label, each.locus, place, exclusive=True)
            else:
                continue
            yield Testimony(_dated(label, each.period, period), _shown(each), each.place.iri)
        bound = self._track.birth if birth else self._track.death
        if bound and bound.period and period and not bound.period.overlaps(period):
            yield self._of_bound(bound)

    def _of_bound(self, bound: Occurrence) -> Testimony:
        when = f" ({period_in_words(bound.period)})" if bound.period else ""
        words = f"{self._track.name} {'was born' if bound is self._track.birth else 'died'}{when}"
        evidence = Evidence(
            words, "text", bound.node.document, bound.quote.text, bound.quote.start, bound.quote.end
        )
        return Testimony(Certainty.PROB_NO if bound.hedged else Certainty.CERT_NO, evidence)


class EventWitness:
    """The store's events that have the alleged one's verb.

    One is the same event only if its sentence has all that the claim says of it besides its place and time.
    Things of a kind happen in many places, so only a denial refutes.
    """

    def __init__(self, records: "Records", rules: Rules, allegation: Allegation) -> None:
        self._records, self._rules, self._allegation = records, rules, allegation

    def places(self) -> set[str]:
        """The IRIs of the places of such events."""
        return {iri for _, place in self._venues if (iri := self._records.iri(place))}

    def testify(self, place: int) -> list[Testimony]:
        """What the events at, in or around the place say; or else where the same is told of."""
        related = (iri for iri, venue in self._venues if not self._rules.apart(venue, place))
        found = [each for iri in dict.fromkeys(related) for each in self._in(iri, place)]
        others = list(dict.fromkeys(iri for iri, _ in self._venues))[:_OTHERS]
        found = found or [each for iri in others for each in self._in(iri, place)]
        return [each for each in found if each.label is not Certainty.UNK] or found

    @cached_property
    def _venues(self) -> list[tuple[str, int]]:
        return self._records.ledger.whereabouts.venues(self._allegation.lemma or "")

    @cached_property
    def _disputed(self) -> set[str]:
        return self._records.ledger.whereabouts.disputed_locations()

    def _in(self, document: str, place: int) -> Iterator[Testimony]:
        contents = self._records.contents(document)
        whereabouts = Whereabouts.of(contents)
        for claim in whereabouts.accepted(self._disputed):
            occurrence = contents.events.get(claim.subject.iri)
            same_verb = occurrence and occurrence.event.lemma == self._allegation.lemma
            if isinstance(claim, EventClaim) and occurrence and same_verb:
                label = self._says(claim, whereabouts.setting.locus(claim), place)
                words = content_words(occurrence.quote)
                same = self._allegation.words <= words
                if self._may_count_elsewhere(words, claim, whereabouts):
                    label = at_most_probable(label)
                if same and label is not Certainty.UNK:
                    yield Testimony(label, evidence_of(claim), claim.object.iri)
                elif same or label is not Certainty.UNK:
                    yield Testimony(Certainty.UNK, evidence_of(claim))

    def _may_count_elsewhere(
        self, words: frozenset[str], claim: EventClaim, whereabouts: Whereabouts
    ) -> bool:
        """Whether the alleged number may be another place's: "62 cases in Kigali and 3 in Huye"."""
        alleged = self._allegation.words
        if not (any(map(_is_number, alleged)) and any(map(_is_number, words - alleged))):
            return False
        others = (each for each in whereabouts.claims if each.start == claim.start)
        return any(each.object.iri != claim.object.iri for each in others)

    def _says(self, claim: EventClaim, locus: Locus, place: int) -> Certainty:
        period = self._allegation.period
        # That 62 cases "were reported" is just what the claim says too, so hearsay is no weaker than it.
        alike = claim.stance is Stance.REPORTED and self._allegation.reported
        label = Certainty.CERT_YES if alike else claim.certainty
        label = _at_or_near(self._rules, label, claim, locus, place, self._allegation)
        if is_yes(label):
            return _dated(label, claim.period, period)
        covered = claim.period.covers(period) if claim.period and period else claim.period is period
        return label if covered else Certainty.UNK


def _shown(sighting: Sighting) -> Evidence:
    return replace(evidence_of(sighting.claim, disputed=sighting.disputed), text=str(sighting))


def _is_number(word: str) -> bool:
    return word[0].isdigit() and " " not in word


def _is_near(claim: PresenceClaim, locus: Locus, place: int) -> bool:
    """Whether a claim puts its subject near a place, or at a site that is."""
    beside = locus.setting.beside.get(locus.place)
    return locus.place == place if claim.near else beside is not None and beside[0] == place


def _at_or_near(
    rules: Rules, label: Certainty, claim: PresenceClaim, locus: Locus, place: int, allegation: Allegation
) -> Certainty:
    """What a label says of being at a place, or near it if that is what is alleged."""
    if allegation.near:
        return label if _is_near(claim, locus, place) else Certainty.UNK
    return rules.implied(label, locus, place)


def _dated(label: Certainty, own: Period | None, alleged: Period | None) -> Certainty:
    """A YES holds for an alleged time only if its own lies within that."""
    within = alleged is None or (own is not None and alleged.covers(own))
    return label if within or not is_yes(label) else Certainty.UNK


def _lasts(occurrence: Occurrence, period: Period) -> bool:
    own = occurrence.event.period
    return any(each and each.throughout and each.covers(period) for each in (own, whole_period(occurrence)))
