"""Han place names: finding the gazetteer's in a text, and the spelling under which it lists one."""

from collections.abc import Iterator

from spatialkg.extract.lang import zh
from spatialkg.extract.mandarin.script import simplified
from spatialkg.extract.parsers.universal import has_in
from spatialkg.files.data import read_toml
from spatialkg.gazetteer import Entry, Gazetteer, Kind

__all__ = ["NOUNS", "WORDS", "HanNames", "generic_ending", "type_of_ending"]

WORDS = read_toml(zh.__name__, "words.toml")

NOUNS, _ENDINGS = (
    {word: str(kind) for kind, words in WORDS[name].items() for word in words.split()}
    for name in ("nouns", "endings")
)
_LONGEST_ENDING = max(map(len, _ENDINGS))
_LONGEST_NAME = 12
_TERRITORIAL = {"COUNTRY", "CIVIL", "PPL", "PPLA", "PPLC"}


def generic_ending(name: str) -> str:
    """The longest generic word that ends a simplified name, or the empty string."""
    return next((name[-size:] for size in range(_LONGEST_ENDING, 0, -1) if name[-size:] in _ENDINGS), "")


def type_of_ending(name: str) -> str | None:
    """The SpatialML type that the end of a simplified name suggests."""
    return _ENDINGS.get(generic_ending(name))


class HanNames:
    """A gazetteer's Han names, by their simplified spelling; 蒙古国 also as 蒙古."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._kinds = dict(gazetteer.han_names())
        self._spellings: dict[str, str] = {}
        for name, plain in zip(list(self._kinds), simplified(" ".join(self._kinds)).split(), strict=True):
            if plain not in self._kinds:
                self._kinds[plain], self._spellings[plain] = self._kinds[name], name
            is_long_country_name = self._kinds[name] is Kind.COUNTRY and len(plain) > 2
            if is_long_country_name and plain.removesuffix("国") not in self._kinds:
                self._kinds[plain[:-1]], self._spellings[plain[:-1]] = Kind.COUNTRY, name

    def find(self, text: str) -> Iterator[tuple[int, int, Kind]]:
        """The start, end and kind of the longest name at each start in a simplified text, unless nested."""
        reached = 0
        for start in range(len(text)):
            for end in range(min(start + _LONGEST_NAME, len(text)), max(start, reached), -1):
                kind = self._kinds.get(text[start:end])
                if kind and (end - start > 1 or kind is Kind.COUNTRY):
                    yield start, end, kind
                    reached = end
                    break

    def fame(self, name: str) -> str:
        """How prominent the best-known place of a simplified name is, as a digit; empty if there is none."""
        matches = self._gazetteer.lookup(self._spellings.get(name, name)) if name in self._kinds else ()
        return str(min(max(int(matches[0].prominence), 3), 7)) if matches else ""

    def listed_as(self, name: str) -> str | None:
        """The gazetteer's spelling of ``name``: in the other script, or without its generic word."""
        plain = simplified("".join(name.split()))
        for spelling in (self._spellings.get(plain, plain), name):
            if self._gazetteer.lookup(spelling):
                return spelling
        bare, stated = plain.removesuffix(generic_ending(plain)), type_of_ending(plain)
        bare = self._spellings.get(bare, bare)
        fitting = _TERRITORIAL if stated in ("COUNTRY", "CIVIL") else {stated}
        fitting = {"PPL", "PPLA", "PPLC"} if plain.endswith("市") else fitting
        matches = self._gazetteer.lookup(bare) if len(bare) > 1 else ()
        return bare if matches and matches[0].entry.type in fitting else None

    def best_known(self, name: str) -> Entry | None:
        """The best-known place of that name."""
        spelling = self.listed_as(name)
        return self._gazetteer.lookup(spelling)[0].entry if spelling else None

    def has_in(self, inner: str, outer: str) -> bool:
        """Whether the gazetteer has some place called ``inner`` below some place called ``outer``."""
        return has_in(self._gazetteer, self.listed_as(inner) or inner, self.listed_as(outer) or outer)
