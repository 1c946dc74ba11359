"""Judges claims about people and events: "Otieno flew to Kenya", "62 cases were reported in Kigali".

Only certain, undisputed facts decide. Probable ones are given as the evidence of an unknown verdict.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from spatialkg.check.claim_names import Name, Names
from spatialkg.check.knowledge import Candidate, Knowledge
from spatialkg.check.verdict import Evidence, Outcome, Verdict
from spatialkg.check.whereabouts.allegations import Act, Allegation, allegations_in
from spatialkg.check.whereabouts.short_claims import read_short_claim
from spatialkg.check.whereabouts.witnesses import EventWitness, Testimony, TrackWitness, Witness
from spatialkg.check.wording import evidence_of
from spatialkg.extract.annotation import Annotation, Certainty, EntityKind, Span
from spatialkg.extract.certainty import is_certain, is_yes
from spatialkg.kg.identifiers import number
from spatialkg.kg.presence.entity_names import by_fullest_name
from spatialkg.kg.presence.rules import Rules
from spatialkg.kg.presence.tracks import Track, tracks_of
from spatialkg.reason import rcc

if TYPE_CHECKING:
    from spatialkg.kg.records import Records

__all__ = ["judge_events", "judge_whereabouts"]

_SHOWN = 3


def judge_events(annotation: Annotation, knowledge: Knowledge) -> list[tuple[Span, Verdict]]:
    """A verdict on each claim that a tagged text makes about where someone was or something happened.

    Each comes with the words that make the claim. Without a store there are none.
    """
    if (records := knowledge.records) is None:
        return []
    judge = _Judge(knowledge, records)
    return list(
        dict.fromkeys((span, judge.verdict(span.text, each)) for span, each in allegations_in(annotation))
    )


def judge_whereabouts(text: str, knowledge: Knowledge) -> Verdict | None:
    """The verdict on a short claim or question, read without the language model.

    None unless all of it is understood, as a claim about an entity of the store and a known place.
    """
    if (records := knowledge.records) is None or (allegation := read_short_claim(text)) is None:
        return None
    judge = _Judge(knowledge, records, cased=not text.islower())
    tracks = judge.tracks(allegation.who)
    if not (tracks and judge.named(allegation.where)):
        return None
    # "Jordan is in Asia" is about a place, unless the store knows a person of that name.
    is_a_person = any(each.kind is EntityKind.PERSON for each in tracks)
    if allegation.now and not is_a_person and judge.named(allegation.who):
        return None
    return judge.verdict(text, allegation)


class _Judge:
    def __init__(self, knowledge: Knowledge, records: "Records", *, cased: bool = True) -> None:
        self._knowledge, self._records, self._cased = knowledge, records, cased
        self._rules = Rules(records)
        self.tracks = cache(lambda name: tracks_of(records, name))

    def named(self, words: str) -> Name | None:
        """Some words as the name of a place, if any place bears it."""
        name = Names(self._knowledge).read(Span(0, len(words), words), cased=self._cased)
        return name if name and name.candidates else None

    def verdict(self, text: str, allegation: Allegation) -> Verdict:
        if allegation.doubt:
            return _unknown(text, allegation.doubt)
        witnesses: Sequence[Witness]
        if allegation.act is Act.EVENT:
            witnesses, namesakes = [EventWitness(self._records, self._rules, allegation)], False
        elif tracks := self.tracks(allegation.who):
            witnesses, namesakes = [TrackWitness(each, allegation) for each in tracks], _differ(tracks)
        else:
            return _unknown(text, f'no store tells where "{allegation.who}" was')
        hearings = list(filter(None, (self._hear(each, allegation) for each in witnesses)))
        if not hearings:
            return _unknown(text, f'no such place as "{allegation.where}" is known')
        decided = {each.outcome for each in hearings} - {Outcome.UNKNOWN}
        outcome = Outcome.consensus([each.outcome for each in hearings] if namesakes else decided)
        telling = [each for each in hearings if each.outcome in decided] or [
            h for h in hearings if h.testimony
        ]
        evidence = [each for hearing in telling[:_SHOWN] for each in self._evidence(hearing)]
        if outcome is Outcome.UNKNOWN:
            evidence.append(Evidence(_why_unknown(allegation, telling, decided=bool(decided)), "reading"))
        elif allegation.has_activity:
            evidence.append(
                Evidence(f'only where "{allegation.who}" was is judged, not what they did', "reading")
            )
        readings = (self._knowledge.reading(each.words, each.place) for each in telling or hearings[:1])
        verdict = outcome.opposite if allegation.negated else outcome
        return Verdict(text, verdict, tuple(dict.fromkeys(evidence)), tuple(dict.fromkeys(readings)))

    def _hear(self, witness: Witness, allegation: Allegation) -> "_Hearing | None":
        """The affirmative of an allegation, put to one witness under each reading of its place."""
        if readings := self._readings(allegation, witness.places()):
            return _Hearing(
                allegation.where, [(each, witness.testify(self._number(each))) for each in readings]
            )
        # Who was not in Kisumu was not at "a clinic in Kisumu"; who was, need not have been.
        if hearing := allegation.container and self._hear(witness, allegation.container):
            hearing.testimony = [each for each in hearing.testimony if not is_yes(each.label)]
            hearing.outcome = Outcome.REFUTED if hearing.outcome is Outcome.REFUTED else Outcome.UNKNOWN
        return hearing or None

    def _readings(self, allegation: Allegation, seen: set[str]) -> Sequence[Candidate]:
        """The Paris that the witness's documents speak of is the one meant, unless the claim says which."""
        entry = self._knowledge.gazetteer.entry(allegation.gazref) if allegation.gazref else None
        suggested = [Candidate.of(entry)] if entry else []
        name = self.named(allegation.where)
        candidates = [*suggested, *(name.candidates if name else ())]
        likely = suggested or list(name.likely[:_SHOWN] if name else ())
        if allegation.container and (outer := self._readings(allegation.container, seen)):
            candidates = [
                each for each in candidates if any(self._knowledge.lies_in(each, whole) for whole in outer)
            ]
            likely = suggested or candidates[:_SHOWN]
        return list(dict.fromkeys(each for each in candidates if each.iri in seen)) or likely

    def _number(self, place: Candidate) -> int:
        return self._records.statements.background.know(place.entry) if place.entry else number(place.iri)

    def _evidence(self, hearing: "_Hearing") -> Iterable[Evidence]:
        """The strongest testimony, each with the relation that ties its place to the claim's."""
        for each in sorted(hearing.testimony, key=lambda each: not is_certain(each.label))[:_SHOWN]:
            if is_certain(each.label) or hearing.outcome is Outcome.UNKNOWN:
                yield each.evidence
                if each.place and each.place != hearing.place.iri:
                    yield from self._ties(each.place, hearing.place.iri)

    def _ties(self, a: str, b: str) -> Iterable[Evidence]:
        premises = (self._records.premises(a, b, label) for label in (rcc.PART, rcc.HAS_PART, rcc.DISCRETE))
        return map(evidence_of, next(filter(None, premises), ()))


