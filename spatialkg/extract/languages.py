"""Which language a text is read as."""

import re

from spatialkg.errors import InputError

__all__ = ["ENGLISH", "MANDARIN", "language_by_script", "primary_language"]

ENGLISH, MANDARIN = "en", "zh"

_CODE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*")
_ALIASES = {"eng": ENGLISH, "zho": MANDARIN, "chi": MANDARIN, "cmn": MANDARIN}
_HAN = re.compile("[\u3400-\u9fff]")
_KANA = re.compile("[\u3041-\u30fa]")
_OTHER_WORD = re.compile("[^\\W\\d\u3400-\u9fff]+")
_SAMPLE = 20_000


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
    han, kana = (len(script.findall(text, 0, _SAMPLE)) for script in (_HAN, _KANA))
    mostly_han = han > 10 * kana and han > 1.5 * len(_OTHER_WORD.findall(text, 0, _SAMPLE))
    return MANDARIN if mostly_han else ENGLISH
