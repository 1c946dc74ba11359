"""Reads a query into a tree. Expressions stay flat, and the engine judges what is left unchecked."""

import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pyoxigraph import RdfFormat, parse

from spatialkg.errors import InputError
from spatialkg.files.limits import Limit
from spatialkg.queries.sparql.scanner import Scanner, TokenKind
from spatialkg.queries.sparql.tree import (
    Bind,
    Clause,
    Element,
    Filter,
    Group,
    Path,
    Pattern,
    Query,
    Select,
    Union,
    Values,
    Words,
)

__all__ = ["LENGTH", "PARTS", "RDF_TYPE", "UPDATE_REFUSED", "parse_query", "steps"]

LENGTH = Limit(1_000_000, "characters", "a query")
PARTS = Limit(2_000, "patterns, path steps and operators", "a query")
"""The engine nests a call for each, and would overflow its stack."""
UPDATE_REFUSED = "SPARQL Update is refused: a store changes only through 'build' and 'remove'"

_RDF = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#{}>"
RDF_TYPE = _RDF.format("type")
_UPDATES = ("INSERT", "DELETE", "LOAD", "CLEAR", "CREATE", "DROP", "COPY", "MOVE", "ADD", "WITH")
_NAMES = (TokenKind.IRI, TokenKind.PREFIXED)
_TERMS = (*_NAMES, TokenKind.VARIABLE, TokenKind.STRING, TokenKind.NUMBER)
_ABSOLUTE = re.compile(r"<[A-Za-z][A-Za-z0-9+.-]*:[^\\]*")


def parse_query(text: str, prefixes: Mapping[str, str]) -> Query:
    """Read a query, given the prefixes that it need not declare.

    >>> print(parse_query("ASK { ?x e:in/e:name 'Kenya' }", {"e": "urn:"}).body.where)
    {
    ?x <urn:in> ?_1 .
    ?_1 <urn:name> 'Kenya' .
    }

    Raises:
        InputError: It is no query, or it is an update.
        LimitError: It is too long, or too deeply nested.
    """
    LENGTH.check(len(text))
    return _Parser(text, prefixes).query()


def steps(subject: str, path: Path | str, object: str, fresh: Iterator[str]) -> Iterator[Pattern]:
    """The patterns that a path amounts to, with its sequences and inverses spelled out."""
    match path:
        case Path("^", (inner,)):
            yield from steps(object, inner, subject, fresh)
        case Path("/", parts):
            stops = [subject, *itertools.islice(fresh, len(parts) - 1), object]
            for part, (start, end) in zip(parts, itertools.pairwise(stops), strict=True):
                yield from steps(start, part, end, fresh)
        case _:
            yield Pattern(subject, path, object)


