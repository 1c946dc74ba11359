"""The lexicons of English, which are the TOML files of this folder."""

from typing import Any

from spatialkg.files import data

__all__ = ["table", "word_lists"]


def table(name: str) -> dict[str, Any]:
    """The contents of the lexicon ``name``."""
    return data.read_toml(__package__, f"{name}.toml")


def word_lists(name: str) -> dict[str, frozenset[str]]:
    """The lists of the lexicon ``name``, as `spatialkg.files.data.word_lists` reads them."""
    return data.word_lists(__package__, f"{name}.toml")
