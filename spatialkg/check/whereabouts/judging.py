"""Judges a claim about someone's whereabouts: "Otieno was in Kenya on 3 May 2021"."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from spatialkg.check.knowledge import Bearer, Knowledge
from spatialkg.check.names import Name, Names
from spatialkg.check.verdict import Evidence, Outcome, Verdict
from spatialkg.check.whereabouts.sightings import Sighting
from spatialkg.check.whereabouts.tracks import Finding, Track, tracks_of
from spatialkg.check.wording import evidence_of
from spatialkg.extract.annotation import Certainty, EntityKind, Period, Span
from spatialkg.extract.certainty import is_certain, is_yes
from spatialkg.extract.time.dates import find_times
from spatialkg.extract.time.periods import read_period
from spatialkg.kg.presence.short_names import is_short_for
from spatialkg.reason import rcc

__all__ = ["judge_whereabouts"]

_NOT = r"(?P<not>n['’]t| not| never| no longer)?"
_AT = "(?:in|at|inside|aboard|on)"
_FORMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<who>.+?) (?:(?P<now>is|are)|was|were){_NOT}(?: still| present)? {_AT} (?P<where>.+)",
        rf"(?P<who>.+?) (?:has|have|had){_NOT} been (?:{_AT}|to) (?P<where>.+)",
        rf"(?:(?P<now>is|are)|was|were) (?P<who>.+?)(?: ever)? {_AT} (?P<where>.+)",
        r"(?P<who>.+?)(?P<not> never| did not| didn['’]t)? (?:(?P<visit>visit(?:ed)?)|(?P<from>left|leave)"
        r"|(?P<to>(?:went|go|came|come|travel(?:l?ed)?) to|arrived? (?:in|at)|reach(?:ed)?|enter(?:ed)?))"
        r" (?P<where>.+)",
    )
]
_BEFORE_A_TIME = re.compile(r",? ?\b(?:(?:on|in|at|during|from|between) )?(?:the )?$", re.IGNORECASE)
_BETWEEN_TIMES = re.compile(r"[ ,]*(?:(?:on|at|of) )?(?:the )?", re.IGNORECASE)
_EVIDENCE_SHOWN = 3


@dataclass(frozen=True, slots=True)
class _Claim:
    who: str
    where: str
    when: str | None
    negated: bool
    now: bool
    movement: str | None
    """Is "to" or "from" if it claims more than a presence."""


def judge_whereabouts(text: str, knowledge: Knowledge) -> Verdict | None:
    """The verdict on a claim about an entity of the store; None if it is not understood as one.

    Only certain facts decide. Probable ones are given as the evidence of an unknown verdict.
    """
    if not (claim := _read(text)):
        return None
    tracks = tracks_of(knowledge, claim.who)
    if claim.now and not any(track.kind is EntityKind.PERSON for track in tracks):
        # "Jordan is in Asia" is about a place, unless the store knows a person of that name.
        subject = Names(knowledge).read(Span(0, len(claim.who), claim.who))
        if not tracks or (subject and subject.candidates):
            return None
    if not tracks:
        return _unknown(text, f'no store tells where "{claim.who}" was')
    period = read_period(claim.when) if claim.when else None
    if claim.when and period is None:
        return _unknown(text, f'"{claim.when}" is not one date: give it in full, as in "3 May 2021"')
    name = Names(knowledge).read(Span(0, len(claim.where), claim.where), cased=not text.islower())
    if not (name and name.candidates):
        return _unknown(text, f'no such place as "{claim.where}" is known')
    trials = [_Trial(claim, period, track, name) for track in tracks]
    decided = {trial.outcome for trial in trials} - {Outcome.UNKNOWN}
    names = {track.name for track in tracks}
    several = not all(is_short_for(each, max(names, key=len)) for each in names)
    outcome = Outcome.consensus([trial.outcome for trial in trials] if several else decided)
    telling = [trial for trial in trials if trial.outcome in decided] or [t for t in trials if t.findings]
    evidence = [each for trial in telling[:_EVIDENCE_SHOWN] for each in trial.evidence()]
    if outcome is Outcome.UNKNOWN:
        evidence.append(Evidence(_why_unknown(claim, telling, bool(decided)), "reading"))
    readings = (knowledge.reading(claim.where, trial.place) for trial in telling or trials[:1])
    verdict = outcome.opposite if claim.negated else outcome
    return Verdict(text, verdict, tuple(dict.fromkeys(evidence)), tuple(dict.fromkeys(readings)))


class _Trial:
    """The affirmative of a claim, tested against one track."""

    def __init__(self, claim: _Claim, period: Period | None, track: Track, name: Name) -> None:
        self._claim, self._period, self._track = claim, period, track
        seen = {sighting.place.iri for sighting in track.sightings}
        own = [each for each in name.candidates if each.iri in seen]
        # The Paris that this entity's documents speak of is the one meant, however obscure.
        readings = [(place, self._findings(place)) for place in own or name.likely[:_EVIDENCE_SHOWN]]
        self.place, self.findings = max(readings, key=lambda each: _strength(each[1]))
        labels = {label for label, _ in self.findings}
        denied = all(any(label is Certainty.CERT_NO for label, _ in found) for _, found in readings)
        self.outcome = Outcome.of(supported=Certainty.CERT_YES in labels, refuted=denied)
        if self.outcome is Outcome.REFUTED and any(map(is_yes, labels)):
            self.outcome = Outcome.UNKNOWN

    def evidence(self) -> list[Evidence]:
        """The strongest sightings, each with the relation that ties its place to the claim's."""
        found = []
        best = sorted(self.findings, key=lambda finding: not is_certain(finding[0]))
        for label, sighting in best[:_EVIDENCE_SHOWN]:
            if sighting and (is_certain(label) or self.outcome is Outcome.UNKNOWN):
                found += [replace(evidence_of(sighting.claim), text=str(sighting)), *self._ties(sighting)]
        return found

    def _findings(self, place: Bearer) -> list[Finding]:
        claim = self._claim
        if claim.now and self._period is None:
            return [finding for finding in [self._track.now(place)] if finding[1]]
        return [
            (label, sighting)
            for label, sighting in self._track.during(place, self._period)
            if sighting and (not is_yes(label) or self._moves(sighting, place))
        ]

    def _moves(self, sighting: Sighting, place: Bearer) -> bool:
        """Who went to Nairobi went to Kenya, but who left Nairobi need not have left Kenya."""
        if self._claim.movement == "from":
            return sighting.movement == "from" and sighting.place.iri == place.iri
        return self._claim.movement is None or sighting.movement == "to" or sighting.verb == "visit"

    def _ties(self, sighting: Sighting) -> list[Evidence]:
        records, ends = self._track.knowledge.records, (sighting.place.iri, self.place.iri)
        if records and ends[0] != ends[1]:
            for relation in (rcc.PART, rcc.HAS_PART, rcc.DISCRETE):
                if premises := records.premises(*ends, relation):
                    return list(map(evidence_of, premises))
        return []


