"""The lexicon of dates, with its patterns compiled on first use."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache

from spatialkg.extract.lang import en

__all__ = ["LEXICON", "context", "ends_before", "matches", "number"]

LEXICON = en.table("dates")

_FLAGS = re.IGNORECASE | re.ASCII
_SPACE = r"(?u:\s)"
_PATTERNS = [(frozenset(cues.split()), pattern) for cues, pattern in LEXICON["patterns"]]
_LETTERS, _FIGURE = re.compile("[a-z]+"), re.compile("[0-9]")
_LOOKBACK = 60
"""The most characters that the words before a time can take."""


def _numbered(units: str, tens: str) -> dict[str, int]:
    """Number words from one, with their compounds: "twenty-one" or "twenty-first"."""
    words = LEXICON["numbers"]
    values = {word: value for value, word in enumerate(words[units].split(), 1)}
    for ten, (round_word, stem) in enumerate(
        zip(words[tens].split(), words["tens"].split(), strict=False), 2
    ):
        values[round_word] = 10 * ten
        values |= {f"{stem} {word}": 10 * ten + one for one, word in enumerate(words[units].split()[:9], 1)}
    return values


_CARDINALS, _ORDINALS = _numbered("cardinal", "tens"), _numbered("ordinal", "ordinal_tens")
_NUMBERS = _CARDINALS | _ORDINALS | {"a": 1, "an": 1}


def number(words: str) -> int:
    """The value of a cardinal or ordinal number, in figures or in lower-case words."""
    figures = re.match(r"\d+", words)
    return int(figures[0]) if figures else _NUMBERS[words]


def matches(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The matches of every pattern between two offsets."""
    for pattern in _patterns_for(_cues_in(text[start:end])):
        yield from pattern.finditer(text, start, end)


@cache
def context(name: str) -> re.Pattern[str]:
    """One of the lexicon's ``contexts``."""
    return re.compile(_expanded(LEXICON["contexts"][name]), _FLAGS)


def ends_before(name: str, text: str, offset: int) -> bool:
    """Whether the context ``name`` stands right before ``offset``."""
    return bool(_ending(name).search(text, max(offset - _LOOKBACK, 0), offset))


@cache
def _ending(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{context(name).pattern})\Z", _FLAGS)


def _cues_in(text: str) -> frozenset[str]:
    cues = frozenset[str]().union(*filter(None, map(_cues_of, _LETTERS.findall(text.lower()))))
    if _FIGURE.search(text):
        return cues.union([name for name, cue in _cues("figures").items() if cue.search(text)])
    return cues


@lru_cache(32_768)
def _cues_of(word: str) -> tuple[str, ...]:
    if not _any_word_cue().fullmatch(word):
        return ()
    return tuple(name for name, cue in _cues("words").items() if cue.fullmatch(word))


@cache
def _any_word_cue() -> re.Pattern[str]:
    return re.compile("|".join(cue.pattern for cue in _cues("words").values()), re.ASCII)


@cache
def _cues(kind: str) -> dict[str, re.Pattern[str]]:
    flags = _FLAGS if kind == "figures" else re.ASCII
    return {name: re.compile(_expanded(cue), flags) for name, cue in LEXICON["cues"][kind].items()}


@lru_cache(4_096)
def _patterns_for(cues: frozenset[str]) -> list[re.Pattern[str]]:
    return [_compiled(pattern) for needed, pattern in _PATTERNS if needed <= cues]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$£€#/])(?<!\d:)(?:{_expanded(pattern)})(?!\w)", _FLAGS)


@cache
def _parts() -> dict[str, str]:
    def any_of(phrases: Iterable[str]) -> str:
        longest_first = "|".join(sorted(phrases, key=len, reverse=True))
        return longest_first.replace(" ", "[- ]").replace("'", "['’]?")

    def any_number(numbers: Collection[str]) -> str:
        """With the compounds factored, which makes a pattern several times faster to compile."""
        tens, units = map(dict.fromkeys, zip(*(each.split() for each in numbers if " " in each), strict=True))
        return (
            f"(?:{any_of(tens)})[- ](?:{any_of(units)})|{any_of(each for each in numbers if ' ' not in each)}"
        )

    return {
        **LEXICON["parts"],
        "number": any_number(_CARDINALS),
        "ordinal": any_number(_ORDINALS),
        "feast": any_of(LEXICON["feasts"]),
        "feast_end": any_of(dict.fromkeys(feast.split()[-1] for feast in LEXICON["feasts"])),
    }


@cache
def _expanded(pattern: str) -> str:
    """``pattern`` with its parts filled in, and any white space for each space outside a character class."""

    def expansion(match: re.Match[str]) -> str:
        if match["part"]:
            return f"(?:{_expanded(_parts()[match['part']])})"
        return match[0] if match[0] != " " else f"(?:{_SPACE}{{1,40}}+)"

    return re.sub(r"\\.|\[(?:\\.|[^]\\])*]|(?<!\?P)<(?P<part>\w+)>| ", expansion, pattern)
