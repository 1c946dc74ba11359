"""Finds the solutions of triple patterns among the unstored triples."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from spatialkg.queries.entailment.context import Context
from spatialkg.queries.entailment.unstored import (
    ENTITY,
    FACT_PROPERTIES,
    MAX_ENTAILED,
    PLACE,
    RELATIONS,
    Terms,
    Triple,
    Unstored,
)
from spatialkg.queries.sparql.tree import Group, Pattern, Values, is_variable, mentioned

__all__ = ["Matches", "match_fact", "match_triple", "narrowest"]

_FACTS_PER_PLACE = 50
"""About how many entities it takes to have as many stored facts as one place."""


@dataclass(frozen=True, slots=True)
class Matches:
    """The unstored solutions of some patterns, and data that narrows the search for the stored ones."""

    unstored: Values
    hint: tuple[Values, ...] = ()


def narrowest(known: dict[str, Terms]) -> tuple[Values, ...]:
    """The variable with the fewest candidates, as inline data, if any has candidates."""
    options = [(len(values), term, values) for term, values in known.items() if values and is_variable(term)]
    return tuple(Values((term,), [(v,) for v in sorted(values)]) for _, term, values in sorted(options)[:1])


def match_fact(patterns: Sequence[Pattern], context: Context, unstored: Unstored) -> Matches:
    """Match patterns that share a subject, and whose predicates are all ``FACT_PROPERTIES``."""
    known: dict[str, Terms] = {}
    wanted: dict[str, set[str]] = {}

    def turn(pattern: Pattern) -> tuple[bool, bool]:
        # Properties with few values first: the class usually shows that no absence is wanted.
        return not FACT_PROPERTIES[str(pattern.predicate)], context.scans(pattern.object)

    for pattern in sorted(patterns, key=turn):
        name = str(pattern.predicate)
        possible = FACT_PROPERTIES[name]
        if ENTITY in wanted and name != PLACE and context.scans(pattern.object):
            continue  # An entity has few events, which is quicker than listing all that would do.
        values = context.candidates(pattern.object, partial(unstored.values, name))
        if values is None:
            continue
        if not values or (possible and possible.isdisjoint(values)):
            return Matches(Values((), ()))
        wanted[name] = values
        if not possible:
            known[pattern.object] = values
    if 0 < len(wanted.get(ENTITY, ())) <= _FACTS_PER_PLACE * len(wanted.get(PLACE, ())):
        known = {p.object: known.get(p.object) for p in patterns if p.predicate == ENTITY}
    subjects = known[patterns[0].subject] = context.candidates(patterns[0].subject)
    return Matches(
        _solutions(patterns, unstored.counted(unstored.facts(subjects, wanted), len(patterns))),
        narrowest(known),
    )


def match_triple(pattern: Pattern, context: Context, unstored: Unstored) -> Matches:
    """Match a pattern whose predicate is a variable, or one of the ``RELATIONS``."""
    names = {*RELATIONS, *FACT_PROPERTIES}
    if (allowed := context.candidates(str(pattern.predicate), lambda: names)) is not None:
        names &= allowed
    if not names:
        return Matches(Values((), ()))
    relations, properties = sorted(names & RELATIONS.keys()), sorted(names & FACT_PROPERTIES.keys())
    # A filter alone narrows an end only where the end is sure to be a place.
    domain = None if properties else unstored.places
    first, second = sorted((pattern.subject, pattern.object), key=context.scans)
    known = {first: context.candidates(first, domain)}
    if properties or not (context.scans(second) and unstored.is_affordable(known[first])):
        known[second] = context.candidates(second, domain)
    subjects, objects = known.get(pattern.subject), known.get(pattern.object)

    def triples() -> Iterator[Triple]:
        for starts, ends in _blocks(pattern, context, subjects, objects, unstored) if relations else ():
            yield from unstored.relations(relations, starts, ends)
        searches = [properties] if objects is None else [[name] for name in properties]
        for search in filter(None, searches):
            for fact in unstored.facts(subjects, {} if objects is None else {search[0]: objects}):
                yield from (triple for triple in fact if triple[1] in search)

    solutions = _solutions([pattern], ([triple] for triple in unstored.counted(triples())))
    return Matches(solutions, narrowest(known))


def _blocks(
    pattern: Pattern, context: Context, subjects: Terms, objects: Terms, unstored: Unstored
) -> list[tuple[Terms, Terms]]:
    """Sets of subjects and objects whose products cover the pairs that the query can use."""
    if subjects and objects and min(len(subjects), len(objects)) > 1:
        pairs = context.pairs(pattern.subject, pattern.object, MAX_ENTAILED)
        if pairs is not None:
            partners = defaultdict(set)
            for subject, partner in pairs:
                partners[subject].add(partner)
            return [({subject}, ends) for subject, ends in partners.items()]
    if subjects is None and not context.narrows(pattern.subject):
        subjects = context.candidates(pattern.subject, unstored.places)
    if objects is None and not context.narrows(pattern.object):
        objects = context.candidates(pattern.object, unstored.places)
    return [] if pattern.subject == pattern.object else [(subjects, objects)]


def _solutions(patterns: Sequence[Pattern], graphs: Iterable[Sequence[Triple]]) -> Values:
    """The solutions of the patterns in each of many tiny graphs."""
    variables = tuple(sorted(mentioned(Group(tuple(patterns)))))
    shapes = [(pattern.subject, str(pattern.predicate), pattern.object) for pattern in patterns]
    constants = {term: term for shape in shapes for term in shape if not is_variable(term)}
    found = []
    for triples in graphs:
        solutions = [constants]
        for s, p, o in shapes:
            solutions = [
                extended
                for solution in solutions
                for subject, predicate, value in triples
                if solution.get(p, predicate) == predicate
                and (extended := dict(solution)).setdefault(s, subject) == subject
                and extended.setdefault(p, predicate) == predicate
                and extended.setdefault(o, value) == value
            ]
        found += [tuple(map(solution.__getitem__, variables)) for solution in solutions]
    return Values(variables, found)
