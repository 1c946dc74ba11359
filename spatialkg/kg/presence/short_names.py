"""The shorter names by which an entity can be asked for."""

from spatialkg.extract.lang.en import word_lists
from spatialkg.kg.identifiers import folded

__all__ = ["search_keys", "short_forms"]

_LEADING = word_lists("people")["titles"] | {"the", "a", "an"}
_LONGEST = 3
"""The most words that a shortened name has."""


def short_forms(name: str) -> list[str]:
    """A name, its beginnings and endings, and its first word or initial with its last, all folded.

    >>> short_forms("Amina W. Otieno")
    ['amina w otieno', 'amina', 'otieno', 'amina w', 'w otieno', 'amina otieno', 'a otieno']
    """
    words = _words(name)
    forms = [words]
    for length in range(1, min(len(words), _LONGEST + 1)):
        forms += [words[:length], words[-length:]]
    if len(words) > 1:
        forms += [[words[0], words[-1]], [words[0][0], words[-1]]]
    return list(dict.fromkeys(" ".join(form) for form in forms if form))


def search_keys(name: str) -> list[str]:
    """The short forms that a typed name finds: itself, and itself without the titles that lead it.

    >>> search_keys("Dr. Otieno")
    ['dr otieno', 'otieno']
    """
    words = _words(name)
    keys = [words] if words else []
    while len(words) > 1 and words[0] in _LEADING:
        keys.append(words := words[1:])
    return [" ".join(key) for key in keys]


def _words(name: str) -> list[str]:
    return folded(name.replace(".", " ").replace("’", "'")).split()
