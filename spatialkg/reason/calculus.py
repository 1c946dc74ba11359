"""Qualitative calculi, read from the files in ``calculi/``. A label is a bit mask of base relations."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, reduce
from operator import or_

from spatialkg.errors import InputError
from spatialkg.files.data import read_toml

__all__ = ["ALLEN", "CALCULI", "RCC5", "RCC8", "SPATIALML", "Algebra", "Calculus", "bits"]


def bits(label: int) -> Iterator[int]:
    """The positions of a label's base relations.

    >>> list(bits(0b1010))
    [1, 3]
    """
    return (base for base in range(int(label).bit_length()) if label >> base & 1)


@dataclass(frozen=True, eq=False)
class Algebra:
    """The laws of a set of base relations. The files in ``calculi/`` explain the fields."""

    bases: tuple[str, ...]
    converses: tuple[int, ...]
    composition: tuple[tuple[int, ...], ...]
    identity: int
    atoms: Mapping[str, int]
    premises: tuple[int, ...]
    phrases: Mapping[int, str]


@dataclass(frozen=True, eq=False)
class Calculus:
    """Names for the relations of an algebra. Calculi over one algebra share their masks.

    >>> RCC5.mask("PP") == SPATIALML.mask("IN") == RCC8.mask("TPP", "NTPP")
    True
    >>> RCC8.names(RCC8.compose(RCC5.mask("PP"), RCC8.mask("EC")))
    ('DC', 'EC')
    """

    name: str
    algebra: Algebra = field(repr=False)
    relations: Mapping[str, int] = field(repr=False)
    aliases: Mapping[str, str] = field(repr=False)

    def __reduce__(self) -> str:
        return self.name.upper()

    @property
    def universal(self) -> int:
        """The label that says nothing."""
        return (1 << len(self.algebra.bases)) - 1

    @property
    def identity(self) -> int:
        """The relation of a region to itself."""
        return self.algebra.identity

    def mask(self, *names: str) -> int:
        """The label that allows the named relations, in any letter case. An unknown name is an InputError."""
        masks = _spellings(self)
        for name in names:
            if name.casefold() not in masks:
                known = " ".join(self.relations)
                raise InputError(f"{name[:40]!r} is not a relation of {self.name}, which has {known}")
        return reduce(or_, (masks[name.casefold()] for name in names), 0)

    def names(self, label: int) -> tuple[str, ...]:
        """The relations of this calculus that ``label`` allows."""
        return tuple(name for name, mask in self.relations.items() if mask & label)

    def complement(self, label: int) -> int:
        """The label of "not ``label``"."""
        return self.universal ^ int(label)

    def converse(self, label: int) -> int:
        """The relation of b to a, given that of a to b."""
        return _converse(self.algebra, label)

    def compose(self, first: int, second: int) -> int:
        """The relation of a to c, given those of a to b and of b to c."""
        return _compose(self.algebra, first, second)

    def describe(self, label: int) -> str:
        """A verb phrase that fits between the names of the two regions.

        >>> RCC8.describe(RCC8.mask("EC", "TPP", "NTPP"))
        'borders or is inside'
        """
        phrases = self.algebra.phrases
        if label in phrases:
            return phrases[label]
        parts, rest = [], int(label)
        for mask in sorted(phrases, key=int.bit_count, reverse=True):
            if mask and mask & rest == mask:
                parts.append(mask)
                rest ^= mask
        return " or ".join(phrases[mask] for mask in sorted(parts))


@cache
def _spellings(calculus: Calculus) -> dict[str, int]:
    names = {name: name for name in calculus.relations} | dict(calculus.aliases)
    return {spelling.casefold(): calculus.relations[name] for spelling, name in names.items()}


@cache
def _converse(algebra: Algebra, label: int) -> int:
    return reduce(or_, (algebra.converses[base] for base in bits(label)), 0)


@cache
def _compose(algebra: Algebra, first: int, second: int) -> int:
    return reduce(or_, (algebra.composition[a][b] for a in bits(first) for b in bits(second)), 0)


def _load(file: str) -> Iterator[Calculus]:
    spec = read_toml(__package__, f"calculi/{file}")
    bases = {name: 1 << position for position, name in enumerate(spec["bases"].split())}

    def mask(names: str) -> int:
        return sum(bases[name] for name in names.split())

    algebra = Algebra(
        bases=tuple(bases),
        converses=tuple(map(mask, spec["converses"].split())),
        composition=tuple(tuple(mask(spec["composition"][a][b]) for b in bases) for a in bases),
        identity=mask(spec["identity"]),
        atoms={name: mask(names) for name, names in spec["atoms"].items()},
        premises=tuple(map(mask, spec.get("premises", spec["atoms"].values()))),
        phrases={mask(names): phrase for names, phrase in spec["phrases"].items()},
    )
    for name, view in spec["calculi"].items():
        relations = {relation: mask(names) for relation, names in view.get("relations", {}).items()}
        yield Calculus(name, algebra, relations or bases, view.get("aliases", {}))


CALCULI = {calculus.name: calculus for file in ("rcc8.toml", "allen.toml") for calculus in _load(file)}
RCC8 = CALCULI["rcc8"]
RCC5 = CALCULI["rcc5"]
SPATIALML = CALCULI["spatialml"]
ALLEN = CALCULI["allen"]
