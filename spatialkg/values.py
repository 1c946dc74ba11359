"""Immutable values that are cheap to make."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

__all__ = ["value"]

_Class = TypeVar("_Class")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def value(cls: type[_Class]) -> type[_Class]:
    """A hashable dataclass with slots, which only the type checker holds frozen.

    One that is frozen at run time takes four times as long to make. This is for the inner types of which
    a text needs one for every few words.
    """
    return dataclass(slots=True, unsafe_hash="__hash__" not in vars(cls))(cls)
