import pytest

from spatialkg import SpatialGraph
from spatialkg.extract.annotation import EntityKind
from spatialkg.kg.presence.absences import Absences
from tests.kg.notation import Note, add, iri, values


def denied(*notes):
    snapshot = add(SpatialGraph(), *notes).snapshot
    return {snapshot.place(each.place).label: each.certainty for each in Absences(snapshot).find()}


@pytest.mark.parametrize(("label", "denial"), [("Y", "certNO"), ("y", "probNO")])
def test_an_individual_is_in_no_discrete_place(label, denial):
    found = denied(
        Note().at("Amina", "arrive", "Kisumu", f"??{label}"), Note("b").link("farm", "IN", "Uganda")
    )
    assert (found["Uganda"], found["farm"]) == (denial, denial)
    assert found.keys().isdisjoint({"Kisumu", "Kenya", "Africa"})


def test_a_group_may_be_elsewhere_too():
    assert denied(Note().at("troops", "arrive", "Kisumu", "??Y", kind=EntityKind.GROUP)) == {}


def test_another_room_is_improbable_but_a_town_or_a_related_place_is_not():
    note = Note().at("Mary", "go", "kitchen", "??Y").mention("garden", "city").link("oven", "IN", "kitchen")
    assert denied(note) == {"garden": "probNO"}


def test_no_reaches_the_parts_that_other_documents_mention():
    found = denied(Note().at("Amina", "leave", "Kenya", "??N"), Note("b").link("clinic", "IN", "Kisumu"))
    assert found == dict.fromkeys(["Kenya", "Kisumu", "Kisumu County", "clinic"], "certNO")


def test_an_absence_is_found_by_its_place_or_its_iri():
    snapshot = add(SpatialGraph(), Note().at("Amina", "arrive", "Kisumu", "N?Y")).snapshot
    everything = list(Absences(snapshot).find())
    (absence,) = Absences(snapshot).find(places=[iri("Uganda")])
    assert absence in everything
    assert Absences(snapshot).named(absence.iri) == absence
    assert Absences(snapshot).named(absence.iri.replace("after", "before")) is None
    assert Absences(snapshot).named(iri("Uganda")) is None


def test_no_pattern_about_presence_finds_who_was_elsewhere():
    graph = add(SpatialGraph(), Note().at("Ann", "be", "Paris", "?Y?").at("Tom", "be", "Lima", "?Y?"))

    def names(pattern):
        return {row.who for row in graph.query(f"SELECT ?who {{ {pattern} }}")}

    assert names("[] skg:entity/rdfs:label ?who; skg:place/rdfs:label 'Paris'") == {"Ann"}
    assert names("[] skg:absentee/rdfs:label ?who; skg:absentFrom/rdfs:label 'Paris'") == {"Tom"}
    assert values(graph, "SELECT ?a { ?a a skg:Absence }") == []