class _Hearing:
    """What one witness says. One reading of the place can support a claim, but only all can refute it."""

    def __init__(self, words: str, readings: list[tuple[Candidate, list[Testimony]]]) -> None:
        self.words = words
        self.place, self.testimony = max(
            readings, key=lambda each: (_has(each[1], Certainty.CERT_YES), bool(each[1]))
        )
        denied = all(_has(testimony, Certainty.CERT_NO) for _, testimony in readings)
        self.outcome = Outcome.of(supported=_has(self.testimony, Certainty.CERT_YES), refuted=denied)
        if self.outcome is Outcome.REFUTED and _has(self.testimony, Certainty.PROB_YES):
            self.outcome = Outcome.UNKNOWN


def _has(testimony: list[Testimony], label: Certainty) -> bool:
    return any(each.label is label for each in testimony)


def _differ(tracks: list[Track]) -> bool:
    """Whether they are of differently named people."""
    return len(set(by_fullest_name(each.name for each in tracks).values())) > 1


def _why_unknown(allegation: Allegation, telling: list[_Hearing], *, decided: bool) -> str:
    if decided:
        return f'the answer depends on which "{allegation.who}" is meant'
    labels = {each.label for hearing in telling for each in hearing.testimony} - {Certainty.UNK}
    leanings = {is_yes(label) != allegation.negated for label in labels}
    if len(leanings) == 1:
        return f"it is {'probable' if leanings.pop() else 'improbable'}, but not certain"
    if leanings:
        return "the sources disagree"
    if allegation.act is Act.EVENT:
        return "no store tells of just this event there"
    return f'nothing that is known of "{allegation.who}" decides it'


def _unknown(text: str, reason: str) -> Verdict:
    return Verdict(text, Outcome.UNKNOWN, (Evidence(reason, "reading"),))
