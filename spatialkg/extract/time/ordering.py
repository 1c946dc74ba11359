"""The order of events that a text gives by its words and its sequence. Dates order events by themselves."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby, pairwise

from spatialkg.extract.annotation import EventOrder
from spatialkg.extract.clauses import WORDS, Tense, dependents, is_pluperfect, tense_of
from spatialkg.extract.syntax import Sentence, Word
from spatialkg.extract.time.arithmetic import TODAY, Time, is_instant
from spatialkg.extract.time.timing import Timing

__all__ = ["Happening", "order_events"]

_BEFORE, _AFTER, _EQUAL = ("<", "m"), (">", "mi"), ("=",)
_OVERLAPPING = ("=", "d", "di", "s", "si", "f", "fi", "o", "oi")
_SENTENCES_APART = 3
_CONNECTIVES = {
    "after": _BEFORE,
    "following": _BEFORE,
    "having": _BEFORE,
    "before": _AFTER,
    "prior": _AFTER,
    "until": _AFTER,
    "while": _OVERLAPPING,
    "during": _OVERLAPPING,
}
"""How the event that a word introduces lies to the event above it."""


@dataclass(slots=True)
class Happening:
    """An event, by its index, and what bears on its place in the order."""

    index: int
    number: int
    """That of its sentence."""
    sentence: Sentence
    clause: Word
    lemma: str
    time: Time | None
    entities: dict[int, None] = field(default_factory=dict)
    born: tuple[int, ...] = ()
    died: tuple[int, ...] = ()


def order_events(happenings: Sequence[Happening], timing: Timing) -> tuple[EventOrder, ...]:
    """The order among ``happenings``, which are in text order. Each pair gets at most one claim."""
    if len(happenings) < 2:
        return ()
    found: dict[frozenset[int], EventOrder] = {}
    for claims in (_connected(happenings), _by_undated_times(happenings), _narrated(happenings, timing)):
        for one, other, relations in claims:
            if _defies_a_life(one, other, relations):
                continue
            found.setdefault(
                frozenset((one.index, other.index)), EventOrder(one.index, other.index, relations)
            )
    return tuple(found.values())


_Claims = Iterator[tuple[Happening, Happening, tuple[str, ...]]]


def _defies_a_life(one: Happening, other: Happening, relations: tuple[str, ...]) -> bool:
    """Whether a claim puts what someone does before their birth or after their death."""
    if relations not in (_BEFORE, _AFTER):
        return False
    earlier, later = (one, other) if relations == _BEFORE else (other, one)
    return not earlier.entities.keys().isdisjoint(later.born) or _revives(later, set(earlier.died))


def _revives(happening: Happening, dead: set[int]) -> bool:
    return happening.lemma not in WORDS["posthumous"] and not dead.isdisjoint(happening.entities)


def _connected(happenings: Sequence[Happening]) -> _Claims:
    """The order that words such as "before", "after" and "while" give."""
    by_clause = {each.clause: each for each in happenings}
    for each in happenings:
        main = by_clause.get(each.sentence.parent(each.clause) or each.clause, each)
        if main is not each and each.clause.relation in ("advcl", "obl"):
            for word in sorted(dependents(each.sentence, each.clause, "mark", "case", "aux")):
                # "While" also contrasts two different subjects' doings.
                contrast = word == "while" and not each.entities.keys() & main.entities.keys()
                if word in _CONNECTIVES and not contrast:
                    yield each, main, _CONNECTIVES[word]


def _by_undated_times(happenings: Sequence[Happening]) -> _Claims:
    """Yesterday is before this morning, and "at noon on Monday" is one instant, whatever the date."""
    instants: dict[Hashable, Happening] = {}
    days: defaultdict[int, list[tuple[datetime, datetime, Happening]]] = defaultdict(list)
    for each in happenings:
        if each.time is None or each.time.basis is None:
            continue
        for entity in each.entities:
            if is_instant(each.time.period):
                first = instants.setdefault((entity, each.time.basis, each.time.period.earliest), each)
                yield from [(first, each, _EQUAL)] if first is not each else ()
            if each.time.basis == TODAY:
                days[entity].append((each.time.period.earliest, each.time.period.latest, each))
    for timed in days.values():
        groups = [list(group) for _, group in groupby(sorted(timed, key=_bounds), key=_bounds)]
        for earlier, later in pairwise(groups):
            if earlier[0][1] <= later[0][0]:
                yield from ((each[2], later[0][2], _BEFORE) for each in earlier)
                yield from ((earlier[-1][2], each[2], _BEFORE) for each in later)


def _bounds(timed: tuple[datetime, datetime, Happening]) -> tuple[datetime, datetime]:
    return timed[:2]


def _narrated(happenings: Sequence[Happening], timing: Timing) -> _Claims:
    """Main clauses follow each other, until a time or a word such as "earlier" says that they go back.

    They also go back to the birth of someone already met, and to the doings of someone who has died.
    """
    previous: Happening | None = None
    step: Happening | None = None  # The last action of the present run; states in between leave it be.
    reached: dict[Hashable, datetime] = {}
    undated: list[tuple[Happening, Happening]] = []  # The steps taken since the last time.
    met = {entity: each.number for each in reversed(happenings) for entity in each.entities}
    dead: set[int] = set()  # Those who have died in the present run.
    for each in filter(_is_main, happenings):
        adverbs = dependents(each.sentence, each.clause, "advmod")
        times = timing.of_sentence(each.number) if not previous or previous.number != each.number else []
        times += [each.time] if each.time else []
        gap = each.number - previous.number if previous else _SENTENCES_APART + 1
        looks_back = is_pluperfect(each.sentence, each.clause)
        if previous and gap <= 1 and _is_simultaneous(each):
            yield previous, each, _EQUAL
        elif step and gap <= 1 and looks_back and not (times or reached):
            yield each, step, _BEFORE
        if went_back := any(_goes_back(time, reached) for time in times):
            # The story may have turned back anywhere since its last time, most likely at a change of subject.
            undated = [pair for pair in undated if pair[0].entities.keys() & pair[1].entities.keys()]
        relived = any(met.get(entity, each.number) < each.number for entity in each.born) or _revives(
            each, dead
        )
        if went_back or relived or gap > _SENTENCES_APART or looks_back or adverbs & WORDS["flashbacks"]:
            step, reached, dead = None, {}, set()
        elif adverbs & WORDS["sequels"] and previous and gap <= 1:
            undated.append((previous, each))
        elif step and _advances(each):
            undated.append((step, each))
        if times:
            yield from ((*pair, _BEFORE) for pair in undated)
            undated = []
        for time in times:
            reached[time.basis] = max(time.period.earliest, reached.get(time.basis, datetime.min))
        dead.update(each.died)
        previous, step = each, each if _advances(each) else step
    yield from ((*pair, _BEFORE) for pair in undated)


def _is_main(happening: Happening) -> bool:
    above = (happening.clause, *happening.sentence.ancestors(happening.clause))
    return all(word.relation in ("root", "conj") for word in above)


def _is_simultaneous(happening: Happening) -> bool:
    """Only of a state: before an action, "at the same time" mostly means "besides"."""
    phrases = happening.sentence.children(happening.clause, "obl", "advmod", "nmod")
    words = (
        " ".join(word.text.lower() for word in happening.sentence.subtree(head) if word.upos != "PUNCT")
        for head in phrases
    )
    return happening.lemma == "be" and not WORDS["simultaneous"].isdisjoint(words)


def _goes_back(time: Time, reached: dict[Hashable, datetime]) -> bool:
    if time.basis not in reached:
        return False
    return (time.period.earliest if is_instant(time.period) else time.period.latest) <= reached[time.basis]


def _advances(happening: Happening) -> bool:
    sentence, clause = happening.sentence, happening.clause
    if happening.lemma in WORDS["states"] or dependents(sentence, clause, "advmod") & WORDS["negators"]:
        return False
    simple = clause.xpos != "VBG" and not dependents(sentence, clause, "aux") & {"has", "have", "had"}
    return simple and tense_of(sentence, clause) is Tense.PAST
