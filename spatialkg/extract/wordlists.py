"""Word lists, kept as TOML beside the code that applies them."""

from functools import cache

from spatialkg.datafiles import read_toml

__all__ = ["word_lists"]


@cache
def word_lists(package: str, name: str) -> dict[str, frozenset[str]]:
    """The lists of ``package``'s file ``name``, in which each value is words separated by white space.

    An underscore stands for a space inside an item.
    """
    lists = read_toml(package, name)
    return {key: frozenset(word.replace("_", " ") for word in words.split()) for key, words in lists.items()}
