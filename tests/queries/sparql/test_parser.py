"""The oracle is the engine: a query that is read and written back must have the same answer."""
# ruff: noqa: E501, SIM905

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import QueryBoolean, RdfFormat, Store

from spatialkg.errors import InputError, LimitError
from spatialkg.ontology.terms import PREFIXES
from spatialkg.queries.planning import planned
from spatialkg.queries.sparql.parser import parse_query

NAMES = PREFIXES | {"": "urn:x:"}
STORE = Store()
STORE.load(
    """@prefix : <urn:x:> .
    :a :p :b, :c ; :n 1, 2.5 ; :s "x#y"@en-GB, 'it"s' ; a :T ; :list (1 :b) ; :dot.ted :a\\/b .
    :b :p :c ; :n -3 ; :t true . :c :q :a ; :when "2021-05-03T10:00:00Z"^^<http://www.w3.org/2001/XMLSchema#dateTime> .
    :g { :a :p :d }""",
    RdfFormat.TRIG,
)

QUERIES = r"""
SELECT * { ?s :p ?o , ?r ; :n ?n ;; . }
select*{?s:p?o.?o:p$r}
SELECT * { [ :p [ :q ?x ] ; a ?t ] . _:b :n ?n . _:b :t true . [] :n 1. }
SELECT * { ?s :list ( 1 ?second ) ; :dot.ted :a\/b. }
SELECT * { ?s :s "x#y"@en-GB, '''it"s''', "it\"s"^^xsd:string }
SELECT * { ?s :n -3 , ?n FILTER(?n-1<-2&&?n>-9) }
SELECT * { ?s :n ?n FILTER(?n<=1||?n>2) FILTER isNumeric(?n) FILTER xsd:boolean(1) }
SELECT * { ?s (:p|^:q)/:p?/!(:n|^a|:s) ?o . ?s !a ?t ; :p+ ?u ; ^(:p/:q)* ?v ; !^:p ?w }
SELECT ?s (COUNT(*) AS ?n) (GROUP_CONCAT(DISTINCT STR(?s) ; SEPARATOR=", ") AS ?all) { ?s :p ?o } GROUP BY ?s HAVING (COUNT(DISTINCT ?o) > 0) ORDER BY DESC(?n) ?s LIMIT 5 OFFSET 0
SELECT (SUM(?n) AS ?a) (MIN(?n) AS ?b) (MAX(?n) AS ?c) (AVG(?n) AS ?d) (SAMPLE(1) AS ?e) { ?s :n ?n } GROUP BY (STR(?s) AS ?key)
SELECT * { VALUES ?s { :a :a :b } ?s :p [] { ?s :n ?n FILTER (?n > 0) } UNION { SELECT ?s (1 AS ?n) { ?s :p ?o } } UNION { ?x :q ?s } OPTIONAL { ?s :t ?t } }
SELECT * { ?s a :T { ?s :p ?o } UNION { ?o :n ?n FILTER (!BOUND(?s)) } { ?o :p ?c } UNION { SELECT ?o { ?o :q [] } } }
SELECT REDUCED ?s { { SELECT DISTINCT * { ?s :p [] } } UNION { ?s :q ?o } MINUS { ?s :t ?t } }
SELECT * { ?s :p ?o OPTIONAL { ?o :n ?n FILTER (?s = :a) OPTIONAL { ?o :t ?t } } . BIND (-?n * 2 AS ?m) }
SELECT * { ?s :p ?o FILTER NOT EXISTS { ?o :q ?s } FILTER (EXISTS { ?s a ?t } || ?s NOT IN (:a) || ?o IN ()) }
SELECT * { VALUES (?s ?n) { (:a UNDEF) (:b -3) } ?s :n ?n VALUES () { () } } VALUES ?s { :a :b :b }
SELECT * { :a :s ?text . ?s :s ?text VALUES ?text { "it\"s" 'it"s' "other" } }
SELECT * { GRAPH ?g { ?s :p ?o } ?s :n ?_1 ; :p/:p ?__2 }
PREFIX y: <urn:x:> BASE <urn:x:> SELECT * { y:a <urn:x:\u0070> ?o }
ASK { :a :p/:p :c }
CONSTRUCT { ?s a :U ; :r [ :v "1"^^xsd:integer ; :w () ] . _:x :y true } WHERE { ?s :t ?t }
CONSTRUCT WHERE { :a :p ?o . ?o :n ?n }
DESCRIBE :b
DESCRIBE * { :c :q/:p ?s }
""".strip().splitlines()

