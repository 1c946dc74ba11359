"""Which property of a layer names its features."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from spatialkg.errors import InputError
from spatialkg.files.headers import Columns, header_key, header_words, listed, match_columns
from spatialkg.geometry.layers import LayerFeature

__all__ = ["ID_PROPERTIES", "NAME_PROPERTIES", "Labelling", "labelling_of"]

NAME_PROPERTIES: dict[str, tuple[str, ...]] = {
    "name": ("label", "rdfs:label", "title", "name en", "shape name", "namelsad")
}
ID_PROPERTIES: dict[str, tuple[str, ...]] = {"id": ("iri", "uri")}
# GADM has NAME_2 and GID_2. OCHA has ADM2_EN and ADM2_PCODE, or admin2Name_en and admin2Pcode.
_LEVEL_NAME = re.compile(r"name(\d)|adm(?:in)?(\d)(?:name)?(en|fr|es|pt|ar|ru)?")
_LEVEL_CODES = ("gid{}", "adm{}pcode", "admin{}pcode")
_NAME_WORDS = frozenset({"name", "nom", "nombre", "nome", "naam", "navn", "nazwa", "nev"})


class Labelling(NamedTuple):
    """The properties that tell a layer's features apart."""

    name: str | None
    code: str | None = None
    """The official code of a division, whose name those of other levels may share."""


def labelling_of(features: Sequence[LayerFeature], chosen: str | None = None) -> Labelling:
    """The property ``chosen``, or else the one that plainly holds the names; none, if ids must serve.

    Raises ``InputError``, with the candidates, if the names could be in several.
    """
    values: dict[str, list[object]] = {}
    for feature in features:
        for key, value in feature.properties.items():
            values.setdefault(key, []).extend([value] if type(value) in (str, int) and value != "" else [])
    if chosen == "" or not features:
        return Labelling(None)
    if chosen:
        if not (name := chosen if chosen in values else _matching(list(values), {chosen: ()})):
            raise InputError(f"--name-column: no property named {chosen!r}; found {listed(values)}")
    else:
        filled = [key for key in values if values[key]]
        name = _matching(filled, NAME_PROPERTIES) or _deepest_level(filled) or _likeliest(features, values)
    level = _level(name or "")
    codes = dict.fromkeys((code.format(level) for code in _LEVEL_CODES), ())
    return Labelling(name, None if level is None else _matching(list(values), codes))


def _matching(keys: list[str], columns: Columns) -> str | None:
    return next((keys[position] for position in match_columns(keys, columns).values()), None)


def _level(key: str) -> int | None:
    match = _LEVEL_NAME.fullmatch(header_key(key))
    return int(match[1] or match[2]) if match else None


def _deepest_level(keys: list[str]) -> str | None:
    levelled = [key for key in keys if _level(key) is not None]
    return max(levelled, key=lambda key: (_level(key), header_key(key).endswith("en")), default=None)


def _likeliest(features: Sequence[LayerFeature], values: dict[str, list[object]]) -> str | None:
    """Of the properties called some name, or else of all that hold words, the one with the most values."""
    worded = {key: column for key, column in values.items() if any(map(_is_worded, column))}
    called = [key for key in worded if _is_called_name(key)]
    if not called and (
        _matching(list(worded), ID_PROPERTIES) or any(_is_worded(each.id) for each in features)
    ):
        return None
    plain = [key for key in worded if not any(re.search(r"\d", str(value)) for value in worded[key])]
    distinct = {key: len(set(worded[key])) for key in called or worded}
    most = max(distinct.values(), default=0)
    best = [key for key in distinct if distinct[key] == most]
    best = [key for key in best if key in plain] or best
    if not best:
        return None
    if (called or most == len(features)) and all(worded[key] == worded[best[0]] for key in best):
        return best[0]
    raise InputError(f"the names could be in {listed(distinct, ' or ')}: say which with --name-column")


def _is_worded(value: object) -> bool:
    return isinstance(value, str) and any(map(str.isalpha, value))


def _is_called_name(key: str) -> bool:
    return bool(_NAME_WORDS.intersection(header_words(key))) or header_key(key).endswith(("name", "nm"))
