import pytest

from spatialkg.errors import InputError
from spatialkg.queries.evaluate import evaluate
from spatialkg.queries.library import named_query
from tests.queries.stores import NAMED

TIMED = "?i time:inXSDDateTime ?t FILTER"
DRAWN = "?g geo:asWKT ?w FILTER"


@pytest.mark.parametrize(
    ("pattern", "notice"),
    [
        ("?f skg:certainity ?c", "skg:certainity is not in the ontology; did you mean skg:certainty?"),
        (
            "?x a skg:Location OPTIONAL { ?x rdfs:lable ?l }",
            "never uses rdfs:lable; did you mean rdfs:label?",
        ),
        ("?x geo:within ?y", "did you mean geo:sfWithin?"),
        ("?x skg:sfWithin ?y", "did you mean geo:sfWithin?"),
        ("?x a skg:place", "did you mean skg:Place?"),
        ("?x rdfs:label 'kenya'", 'nothing has the label "kenya"; it is written "Kenya"'),
        ("?x rdfs:label ?l FILTER ('Republic of Kenya' = ?l)", 'it is another name of "Kenya"'),
        ("?x rdfs:label 'Otieno'", 'it is short for "Amina Otieno"'),
        ("?x rdfs:label 'Kenya'@en", "does not compare with rdfs:label"),
        (f"{TIMED} (?t >= '2021-05-01'^^xsd:date)", "^^xsd:dateTime"),
        (f"{TIMED} (xsd:date('2021-05-01') < ?t)", "^^xsd:dateTime"),
        (f"{TIMED} (?t < xsd:date('2021-05-01'))", "^^xsd:dateTime"),
        (f"{TIMED} (?t > '2021')", "^^xsd:dateTime"),
        ("?x skg:placeKind 'Country'", 'it is written "country"'),
        ("?x a skg:Place . ?g geo:asWKT ?w FILTER (geof:sfWithin(?w, ?x))", "literals, not ?x"),
        ("?f skg:certainty 'certYES'", "the values of skg:certainty are IRIs"),
        (f"{DRAWN} (geof:sfWithin(?w, 'POLYGON((0 0, 1 0, 1 1, 0 0))'))", "^^geo:wktLiteral"),
        (f"{DRAWN} (geof:sfWithin(?w, 'POLYGON((0 0, 1 0'^^geo:wktLiteral))", "not a WKT geometry"),
        (f"{DRAWN} (geof:sfWithin(?w, '<urn:mars> POINT(0 0)'^^geo:wktLiteral))", "not known"),
        (f"{DRAWN} (geof:sfWithin(?w, 'POINT(35 139)'^^geo:wktLiteral))", "longitude comes first"),
        (f"{DRAWN} (geof:distance(?w, ?w, uom:metres) < 1)", "not a known unit; did you mean uom:metre?"),
    ],
)
def test_an_empty_answer_says_why(sample, pattern, notice):
    answer = evaluate(sample, f"SELECT * {{ {pattern} }}")
    assert not answer and any(notice in each for each in answer.notices), answer.notices


def test_a_sound_query_gets_no_notice(sample):
    others = [
        "ASK { ?x skg:population ?n ; skg:northOf ?y FILTER (?n > 1e9) }",
        f"ASK {{ {TIMED} (?t > xsd:dateTime('2021-05-01T00:00:00') && YEAR(?t) = 2021) }}",
        "ASK { ?x rdfs:label ?l FILTER (?l != 'Oz' && EXISTS { VALUES ?l { 'a' } }) }",
        "ASK { ?x rdfs:label ?l FILTER (LCASE(?l) = 'kenya' || ?l = UCASE('x')) }",
    ]
    for text in [*(named_query(name).bind(values) for name, values in NAMED), *others]:
        assert not evaluate(sample, text).notices, text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SELECT ?x {\n ?x ?p ?o FILTER (?x > ) }", r"line 2: .*near '\?x \?p \?o FILTER \(\?x > \)"),
        ("SELECT ?x (COUNT(*) AS ?n) { ?x ?p ?o }", "only the variables of GROUP BY"),
        ("SELECT * { ?x ?p ?o } GROUP BY ?x", r"SELECT \* is not authorized with GROUP BY$"),
        ("SELECT ?x { ?x ?p ?o FILTER (FOO(?x)) }", "FOO"),
        ("ASK { ?x <http://example.org/%zz> 'a' }", "an IRI is malformed"),
        ("SELECT COUNT(*) { ?x ?p ?o }", "SELECT COUNT"),
    ],
)
def test_a_syntax_error_quotes_the_query_and_not_the_parsers_tables(sample, text, message):
    with pytest.raises(InputError, match=message) as error:
        evaluate(sample, text)
    assert "expected one of" not in str(error.value) and "[" not in str(error.value)


@pytest.mark.parametrize("what", ["<https://sws.geonames.org/192950/>", "?x { ?x rdfs:label 'Kenya' }"])
def test_describe_is_whole_or_says_that_it_is_not(sample, what):
    pattern = "CONSTRUCT WHERE { <https://sws.geonames.org/192950/> ?p ?o }"
    stored, whole = (evaluate(sample, f"DESCRIBE {what}", entailment=each) for each in ("asked", "all"))
    assert "entailment 'all'" in stored.notices[0] and len(stored) < len(whole)
    assert set(whole) == set(evaluate(sample, pattern)) and not whole.notices
