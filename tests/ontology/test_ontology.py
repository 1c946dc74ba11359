import pyshacl
import pytest
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef

from spatialkg import SpatialGraph
from spatialkg.extract.annotation import LinkType
from spatialkg.ontology import ALIGNMENTS, ONTOLOGY, SHAPES
from spatialkg.ontology.properties import DIRECTIONS, INTERVAL_PROPERTIES, PROPERTIES
from spatialkg.ontology.terms import SKG
from tests.kg.notation import rich_graph


@pytest.fixture(scope="module")
def ontology():
    return Graph().parse(ONTOLOGY)


@pytest.fixture(scope="module")
def data():
    return rich_graph(SpatialGraph()).to_rdflib(full_closure=True)


def ours(nodes):
    return {str(node) for node in nodes if isinstance(node, URIRef) and node.startswith(SKG.iri)}


def test_the_typed_terms_are_those_of_the_ontology(ontology):
    typed = {term.value for term in (*vars(SKG).values(), *DIRECTIONS.values()) if not isinstance(term, str)}
    abstract = {
        SKG.iri + name for name in ("Anchor", "Certainty", "Origin", "Source", "Stance", "relativeTo")
    }
    assert typed - {SKG.relation.value} == ours(ontology.subjects()) - abstract


def test_every_term_is_documented(ontology):
    for term in map(URIRef, ours(ontology.subjects())):
        assert ontology.value(term, RDFS.label)
        assert ontology.value(term, RDFS.comment).endswith(".")


def test_everything_that_a_graph_uses_is_declared(ontology, data):
    used = {
        *data.predicates(),
        *data.objects(None, RDF.type),
        *(URIRef(term.value) for term in (*PROPERTIES, *INTERVAL_PROPERTIES)),
    }
    assert used - set(ontology.subjects()) == {RDF.type, RDFS.label, OWL.sameAs}
    assert ours(data.objects()) <= ours(ontology.subjects())


def test_a_graph_passes_the_shapes(data):
    conforms, _, report = pyshacl.validate(data, shacl_graph=str(SHAPES))
    assert conforms, report


@pytest.mark.parametrize("term", [SKG.quote, SKG.certainty, SKG.setsAside, SKG.rcc8])
def test_the_shapes_notice_what_is_missing(data, term):
    broken = Graph()
    broken += (triple for triple in data if str(triple[1]) != term.value)
    assert not pyshacl.validate(broken, shacl_graph=str(SHAPES), abort_on_first=True)[0]


def test_every_spatialml_value_is_aligned(ontology):
    alignments = Graph().parse(ALIGNMENTS)

    def matches(scheme, value):
        concepts = alignments.subjects(
            SKOS.inScheme, URIRef(f"https://w3id.org/spatialkg/spatialml#{scheme}")
        )
        (concept,) = (each for each in concepts if (each, SKOS.notation, Literal(value)) in alignments)
        return {each.fragment for each in alignments.objects(concept, SKOS.closeMatch | SKOS.broadMatch)}

    assert matches("Directions", "ABOVE") == {"AboveProjectionExternal"}
    assert matches("Mods", "TOP") == {"AboveProjectionInternal"}
    assert [matches("PlaceTypes", each) for each in ("PPLC", "WATER", "ROAD")] == [{"GPE"}, {"LOC"}, {"FAC"}]
    assert all(matches("Directions", each) for each in DIRECTIONS)
    assert all(matches("LinkTypes", each.value) for each in LinkType)
    assert ours(alignments.all_nodes()) <= ours(ontology.subjects())
