"""The word lists of words.toml, and the forms under which a word is looked up in them."""

from spatialkg.extract.syntax import Word
from spatialkg.files.data import word_lists

__all__ = ["WORDS", "forms", "is_listed"]

WORDS = word_lists(__package__, "words.toml")

_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("ed", ""),
    ("ed", "e"),
    ("ied", "y"),
    ("ies", "y"),
    ("ing", ""),
    ("ing", "e"),
)


def forms(word: Word) -> set[str]:
    """A word's text and lemma, and each stem that a verb could have, for a parser only guesses lemmas."""
    text = word.text.lower().replace("’", "'")
    endings = _ENDINGS if word.upos == "VERB" else ()
    return {text, word.lemma, *(text[: -len(end)] + base for end, base in endings if text.endswith(end))}


def is_listed(word: Word, name: str) -> bool:
    """Whether the list ``name`` holds some form of ``word``."""
    return not WORDS[name].isdisjoint(forms(word))
