"""One place for each of several names, so that all that is said of them agrees as far as it can."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import pairwise, product
from typing import Generic, TypeVar

from spatialkg.gazetteer.entry import Entry
from spatialkg.gazetteer.lookup import Gazetteer
from spatialkg.gazetteer.namesakes import FAMOUS, Namesakes
from spatialkg.gazetteer.nesting import Nesting, Standing, as_container_of, may_lie_in, nest
from spatialkg.gazetteer.spacing import adjoin, space
from spatialkg.reason import rcc

__all__ = ["Agreement", "places_meant", "read_address"]

K = TypeVar("K", bound=Hashable)

_MOST_VOTERS = 12


class Agreement(Generic[K]):
    """Narrows ``names`` by ``containments``, which are (inner, outer) pairs of their keys.

    ``links`` are the other RCC8 labels that one has to another, and ``distances`` how many km it is from it.

    >>> gazetteer = Gazetteer()
    >>> names = dict(enumerate(map(gazetteer.namesakes, ["Xenia", "Greene County", "Ohio"])))
    >>> [each.entry.state for each in Agreement(gazetteer, names, [(0, 1), (1, 2)]).names[0].ranked]
    ['OH']
    """

    def __init__(
        self,
        gazetteer: Gazetteer,
        names: Mapping[K, Namesakes],
        containments: Iterable[tuple[K, K]],
        links: Iterable[tuple[K, int, K]] = (),
        distances: Iterable[tuple[K, float, K]] = (),
    ) -> None:
        self.names = dict(names)
        """What each name can still mean; nothing, if it is a place that the gazetteer lacks."""
        self.confirmed: set[K] = set()
        """The names that were narrowed to places which bear out something said of them."""
        self.placed: set[K] = set()
        """The names with a namesake, however obscure, in one of their containers."""
        self._gazetteer = gazetteer
        self._nestings: list[tuple[K, K, Nesting]] = []
        self._containers: defaultdict[K, dict[K, None]] = defaultdict(dict)
        parts = defaultdict(list)
        for inner, outer in containments:
            if inner != outer:
                self._containers[inner][outer] = None
                parts[outer].append(inner)
                self.names[outer] = as_container_of(self.names[inner], self.names[outer])
        links = [(first, label, second) for first, label, second in links if first != second]
        for first, label, second in links:
            if label in (rcc.EC, rcc.PO):
                self._link(first, label, second)
        for outer, inners in parts.items():
            self._vote(outer, inners[:_MOST_VOTERS])
        # States are settled before their counties; and a town by its county before its country is asked.
        listed = [inner for inner in self._containers if self.names[inner]]
        for inner in sorted(listed, key=lambda key: -min(map(self._reach, self._holders(key)), default=0)):
            for outer in sorted(self._holders(inner), key=self._reach):
                if self.names[inner] and self.names[outer]:
                    self._apply(inner, outer, nest(gazetteer, self.names[inner], self.names[outer]))
        for located, km, reference in distances:
            if located != reference:
                self._apply(located, reference, space(self.names[located], self.names[reference], km))
        for first, label, second in links:
            if label == rcc.EC:
                self._apply(first, second, adjoin(self.names[first], self.names[second]))
            elif label == rcc.EQ:
                self._equate(first, second)

    @property
    def conflicting(self) -> set[K]:
        """The names at either end of a containment that the gazetteer refutes."""
        return {key for a, b, each in self._nestings if each.standing is Standing.CONFLICT for key in (a, b)}

    def choose(
        self, alone: Mapping[K, Entry | None], odds: Callable[[K, Entry], float] | None = None
    ) -> dict[K, Entry | None]:
        """The place of each name. ``alone`` is what each would mean if nothing were said of it.

        ``odds`` decides among readings that agree equally well; without it, prominence does.
        """
        weigh = odds or (lambda _, entry: 10**entry.prominence)
        chosen: dict[K, Entry | None] = {}
        left = {key: [each.entry for each in name.ranked] for key, name in self.names.items()}
        for inner, outer, nesting in sorted(self._nestings, key=self._precedence):
            pairs = [(a, b) for a, b in nesting.pairs if a in left[inner] and b in left[outer]]
            part, whole = (self._current(key, left[key], alone, weigh) for key in (inner, outer))
            if nesting.standing is Standing.OPEN and not self._clash(part, whole):
                continue
            if pairs:
                a, b = max(pairs, key=lambda pair: weigh(inner, pair[0]) * weigh(outer, pair[1]))
                chosen[inner], chosen[outer], left[inner], left[outer] = a, b, [a], [b]
        return {key: self._current(key, left[key], alone, weigh) for key in self.names} | chosen

    def _current(
        self, key: K, left: list[Entry], alone: Mapping[K, Entry | None], weigh: Callable[[K, Entry], float]
    ) -> Entry | None:
        if alone[key] in left or (alone[key] is None and not self.names[key].settled):
            return alone[key]
        return max(left, key=lambda entry: weigh(key, entry), default=None)

    def _clash(self, part: Entry | None, whole: Entry | None) -> bool:
        return part is not None and whole is not None and not may_lie_in(self._gazetteer, part, whole)

    def _precedence(self, nested: tuple[K, K, Nesting]) -> tuple[bool, float]:
        return not nested[2].inside, self._reach(nested[1])

    def _reach(self, key: K) -> float:
        return max((each.entry.radius_km for each in self.names[key].likely), default=0.0)

    def _holders(self, inner: K) -> Iterator[K]:
        """The listed places that hold ``inner``, directly or through unlisted ones."""
        seen, pending = {inner}, [inner]
        for key in pending:
            for outer in self._containers.get(key, ()):
                if outer not in seen:
                    seen.add(outer)
                    if self.names[outer]:
                        yield outer
                    elif len(pending) < _MOST_VOTERS:
                        pending.append(outer)

    def _link(self, first: K, label: int, second: K) -> None:
        """Keep the namesakes that are known to border or overlap as said."""
        known = rcc.EC if label == rcc.EC else rcc.SHARES_PART
        likely = product(*([each.entry for each in self.names[key].likely] for key in (first, second)))
        if pairs := [(a, b) for a, b in likely if a != b and rcc.entails(self._gazetteer.label(a, b), known)]:
            self._apply(first, second, Nesting(Standing.CONFIRMED, tuple(pairs)))

    def _equate(self, first: K, second: K) -> None:
        """Keep the places that bear both names. Failing those, a name that is pinned down speaks for both."""
        others = self.names[second].ranked
        if shared := [each.entry for each in self.names[first].ranked if each in others]:
            self._apply(first, second, Nesting(Standing.CONFIRMED, tuple(zip(shared, shared, strict=True))))
            return
        for pinned, other in ((first, second), (second, first)):
            name = self.names[other]
            famous = name.well_known and name.ranked[0].called and name.ranked[0].prominence >= FAMOUS
            if self.names[pinned].settled and not (name.settled or famous):
                self._narrow(other, ())

    def _vote(self, outer: K, inners: list[K]) -> None:
        """Of a container's namesakes, keep those that hold most of what is said to be in it."""
        if len(inners) < 2 or len(self.names[outer].ranked) < 2:
            return
        nestings = (nest(self._gazetteer, self.names[inner], self.names[outer]) for inner in inners)
        held = (each.pairs for each in nestings if each.standing is Standing.CONFIRMED)
        if votes := Counter(whole for pairs in held for whole in {b for _, b in pairs}):
            self._narrow(outer, (whole for whole in votes if votes[whole] == max(votes.values())))

    def _apply(self, inner: K, outer: K, nesting: Nesting) -> None:
        self._nestings.append((inner, outer, nesting))
        if nesting.standing is Standing.CONFIRMED:
            self.confirmed.update((inner, outer))
        if nesting.inside:
            self.placed.add(inner)
            self._narrow(outer, (b for _, b in nesting.pairs))
        if nesting.standing is Standing.NEW_WHOLE:
            self._narrow(outer, ())
        elif nesting.standing is not Standing.OPEN:
            self._narrow(inner, (a for a, _ in nesting.pairs))

    def _narrow(self, key: K, entries: Iterable[Entry]) -> None:
        self.names[key] = self.names[key].narrowed(set(entries))


def places_meant(gazetteer: Gazetteer, text: str) -> tuple[Entry, ...]:
    """The places that someone who searches for ``text`` could mean by it.

    >>> [entry.name for entry in places_meant(Gazetteer(), "USA")]
    ['United States']
    """
    name = read_address(gazetteer, text.strip())
    return tuple(each.entry for each in name.likely if name.plain or each.called)


def read_address(gazetteer: Gazetteer, text: str) -> Namesakes:
    """The places that a name in a cell, a parameter or a search box means: "USA", or "Paris, Texas".

    >>> [each.entry.state for each in read_address(Gazetteer(), "Paris, Texas, USA").likely]
    ['TX']
    """
    if ":" in text and (entry := gazetteer.entry(text)):
        return Namesakes.exactly(text, entry)
    if (whole := gazetteer.namesakes(text)) or "," not in text:
        return whole
    names = dict(enumerate(gazetteer.namesakes(part.strip()) for part in text.split(",")[:_MOST_VOTERS]))
    agreement = Agreement(gazetteer, names, pairwise(names))
    return agreement.names[0] if 0 in agreement.placed else Namesakes(text)
