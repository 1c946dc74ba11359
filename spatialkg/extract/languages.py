"""Which language a text is read as."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import regex

from spatialkg.errors import InputError
from spatialkg.extract.lang import en

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

__all__ = ["ENGLISH", "MANDARIN", "language_by_script", "primary_language", "unread_language"]

ENGLISH, MANDARIN = "en", "zh"

_CODE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*")
_ALIASES = {"eng": ENGLISH, "zho": MANDARIN, "chi": MANDARIN, "cmn": MANDARIN}
_HAN, _KANA = "[\u3400-\u9fff]", "[\u3041-\u30fa]"  # Slow to compile, and seldom needed.
_OTHER_WORD = "[^\\W\\d\u3400-\u9fff]+"
_SAMPLE = 20_000

_LISTS = en.word_lists("identification")
# A word without a capital, outside addresses and codes. Scripts that have no spaces count by eights.
_PLAIN_WORD = regex.compile(r"(?<![\w@#/.\-'’])\p{Ll}[\p{Ll}\p{M}'’]++(?![\w@/]|\.\w)|(?:\p{Lo}\p{M}*+){2,8}")
_FEWEST_WORDS = 3
_ENGLISH_SHARE = 0.25
_LONG_WORD, _KNOWN_SHARE = 4, 0.85
_LIKELY, _UNLIKELY = 0.5, 0.001
"""Another language needs the first probability, while English has less than the second."""
_LIKE_ENGLISH = ("pcm", "zxx", "la")
"""Nigerian Pidgin; figures and codes; and Latin, which in an English text names species."""


def primary_language(code: str) -> str:
    """The language of a code such as ``zh-Hant`` or ``en_GB``. Raises ``InputError`` if it is no code."""
    if not (match := _CODE.fullmatch(code.lower())):
        raise InputError(f"{code!r} is not a language code such as en, de or zh-Hant")
    return _ALIASES.get(match[1], match[1])


def language_by_script(text: str) -> str:
    """Mandarin if Han characters well outnumber the other words, and kana are rare; otherwise English.

    >>> language_by_script("他住在New York市。"), language_by_script("Beijing (北京) is a city.")
    ('zh', 'en')
    """
    if text.isascii():
        return ENGLISH
    sample = text[:_SAMPLE]
    han, kana = (len(re.findall(script, sample)) for script in (_HAN, _KANA))
    mostly_han = han > 10 * kana and han > 1.5 * len(re.findall(_OTHER_WORD, sample))
    return MANDARIN if mostly_han else ENGLISH


def unread_language(text: str) -> str | None:
    """The code of the language of ``text``, if that is clearly neither English nor Mandarin.

    Names are much the same in every language, so it takes a few other words to tell.

    >>> unread_language("Le maire est parti pour Lyon hier soir."), unread_language("Rio de Janeiro")
    ('fr', None)
    """
    if language_by_script(text) == MANDARIN:
        return None
    words = _PLAIN_WORD.findall(text, 0, _SAMPLE)
    telling = [word for word in words if word not in _LISTS["particles"]]
    english = sum(word in _LISTS["common"] or word.endswith(("ed", "ing")) for word in telling)
    if len(telling) < _FEWEST_WORDS or english > _ENGLISH_SHARE * len(telling):
        return None
    if _is_english_vocabulary(telling):
        return None
    chances: dict[str, float] = dict(_identifier().rank(" ".join(words)))
    code = max(chances, key=chances.__getitem__)
    clear = chances[code] > _LIKELY and chances[ENGLISH] < _UNLIKELY
    return code if clear and code not in _LIKE_ENGLISH else None


def _is_english_vocabulary(words: Sequence[str]) -> bool:
    """Terse notes lack common words. This spares most of them the identifier, which is slow to load."""
    from spatialkg.extract.model.language_model import shipped_model

    long = [word.removesuffix("'s") for word in words if len(word) >= _LONG_WORD]
    known = sum(shipped_model().knows(word) for word in long if word.isascii())
    return known >= max(_FEWEST_WORDS, _KNOWN_SHARE * len(long), len(words) / 2)


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