class _Parser:
    def __init__(self, text: str, prefixes: Mapping[str, str]) -> None:
        self._in = Scanner(text)
        self._prefixes = dict(prefixes)
        self._base: str | None = None
        self._hidden = "?_" + max(re.findall(r"[?$](_+)", text), key=len, default="")
        self._fresh = (f"{self._hidden}{number}" for number in itertools.count(1))
        self._blanks: dict[str, str] = {}
        self._written: dict[str, str] = {}
        self._parts = 0

    def query(self) -> Query:
        self._prologue()
        if self._in.at(*_UPDATES):
            raise InputError(UPDATE_REFUSED)
        if not self._in.at("SELECT", "ASK", "CONSTRUCT", "DESCRIBE"):
            raise self._in.unexpected("SELECT, ASK, CONSTRUCT or DESCRIBE")
        if self._in.skip("CONSTRUCT"):
            head = Words(("CONSTRUCT", *self._template()))
        else:
            head = self._words("FROM", "WHERE", "{", "GROUP", "ORDER", "LIMIT", "OFFSET")
        default: list[str] = []
        named: list[str] = []
        while self._in.skip("FROM"):
            (named if self._in.skip("NAMED") else default).append(self._iri()[1:-1])
        if head.parts[0] == "DESCRIBE" and not self._in.at("WHERE", "{"):
            body = self._select(head, Group(()))
        else:
            where = self._where()
            body = self._select(
                Words(("CONSTRUCT", str(where))) if head == Words(("CONSTRUCT",)) else head, where
            )
        if self._in.next.kind is not TokenKind.END:
            raise self._in.unexpected("the end of the query")
        return Query(body, tuple(default), tuple(named), self._base, self._hidden)

    def _prologue(self) -> None:
        while True:
            if self._in.skip("BASE"):
                self._base = self._iri()[1:-1]
            elif self._in.skip("PREFIX"):
                prefix = self._in.take_kind(TokenKind.PREFIXED, "a prefix, such as 'ex:'").text
                self._prefixes[prefix.removesuffix(":")] = self._iri()[1:-1]
            elif self._in.skip("VERSION"):
                self._in.take()
            else:
                return

    def _template(self) -> Iterator[str]:
        if self._in.at("{"):
            with self._in.between("{", "}"):
                yield "{"
                while not self._in.at("}"):
                    yield self._term() if self._in.next.kind in _TERMS else self._in.take().text
                yield "}"

    def _where(self) -> Group:
        self._in.skip("WHERE")
        return self._group()

    def _select(self, head: Words, where: Group) -> Select:
        modifiers = self._words("VALUES", "}")
        select = Select(head, where, modifiers, self._values() if self._in.skip("VALUES") else None)
        if not select.selects_all or not select.columns:
            return select
        columns = set(select.columns)
        written = [name for name in self._written if name in columns]
        return replace(select, head=Words((*head.parts[:-1], *(written or [f"{self._hidden}0"]))))

    def _group(self) -> Group:
        elements: list[Element] = []
        with self._in.between("{", "}"):
            if self._in.at("SELECT"):
                return Group((self._select(self._words("WHERE", "{"), self._where()),))
            while not self._in.at("}"):
                if element := self._element():
                    elements.append(element)
                else:
                    self._triples(elements)
                self._in.skip(".")
        return Group(tuple(elements))

    def _element(self) -> Element | None:
        self._count()
        if self._in.at("{"):
            groups = [self._group()]
            while self._in.skip("UNION"):
                self._count()
                groups.append(self._group())
            return Union(tuple(groups)) if groups[1:] else groups[0]
        if self._in.at("OPTIONAL", "MINUS", "LATERAL"):
            return Clause(self._in.take().text.upper(), self._group())
        if self._in.at("GRAPH", "SERVICE"):
            keyword = self._in.take().text.upper() + " SILENT" * self._in.skip("SILENT")
            return Clause(keyword, term=self._term(), group=self._group())
        if self._in.skip("FILTER"):
            return Filter(self._constraint())
        if self._in.skip("BIND"):
            return Bind(Words(tuple(self._bracketed())))
        return self._values() if self._in.skip("VALUES") else None

    def _values(self) -> Values:
        single = self._in.next.kind is TokenKind.VARIABLE
        variables = (self._term(),) if single else self._row()
        rows = []
        with self._in.between("{", "}"):
            while not self._in.at("}"):
                rows.append((self._cell(),) if single else self._row())
                if len(rows[-1]) != len(variables):
                    raise self._in.error(f"a row of VALUES must have {len(variables)} values")
        return Values(variables, rows)

    def _row(self) -> tuple[str, ...]:
        cells = []
        with self._in.between("(", ")"):
            while not self._in.at(")"):
                cells.append(self._cell())
        return tuple(cells)

    def _cell(self) -> str:
        return "UNDEF" if self._in.skip("UNDEF") else self._term()

    def _constraint(self) -> Words:
        parts: list[str | Group] = []
        while not self._in.at("(", "{"):
            if self._in.next.kind not in (*_NAMES, TokenKind.WORD):
                raise self._in.unexpected("'(' after FILTER")
            parts.extend(self._piece())
        return Words((*parts, *self._piece()))

    def _words(self, *stops: str) -> Words:
        parts: list[str | Group] = []
        while self._in.next.kind is not TokenKind.END and not self._in.at(*stops):
            parts.extend(self._piece())
        return Words(tuple(parts))

    def _piece(self) -> Iterator[str | Group]:
        if self._in.at("("):
            yield from self._bracketed()
        elif self._in.at("{"):
            yield self._group()
        elif self._in.next.kind in _TERMS:
            yield self._term()
        else:
            word = self._in.take().text
            if word != ",":
                self._count()
            yield word if word in ("true", "false") else word.upper()

    def _bracketed(self) -> Iterator[str | Group]:
        with self._in.between("(", ")"):
            yield "("
            while not self._in.at(")"):
                operand = self._in.next.kind in _TERMS or self._in.at("(", "{", "TRUE", "FALSE")
                yield from self._piece()
                if operand and self._in.next.kind is TokenKind.IRI:
                    self._in.read_as_less_than()
                elif operand and self._in.next.kind is TokenKind.NUMBER:
                    self._count()  # Its sign is an operator.
            yield ")"

    def _triples(self, found: list[Element]) -> None:
        described = self._in.at("[", "(")
        subject = self._node(found)
        if not described or self._at_verb():
            self._properties(subject, found)
        if self._in.next.kind in _TERMS:
            raise self._in.unexpected("'.' between two patterns")

    def _at_verb(self) -> bool:
        return self._in.next.kind in (*_NAMES, TokenKind.VARIABLE) or self._in.at("A", "^", "!", "(")

    def _properties(self, subject: str, found: list[Element]) -> None:
        while True:
            verb = self._term() if self._in.next.kind is TokenKind.VARIABLE else self._path("|")
            while True:
                self._count()
                found.extend(list(steps(subject, verb, self._node(found), self._fresh)))
                if not self._in.skip(","):
                    break
            more = False
            while self._in.skip(";"):
                more = True
            if not (more and self._at_verb()):
                return

    def _node(self, found: list[Element]) -> str:
        if self._in.at("["):
            node = next(self._fresh)
            with self._in.between("[", "]"):
                if not self._in.at("]"):
                    self._properties(node, found)
            return node
        if self._in.at("("):
            return self._collection(found)
        if self._in.next.kind is TokenKind.BLANK:
            return self._blanks.setdefault(self._in.take().text, next(self._fresh))
        return self._term()

    def _collection(self, found: list[Element]) -> str:
        members = []
        with self._in.between("(", ")"):
            while not self._in.at(")"):
                self._count()
                members.append(self._node(found))
        rest = _RDF.format("nil")
        for member in reversed(members):
            cell = next(self._fresh)
            found += Pattern(cell, _RDF.format("first"), member), Pattern(cell, _RDF.format("rest"), rest)
            rest = cell
        return rest

    def _path(self, operator: str) -> Path | str:
        parts: list[Path | str] = []
        while not parts or self._in.skip(operator):
            parts.append(self._path("/") if operator == "|" else self._step())
        return Path(operator, tuple(parts)) if parts[1:] else parts[0]

    def _step(self) -> Path | str:
        self._count()
        inverse, negated = self._in.skip("^"), self._in.skip("!")
        path: Path | str
        if self._in.at("("):
            with self._in.between("(", ")"):
                path = self._path("|")
        elif negated and self._in.skip("^"):
            path = Path("^", (self._predicate(),))
        else:
            path = self._predicate()
        if negated:
            path = Path("!", path.parts if isinstance(path, Path) and path.operator == "|" else (path,))
        if self._in.at("*", "+", "?"):
            path = Path(self._in.take().text, (path,))
        return Path("^", (path,)) if inverse else path

    def _predicate(self) -> str:
        if self._in.next.kind not in _NAMES and not self._in.at("A"):
            raise self._in.unexpected("a predicate")
        return RDF_TYPE if self._in.skip("A") else self._iri()

    def _term(self) -> str:
        kind = self._in.next.kind
        if kind in _NAMES:
            return self._iri()
        if kind is TokenKind.VARIABLE:
            variable = "?" + self._in.take().text[1:]
            return self._written.setdefault(variable, variable)
        if kind is TokenKind.NUMBER or self._in.at("TRUE", "FALSE"):
            return self._in.take().text.lower()
        literal = self._in.take_kind(TokenKind.STRING, "a variable, an IRI or a literal").text
        if self._in.next.kind is TokenKind.LANGUAGE:
            return literal + self._in.take().text
        return f"{literal}^^{self._iri()}" if self._in.skip("^^") else literal

    def _iri(self) -> str:
        if self._in.next.kind is TokenKind.PREFIXED:
            prefix, _, local = self._in.next.text.partition(":")
            if prefix not in self._prefixes:
                raise self._in.error(f"the prefix '{prefix}:' is not declared")
            self._in.take()
            return f"<{self._prefixes[prefix]}{local}>".replace("\\", "")
        iri = self._in.take_kind(TokenKind.IRI, "an IRI").text
        if _ABSOLUTE.fullmatch(iri):
            return iri
        try:
            return str(next(parse(f"{iri} a {iri} .", RdfFormat.TURTLE, base_iri=self._base)).subject)
        except (SyntaxError, ValueError) as error:
            raise self._in.error(f"{iri} is not an absolute IRI, and no BASE makes it one") from error

    def _count(self) -> None:
        self._parts += 1
        PARTS.check(self._parts)