def _strength(findings: list[Finding]) -> tuple[bool, bool]:
    return any(label is Certainty.CERT_YES for label, _ in findings), bool(findings)


def _why_unknown(claim: _Claim, telling: list[_Trial], decided: bool) -> str:
    if decided:
        return f'the answer depends on which "{claim.who}" is meant'
    leanings = {is_yes(label) != claim.negated for trial in telling for label, _ in trial.findings}
    if len(leanings) == 1:
        return f"it is {'probable' if leanings.pop() else 'improbable'}, but not certain"
    return "the sources disagree" if leanings else f'nothing that is known of "{claim.who}" decides it'


def _unknown(text: str, reason: str) -> Verdict:
    return Verdict(text, Outcome.UNKNOWN, (Evidence(reason, "reading"),))


def _read(text: str) -> _Claim | None:
    words, when = _without_time(text.rstrip(" .!?"))
    for form in _FORMS:
        if match := form.fullmatch(words):
            parts = match.groupdict()
            movement = (
                "from" if parts.get("from") else "to" if parts.get("to") or parts.get("visit") else None
            )
            return _Claim(
                match["who"], match["where"], when, bool(parts.get("not")), bool(parts.get("now")), movement
            )
    return None


def _without_time(text: str) -> tuple[str, str | None]:
    """The claim without the words for a time at its start or its end, and those words."""
    spans = [stated.span for stated in find_times(text)]
    if not spans or not all(_BETWEEN_TIMES.fullmatch(text, a.end, b.start) for a, b in pairwise(spans)):
        return text, None
    start, end = spans[0].start, spans[-1].end
    head, tail = _BEFORE_A_TIME.sub("", text[:start]).rstrip(" ,"), text[end:].lstrip(" ,")
    return (text, None) if head and tail else (head or tail, text[len(head) : end].strip(" ,"))
