"""Judges the spatial claims of a sentence, whether the grammar or the tagger read them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from spatialkg.check.bearings import judge_bearing, wild_miss
from spatialkg.check.choosing import CONTAINMENTS, Pair, choose, named_container, read_together
from spatialkg.check.claim_names import Name, Names
from spatialkg.check.descriptions import judge_description
from spatialkg.check.knowledge import Candidate, Knowledge
from spatialkg.check.propositions import (
    METRIC,
    AllOf,
    AnyOf,
    Atom,
    Not,
    Predication,
    Proposition,
    StatedClaim,
    Unchecked,
    atoms_of,
)
from spatialkg.check.topological_tests import explain_topology, judge_topology
from spatialkg.check.verdict import Evidence, NameReading, Outcome, Part
from spatialkg.check.wording import evidence_of
from spatialkg.extract.annotation import Span
from spatialkg.extract.generic_words import names_any_part
from spatialkg.kg.claims import Claim
from spatialkg.reason.deadline import UndecidedError

__all__ = ["is_borne_out", "judge_claims"]

_READINGS_SHOWN = _DISPUTES_SHOWN = 3


def judge_claims(
    claims: Sequence[StatedClaim],
    knowledge: Knowledge,
    groundings: Mapping[Span, Candidate] | None = None,
    *,
    suggest: bool = True,
) -> list[tuple[StatedClaim, Part]]:
    """The verdicts on the claims of one sentence, in which each name has one reading.

    ``groundings`` are the tagger's readings of the names, and are kept wherever they make a claim true.
    An implied claim is given only if it decides what the stated ones do not. With ``suggest``, the
    evidence of an unknown verdict has the names for which one of the claim's may be a slip.
    """
    trial = _Trial([claim.proposition for claim in claims], knowledge, groundings or {}, suggest)
    judged: list[tuple[StatedClaim, Part]] = []
    for claim in sorted(claims, key=lambda claim: claim.implied):
        part = trial.part(claim)
        if not (claim.implied and part.verdict in (Outcome.UNKNOWN, *(each.verdict for _, each in judged))):
            judged.append((claim, part))
    return judged


def is_borne_out(
    claims: Sequence[StatedClaim], knowledge: Knowledge, groundings: Mapping[Span, Candidate]
) -> bool:
    """Whether ``groundings`` alone show that ``judge_claims`` refutes none of a sentence's claims."""

    def holds(atom: Atom, affirmed: bool) -> bool:
        if not (atom.subject.candidates and atom.object.candidates):
            return True
        pair, asserted = _grounded(atom, groundings), Outcome.SUPPORTED if affirmed else Outcome.REFUTED
        return pair is not None and _test(atom, pair, knowledge) is asserted

    refutable = (claim.proposition for claim in claims if not _has_caveat(claim.proposition))
    return all(holds(*each) for proposition in refutable for each in atoms_of(proposition))


