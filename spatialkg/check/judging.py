"""Judges a spatial claim: reads it, chooses among namesakes, and tests each atom."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from spatialkg.check.bearings import judge_bearing
from spatialkg.check.choosing import CONTAINMENTS, Pair, choose, named_container
from spatialkg.check.knowledge import Bearer, Knowledge
from spatialkg.check.names import Name, Names
from spatialkg.check.reading import read_claim
from spatialkg.check.statement import AllOf, AnyOf, Atom, Not, Relation, Statement, Unchecked
from spatialkg.check.topology import explain_topology, judge_topology
from spatialkg.check.verdict import Evidence, NameReading, Outcome, Verdict
from spatialkg.check.wording import evidence_of
from spatialkg.extract.annotation import Span
from spatialkg.reason.deadline import UndecidedError

__all__ = ["judge_spatial_claim"]

_METRIC = (Relation.OFFSET, Relation.FURTHER, Relation.NEAR)
_READINGS_SHOWN = 3


def judge_spatial_claim(claim: str, knowledge: Knowledge) -> Verdict | None:
    """The verdict on a claim about places; None if it is not understood as one."""
    try:
        statement = read_claim(claim, Names(knowledge))
        if statement is None:
            return None
        trial = _Trial(statement, knowledge)
        outcome = trial.judge(statement)
    except UndecidedError as error:
        return Verdict(claim, Outcome.UNKNOWN, (Evidence(str(error), "inference"),))
    return Verdict(claim, outcome, tuple(dict.fromkeys(trial.evidence)), tuple(dict.fromkeys(trial.readings)))


class _Trial:
    """Judges one statement, and gathers its evidence and readings."""

    def __init__(self, statement: Statement, knowledge: Knowledge) -> None:
        self.evidence: list[Evidence] = []
        self.readings: list[NameReading] = []
        self._knowledge = knowledge
        # A container picks the namesake for the whole clause: "Paris is in Texas and west of Atlanta".
        self._picked: defaultdict[Span, dict[Bearer, None]] = defaultdict(dict)
        for wanted in (True, False):
            taken = set(self._picked)
            for atom, affirmed in _atoms(statement, affirmed=True):
                eligible = (
                    affirmed is wanted and atom.relation in CONTAINMENTS and atom.subject.span not in taken
                )
                if eligible and atom.subject.candidates and (pair := named_container(atom, knowledge)):
                    self._picked[atom.subject.span][pair[0]] = None

    def judge(self, statement: Statement) -> Outcome:
        match statement:
            case Not(part):
                return self.judge(part).opposite
            case AllOf(parts):
                return Outcome.conjunction([self.judge(part) for part in parts])
            case AnyOf(parts):
                return Outcome.conjunction([self.judge(part).opposite for part in parts]).opposite
            case Unchecked(reason):
                return self._unknown(reason)
            case Atom():
                return self._atom(replace(statement, subject=self._narrowed(statement.subject)))

    def _narrowed(self, name: Name) -> Name:
        picked = self._picked.get(name.span)
        return replace(name, candidates=tuple(picked), settled=True) if picked and name.candidates else name

    def _unknown(self, reason: str) -> Outcome:
        self.evidence.append(Evidence(reason, "reading"))
        return Outcome.UNKNOWN

    def _atom(self, atom: Atom) -> Outcome:
        if missing := [name for name in (atom.subject, atom.object) if not name.candidates]:
            return self._unknown(f'no such place as "{missing[0].span.text}" is known')
        choice = choose(atom, self._knowledge, lambda pair: self._test(atom, pair))
        if not choice.pairs:
            return self._unknown("too many places bear these names")
        outcomes = {pair: self._test(atom, pair) for pair in choice.pairs}
        firsts = {outcome: pair for pair, outcome in reversed(outcomes.items())}
        for pair in [pair for pair in outcomes if pair in firsts.values()][:_READINGS_SHOWN]:
            self._explain(atom, pair)
        if len(firsts) > 1:
            return self._unknown("the answer depends on which namesake is meant")
        outcome = outcomes[choice.pairs[0]]
        return self._unknown(choice.doubt) if choice.doubt and outcome is Outcome.REFUTED else outcome

    def _test(self, atom: Atom, pair: Pair) -> Outcome:
        if atom.relation in _METRIC:
            return judge_bearing(atom.relation, atom.offset, *pair, self._knowledge).outcome
        return judge_topology(atom, *pair, self._knowledge)

    def _explain(self, atom: Atom, pair: Pair) -> None:
        for name, place in zip((atom.subject, atom.object), pair, strict=True):
            self.readings.append(self._knowledge.reading(name.span.text, place))
        if atom.relation not in _METRIC:
            self.evidence += explain_topology(atom, *pair, self._knowledge)
            return
        bearing = judge_bearing(atom.relation, atom.offset, *pair, self._knowledge)
        self.evidence += map(evidence_of, bearing.grounds)
        if bearing.measurement:
            self.evidence.append(bearing.measurement)
            if bearing.outcome is Outcome.UNKNOWN:
                self._unknown("that is too far from the claim to support it, and too near to refute it")
        elif not bearing.grounds:
            self._unknown(f"no direction or distance from {pair[1].label} to {pair[0].label} is known")


def _atoms(statement: Statement, *, affirmed: bool) -> Iterator[tuple[Atom, bool]]:
    match statement:
        case Atom():
            yield statement, affirmed == (statement.relation is not Relation.OUTSIDE)
        case Not(part):
            yield from _atoms(part, affirmed=not affirmed)
        case AllOf(parts) | AnyOf(parts):
            for part in parts:
                yield from _atoms(part, affirmed=affirmed)