EXPRESSIONS = (
    """
COALESCE(?none, 1)  IF(!BOUND(?s), 1, +2)  CONCAT()  CONCAT("a", STR(?s))  isBlank(BNODE())  isBlank(BNODE("x"))
RAND() < 2  isIRI(UUID())  STRLEN(STRUUID())  YEAR(NOW()) > 0  LANGMATCHES(LANG("a"@en), "*")  DATATYPE(1e3)
IRI("urn:a")  URI("urn:a")  ABS(-1)  CEIL(.5)  FLOOR(1.5)  ROUND(1.5)  SUBSTR("abc", 2, 1)  REPLACE("a", "A", "b", "i")
UCASE("a")  LCASE("A")  ENCODE_FOR_URI("a b")  CONTAINS("ab", "a")  STRSTARTS("a", "a")  STRENDS("a", "a")
STRBEFORE("ab", "b")  STRAFTER("ab", "a")  MONTH(?t)  DAY(?t)  HOURS(?t)  MINUTES(?t)  SECONDS(?t)  TIMEZONE(?t)
TZ(?t)  MD5("a")  SHA1("a")  SHA256("a")  SHA384("a")  SHA512("a")  STRLANG("a", "en")  STRDT("1", xsd:integer)
sameTerm(?s, :c)  isURI(?s)  isLiteral(?s)  REGEX("a", "^A", "i")  xsd:integer("1")  1 IN (1, 2)  1 NOT IN (2)
- (1 - -1) / 2  !(true && false)  NOT EXISTS { ?s :none [] }  1 != 2  2 >= (1)
""".replace("\n", "  ")
    .strip()
    .split("  ")
)


def answer(text):
    outcome = STORE.query(text, prefixes=NAMES)
    if isinstance(outcome, QueryBoolean):
        return bool(outcome)
    names = sorted(variable.value for variable in getattr(outcome, "variables", ()))
    cells = ([str(row[key]) for key in names or range(3)] for row in outcome)
    rows = Counter(tuple("blank" if cell[0] == "_" else cell for cell in row) for row in cells)
    return rows and (names, rows)


@pytest.mark.parametrize("text", QUERIES + [f"SELECT ({e} AS ?v) {{ ?s :when ?t }}" for e in EXPRESSIONS])
def test_a_query_written_back_and_planned_has_the_same_answer(text):
    body = parse_query(text, NAMES).body
    assert answer(text)
    assert answer(str(body)) == answer(str(planned(body))) == answer(text)


def test_a_branch_of_a_union_is_looked_up_though_another_cannot_be():
    text = "SELECT * { ?s rdfs:label 'a' { ?s :p ?o } UNION { SELECT ?s { ?s :q [] } } }"
    assert "LATERAL" in str(planned(parse_query(text, NAMES).body))


def test_star_gives_the_variables_in_the_order_written():
    assert parse_query("SELECT * { ?s ?p [ :q ?o ] }", NAMES).body.columns == ["?s", "?p", "?o"]


def test_dataset_clauses_are_set_apart():
    query = parse_query("SELECT ?s FROM :a FROM NAMED <urn:b> FROM :c { }", NAMES)
    assert (query.default_graphs, query.named_graphs) == (("urn:x:a", "urn:x:c"), ("urn:b",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected SELECT, ASK, CONSTRUCT or DESCRIBE"),
        ("SELECT * {\n ?s foaf:name ?o }", "line 2: the prefix 'foaf:' is not declared"),
        ("SELECT * { ?s ?p ?o", "found the end of the query"),
        ("SELECT * {\r\n ?s ?p ?o\r\n ?a ?b ?c }", "line 3: expected '.' between two patterns"),
        ("SELECT * { ?s <relative> ?o }", "not an absolute IRI"),
        ("SELECT * { ?s ?p 'open }", "expected a variable, an IRI or a literal"),
        ("SELECT * { VALUES (?a ?b) { (1) } }", "must have 2 values"),
        ("PREFIX a: <urn:a> # a query?\n insert DATA { a:a a:a a:a }", "Update is refused"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_query(text, NAMES)


@pytest.mark.parametrize(
    "text",
    [
        "ASK " + "{" * 51 + "}" * 51,
        "ASK { FILTER " + "(" * 9999,
        "ASK { ?s ?p " + "[ ?p " * 99,
        "ASK { FILTER (1" + "+1" * 9999 + ") }",
        "ASK { ?s " + ":p/" * 9999 + ":p ?o }",
        "ASK { ?s ?p " + "1," * 9999 + "1 }",
        "ASK { " + "{} UNION " * 9999 + "{} }",
        "ASK {}" + " " * 1_000_000,
    ],
    ids=range(8),
)
def test_a_query_past_a_limit_is_refused(text):
    with pytest.raises(LimitError):
        parse_query(text, NAMES)


PIECES = """SELECT ASK CONSTRUCT DESCRIBE WHERE FROM * ?a $b :p a <urn:a> <a> { } { } ( ) [ ] . ; , / | ^ ! + ? 1 'x' "
@en ^^ _:b FILTER BIND AS VALUES UNDEF OPTIONAL GRAPH UNION EXISTS PREFIX BASE < # \\ \n é \ud800""".split(
    " "
)


@given(
    st.sampled_from(["", "SELECT * {", "ASK { ?a ", "CONSTRUCT"]),
    st.lists(st.sampled_from(PIECES), max_size=12),
)
def test_any_text_is_read_or_refused_with_a_message(start, pieces):
    try:
        body = parse_query(start + " ".join(pieces) + "}", NAMES).body
    except InputError as error:
        assert error.cause
    else:
        assert str(planned(body))
