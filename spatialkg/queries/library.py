"""The named queries: the ``.rq`` files of ``named/``.

A file's first comment line says what it answers, and a line ``# $name (kind): help`` declares a
parameter; ``(kind, optional)`` and ``(kind = default)`` let it be left out. A line of the query that
mentions a parameter without a value is dropped.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from pyoxigraph import Literal, NamedNode

from spatialkg.errors import InputError
from spatialkg.kg.remote.iris import checked_iri

if TYPE_CHECKING:
    from spatialkg.extract.annotation import Period
    from spatialkg.gazetteer import Gazetteer

__all__ = ["NamedQuery", "Parameter", "ParameterKind", "library", "named_query"]

_DECLARATION = re.compile(r"^# \$(\w+) \((\w+)(?:(, optional)| = ([^)]+))?\): (.*)$", re.MULTILINE)
_USE = re.compile(r"(?:(\?\w+) rdfs:label )?\$([a-z]+)(?:_(start|end))?(?(1) \.)")
_IRI = re.compile(r"<(.+)>|((?:https?://|urn:)\S+)")
_DATE = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?")


class ParameterKind(StrEnum):
    """What a parameter's value is, and how a query uses it."""

    NAME = auto()
    """A label, a name of the gazetteer or an IRI, used as ``?thing rdfs:label $parameter .``"""
    ENTITY = auto()
    """An IRI, or any name that ``where`` takes, used likewise."""
    TEXT = auto()
    DATE = auto()
    """A year, month or day, used as ``$parameter_start`` and the exclusive ``$parameter_end``."""


@dataclass(frozen=True, slots=True)
class Parameter:
    """A value that a named query takes."""

    name: str
    kind: ParameterKind
    help: str
    required: bool
    default: str | None


@dataclass(frozen=True, slots=True)
class NamedQuery:
    """A query of the library."""

    name: str
    summary: str
    parameters: tuple[Parameter, ...]
    text: str

    @property
    def usage(self) -> str:
        """Its name and parameters, with those that may be left out in brackets."""
        return " ".join([self.name, *(p.name if p.required else f"[{p.name}]" for p in self.parameters)])

    def bind(self, values: Mapping[str, object] | None = None, gazetteer: "Gazetteer | None" = None) -> str:
        """The query's text with values for its parameters. A value can never be read as SPARQL.

        A place may go by any name that ``gazetteer``, or else the shipped one, has for it.

        Raises:
            InputError: A parameter is unknown, missing or malformed.
        """
        given = {name: str(value).strip() for name, value in (values or {}).items() if value is not None}
        if unknown := given.keys() - {parameter.name for parameter in self.parameters}:
            raise InputError(f"the query '{self.name}' has no parameter {min(unknown)!r}; use: {self.usage}")
        chosen = {p.name: given.get(p.name) or p.default for p in self.parameters}
        for parameter in self.parameters:
            if parameter.required and not chosen[parameter.name]:
                raise InputError(
                    f"the query '{self.name}' needs the parameter '{parameter.name}': {parameter.help}"
                )

        kinds = {parameter.name: parameter.kind for parameter in self.parameters}

        def value(use: re.Match[str]) -> str:
            variable, name, edge = use.groups()
            text = chosen[name] or ""
            if variable:
                return _called(variable, text, kinds[name], gazetteer)
            if edge:
                return f'"{getattr(_period(text), edge).isoformat()}"^^xsd:dateTime'
            return str(Literal(text))

        lines = (line for line in self.text.splitlines() if not _DECLARATION.match(line))
        kept = (line for line in lines if all(chosen[use[2]] for use in _USE.finditer(line)))
        try:
            return _USE.sub(value, "\n".join(kept))
        except ValueError as error:
            raise InputError("a parameter is not valid Unicode") from error

    def name_tests(self, values: Mapping[str, str]) -> dict[str, str]:
        """For each name among ``values``, an ASK query for whether anything in a graph has it."""
        named = (p for p in self.parameters if p.kind in (ParameterKind.NAME, ParameterKind.ENTITY))
        names = {values.get(p.name, "").strip(): p.kind for p in named}
        return {
            name: f"ASK {{ {_called('?x', name, kind, None)} ?x rdfs:label [] }}"
            for name, kind in names.items()
            if name
        }


def _called(variable: str, name: str, kind: ParameterKind, gazetteer: "Gazetteer | None") -> str:
    """The pattern that binds a variable to what has this IRI or label."""
    if iri := _IRI.fullmatch(name):
        return f"VALUES {variable} {{ {checked_iri(iri[1] or iri[2])} }}"
    if kind is ParameterKind.ENTITY:
        from spatialkg.kg.presence.short_names import search_keys

        keys = " ".join(str(Literal(key)) for key in search_keys(name))
        return f"VALUES {variable}Key {{ {keys} }} {variable} skos:hiddenLabel {variable}Key ."
    from spatialkg.gazetteer.agreement import places_meant

    spellings = dict.fromkeys((name, name.title(), name.lower(), name.upper()))
    label = f"{variable}Label"
    labelled = f"{variable} rdfs:label|skos:altLabel {label} ."
    aliases = [entry for entry in places_meant(gazetteer or _shipped(), name) if entry.name not in spellings]
    values = f"VALUES {label} {{ {' '.join(str(Literal(each)) for each in spellings)} }}"
    if not aliases:
        return f"{values} {labelled}"
    iris = " ".join(str(NamedNode(entry.iri)) for entry in aliases)
    return (
        f"{{ {values} {labelled} }} UNION {{ VALUES {variable} {{ {iris} }} {variable} rdfs:label {label} }}"
    )


@cache
def _shipped() -> "Gazetteer":
    from spatialkg.gazetteer import Gazetteer

    return Gazetteer()


def _period(text: str) -> "Period":
    from spatialkg.extract.annotation import Granularity
    from spatialkg.extract.time.periods import period_at

    try:
        if not (match := _DATE.fullmatch(text)):
            raise ValueError("write it as 2021, 2021-05 or 2021-05-03")
        year, month, day = match.groups()
        unit = Granularity.DAY if day else Granularity.MONTH if month else Granularity.YEAR
        return period_at(datetime(int(year), int(month or 1), int(day or 1)), unit)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{text!r} is not a date: {error}") from error


def _read() -> Iterator[NamedQuery]:
    for file in sorted((files(__package__) / "named").iterdir(), key=lambda file: file.name):
        text = file.read_text("utf-8")
        parameters = tuple(
            Parameter(name, ParameterKind(kind), help, not (optional or default), default or None)
            for name, kind, optional, default, help in _DECLARATION.findall(text)
        )
        yield NamedQuery(file.name.removesuffix(".rq"), text.partition("\n")[0][2:], parameters, text)


@cache
def library() -> Mapping[str, NamedQuery]:
    """The named queries, by name."""
    return {query.name: query for query in _read()}


def named_query(name: str) -> NamedQuery:
    """The query of this name.

    Raises:
        InputError: There is none.
    """
    if name not in library():
        raise InputError(f"there is no named query {name!r}; there are: {', '.join(library())}")
    return library()[name]
