"""The tables that are kept as TOML beside the code that applies them."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

__all__ = ["read_toml", "word_lists"]


@cache
def read_toml(package: str, name: str) -> dict[str, Any]:
    """The contents of ``package``'s file ``name``, which all callers share."""
    return tomllib.loads(files(package).joinpath(name).read_text(encoding="utf-8"))


@cache
def word_lists(package: str, name: str) -> dict[str, frozenset[str]]:
    """The lists of ``package``'s file ``name``, in which each value is words separated by white space.

    An underscore stands for a space inside an item.
    """
    lists = read_toml(package, name)
    return {key: frozenset(word.replace("_", " ") for word in words.split()) for key, words in lists.items()}