class _Trial:
    """Judges the propositions of a sentence, and gathers the evidence and readings of each."""

    def __init__(
        self,
        propositions: Sequence[Proposition],
        knowledge: Knowledge,
        groundings: Mapping[Span, Candidate],
        suggest: bool,
    ) -> None:
        self._knowledge, self._groundings, self._suggest = knowledge, groundings, suggest
        self._evidence: list[Evidence] = []
        self._readings: list[NameReading] = []
        self._picked: dict[Span, tuple[Candidate, ...]] = {}
        placing = [
            (atom, affirmed != (atom.relation is Predication.OUTSIDE))
            for atom, affirmed in atoms_of(AllOf(tuple(propositions)))
            if atom.relation in CONTAINMENTS
        ]
        # A container picks the namesake for the whole sentence: "Paris is in Texas and west of Atlanta".
        affirmed = [atom for atom, inside in placing if inside]
        self._pick_grounded(affirmed)
        self._pick_together(affirmed)
        for atoms in (affirmed, [atom for atom, inside in placing if not inside]):
            self._pick_named(atoms)

    def part(self, claim: StatedClaim) -> Part:
        self._evidence, self._readings = [], []
        try:
            outcome = self._judge(claim.proposition, affirmed=True)
        except UndecidedError as error:
            outcome = self._unknown(str(error))
        evidence, readings = tuple(dict.fromkeys(self._evidence)), tuple(dict.fromkeys(self._readings))
        return Part(claim.span.text, outcome, claim.span.start, claim.span.end, evidence, readings)

    def _pick_grounded(self, atoms: list[Atom]) -> None:
        for atom in atoms:
            pair = _grounded(atom, self._groundings)
            if pair and pair[0] != pair[1] and self._knowledge.lies_in(*pair, partly=True):
                self._picked |= {atom.subject.span: (pair[0],), atom.object.span: (pair[1],)}

    def _pick_together(self, atoms: list[Atom]) -> None:
        """Chains: "Vancouver, Alberta, Canada" is about Canada's Vancouver."""
        pairs = [(atom.subject, atom.object) for atom in map(self._narrowed, atoms)]
        if {outer.span for _, outer in pairs} & {inner.span for inner, _ in pairs}:
            for span, name in read_together(pairs, self._knowledge).items():
                if name.settled and name.candidates and not name.is_own:
                    self._picked[span] = name.candidates

    def _pick_named(self, atoms: list[Atom]) -> None:
        picks: defaultdict[Span, dict[Candidate, None]] = defaultdict(dict)
        for atom in map(self._narrowed, atoms):
            known = atom.subject.candidates and atom.object.candidates
            is_open = known and atom.subject.span not in self._picked
            if is_open and (pair := named_container(atom, self._knowledge)):
                picks[atom.subject.span][pair[0]] = None
        for span, (first, *others) in picks.items():
            # Two documents' factories do not add up to one that is in both their countries.
            self._picked[span] = (first, *(each for each in others if each.entry and first.entry))

    def _judge(self, proposition: Proposition, *, affirmed: bool) -> Outcome:
        match proposition:
            case Not(part):
                return self._judge(part, affirmed=not affirmed).opposite
            case AllOf(parts):
                return Outcome.conjunction([self._judge(part, affirmed=affirmed) for part in parts])
            case AnyOf(parts):
                outcomes: list[Outcome] = []
                for part in parts:
                    # A caveat is of interest only where it stands in the way of a refutation.
                    idle = isinstance(part, Unchecked) and Outcome.UNKNOWN in outcomes
                    if Outcome.SUPPORTED not in outcomes and not idle:
                        outcomes.append(self._judge(part, affirmed=affirmed))
                return Outcome.conjunction(outcome.opposite for outcome in outcomes).opposite
            case Unchecked(reason):
                return self._unknown(reason)
            case Atom():
                return self._atom(proposition, Outcome.SUPPORTED if affirmed else Outcome.REFUTED)

    def _narrowed(self, atom: Atom) -> Atom:
        def narrowed(name: Name) -> Name:
            picked = self._picked.get(name.span)
            return replace(name, candidates=picked, settled=True) if picked else name

        subject = atom.subject.described_as(noun) if (noun := _noun(atom)) else atom.subject
        return replace(atom, subject=narrowed(subject), object=narrowed(atom.object))

    def _unknown(self, reason: str) -> Outcome:
        self._evidence.append(Evidence(reason, "reading"))
        return Outcome.UNKNOWN

    def _atom(self, stated: Atom, asserted: Outcome) -> Outcome:
        atom = self._narrowed(stated)
        outcome = self._decide(stated, atom, asserted)
        for name in (atom.subject, atom.object) if self._suggest and outcome is Outcome.UNKNOWN else ():
            if _is_proper(name.span.text) and (spellings := Names(self._knowledge).suggestions(name)):
                self._unknown(f'by "{name.span.text}", did you mean {" or ".join(spellings)}?')
        return outcome

    def _decide(self, stated: Atom, atom: Atom, asserted: Outcome) -> Outcome:
        if missing := [name for name in (atom.subject, atom.object) if not name.candidates]:
            return self._unknown(self._not_known(missing[0].span.text))
        if (pair := _grounded(atom, self._groundings)) and _test(atom, pair, self._knowledge) is asserted:
            self._explain(stated, pair, asserted)
            return asserted
        choice = choose(atom, self._knowledge, lambda pair: _test(atom, pair, self._knowledge))
        if not choice.pairs:
            return self._unknown(choice.doubt or "too many places bear these names")
        outcomes = {pair: _test(atom, pair, self._knowledge) for pair in choice.pairs}
        firsts = {outcome: pair for pair, outcome in reversed(outcomes.items())}
        for pair in [pair for pair in outcomes if pair in firsts.values()][:_READINGS_SHOWN]:
            self._explain(stated, pair, outcomes[pair])
        if len(firsts) > 1:
            return self._unknown("the answer depends on which namesake is meant")
        outcome = outcomes[choice.pairs[0]]
        doubt = outcome is Outcome.REFUTED and (
            choice.doubt or wild_miss(stated, choice.pairs[0], self._picked) or self._any_part(atom)
        )
        return self._unknown(doubt) if doubt else outcome

    def _any_part(self, atom: Atom) -> str | None:
        names = (name for name in (atom.subject, atom.object) if not (name.settled or name.is_own))
        texts = (
            name.span.text for name in names if names_any_part(self._knowledge.gazetteer, name.span.text)
        )
        return next((f'many places have a part called "{text}"' for text in texts), None)

    def _not_known(self, name: str) -> str:
        if _is_proper(name) and self._knowledge.gazetteer.has_name(name):
            return f'"{name}" is read as another place than any of that name in the gazetteer'
        return f'no such place as "{name}" is known'

    def _explain(self, atom: Atom, pair: Pair, outcome: Outcome) -> None:
        for name, place in zip((atom.subject, atom.object), pair, strict=True):
            self._readings.append(self._knowledge.reading(name.span.text, place))
            self._evidence += self._namesake(name, place)
        if atom.description and (why := judge_description(atom.description, pair[0], self._knowledge)[1]):
            self._evidence.append(why)
        if atom.relation in METRIC:
            self._explain_bearing(atom, pair)
        else:
            self._evidence += explain_topology(atom, *pair, self._knowledge)
        if outcome is Outcome.UNKNOWN:
            disputed = self._disputed(*pair) or self._disputed(*reversed(pair))
            self._evidence += (evidence_of(claim, disputed=True) for claim in disputed[:_DISPUTES_SHOWN])
            if disputed:
                self._unknown("what is disputed is set aside, as it conflicts with other claims")
            elif self._evidence[-1].source not in ("reading", "inference"):
                self._unknown("that neither supports the claim nor refutes it")

    def _disputed(self, a: Candidate, b: Candidate) -> list[Claim]:
        """What was set aside about a store's own place. Of a listed one the gazetteer's word stands."""
        return [] if a.entry else self._knowledge.disputed_about(a, b)

    def _explain_bearing(self, atom: Atom, pair: Pair) -> None:
        bearing = judge_bearing(atom.relation, atom.offset, *pair, self._knowledge)
        self._evidence += map(evidence_of, bearing.grounds)
        if bearing.measurement:
            self._evidence.append(bearing.measurement)
            if bearing.outcome is Outcome.UNKNOWN:
                self._unknown("that is too far from the claim to support it, and too near to refute it")
        elif not bearing.grounds:
            self._unknown(f"no direction or distance from {pair[1].label} to {pair[0].label} is known")
        elif bearing.outcome is Outcome.UNKNOWN:
            self._unknown("what the documents say does not decide it")

    def _namesake(self, name: Name, place: Candidate) -> Iterator[Evidence]:
        """A warning, if the verdict rests on a lesser namesake of a famous place."""
        if place.entry and (famous := name.namesakes.overshadowing(place.entry)):
            meant, other = (self._knowledge.describe(each) for each in (place, Candidate.of(famous)))
            yield Evidence(f"this rests on a namesake: {meant}, and not the better-known {other}", "reading")


def _has_caveat(proposition: Proposition) -> bool:
    return isinstance(proposition, AnyOf) and any(isinstance(part, Unchecked) for part in proposition.parts)


def _grounded(atom: Atom, groundings: Mapping[Span, Candidate]) -> Pair | None:
    a, b = (groundings.get(name.span) for name in (atom.subject, atom.object))
    return (a, b) if a and b else None


def _test(atom: Atom, pair: Pair, knowledge: Knowledge) -> Outcome:
    if atom.relation in METRIC:
        outcome = judge_bearing(atom.relation, atom.offset, *pair, knowledge).outcome
    else:
        outcome = judge_topology(atom, *pair, knowledge)
    if atom.description:
        fits, _ = judge_description(atom.description, pair[0], knowledge)
        return Outcome.conjunction([outcome, fits])
    return outcome


def _noun(atom: Atom) -> str | None:
    """The kind of place that an atom takes its subject to be."""
    if atom.description:
        return atom.description.noun
    return "city" if atom.relation is Predication.CAPITAL_OF else None


def _is_proper(name: str) -> bool:
    return not name.removeprefix("The ").islower()
