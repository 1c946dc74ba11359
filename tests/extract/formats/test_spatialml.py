import io
from dataclasses import replace
from pathlib import Path

import pytest
from lxml import etree

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Link, LinkType
from spatialkg.extract.formats.spatialml import SCHEMA, from_spatialml, to_spatialml, write

MILL = (Path(__file__).parents[3] / "examples/formats/mill.xml").read_bytes()


def tags(xml):
    return {
        element.get("id"): (element.tag, element.text, dict(element.attrib))
        for element in etree.fromstring(xml)
    }


def test_the_papers_notation_is_understood():
    [annotation] = from_spatialml(MILL)
    mill, fengshan, taiwan = annotation.places
    [rlink], [link] = annotation.rlinks, annotation.links
    assert annotation.document.text == "A mill stands 5 miles east of Fengshan, in southern Taiwan."
    assert (mill.form, taiwan.mod, fengshan.lat, fengshan.lon) == (
        "NOM",
        "S",
        pytest.approx(22.6167, abs=1e-4),
        120.35,
    )
    assert (rlink.source, rlink.target, rlink.direction, round(rlink.distance_m)) == (1, 0, "E", 8047)
    assert (link.source, link.target, link.type, link.signals) == (1, 2, "IN", (2,))


def test_markup_from_other_tools_comes_back_to_the_letter():
    assert tags(to_spatialml(from_spatialml(MILL)[0]).encode()) == tags(MILL)


def test_an_edited_field_overrides_the_attribute_as_it_was_written():
    [annotation] = from_spatialml(MILL)
    moved = replace(annotation.places[1], lat=-1.5, lon=2.0)
    edited = replace(annotation, places=(annotation.places[0], moved, annotation.places[2]))
    attributes = tags(to_spatialml(edited).encode())["4"][2]
    assert (attributes["latLong"], attributes["comment"]) == ("1.5°S 2.0°E", "a district of Kaohsiung")


def test_white_space_inside_a_tag_is_no_part_of_the_place_and_headlines_are_titles():
    [annotation] = from_spatialml("<DOC><HEADLINE>News</HEADLINE> In<place>\n Rome </place>.</DOC>")
    assert annotation.places[0].span.text == "Rome"
    assert [(zone.start, zone.end, zone.kind) for zone in annotation.document.zones] == [(0, 4, "title")]


@pytest.mark.parametrize("copies", [0, 1, 3])
def test_any_number_of_documents_make_one_valid_file(copies):
    annotations = from_spatialml(MILL, "mill") * copies
    write(annotations, out := io.StringIO())
    etree.XMLSchema(file=str(SCHEMA)).assertValid(etree.fromstring(out.getvalue().encode()))
    assert from_spatialml(out.getvalue()) == annotations


def test_the_schema_refuses_a_link_to_nothing():
    assert not etree.XMLSchema(file=str(SCHEMA)).validate(
        etree.fromstring(MILL.replace(b'target="6"', b'target="9"'))
    )


@pytest.mark.parametrize(
    ("markup", "message"),
    [
        ('<LINK source="1" target="2" linkType="IN"/>', "LINK: target: no PLACE has the id '2'"),
        ('<LINK source="1" target="1" linkType="ON"/>', "LINK: type: expected one of IN, EC"),
        ('<PLACE id="1">b</PLACE>', "two PLACE tags have the id '1'"),
        ("<PLACE>b", "malformed XML"),
    ],
)
def test_bad_markup_is_named_with_its_line(markup, message):
    with pytest.raises(InputError, match=f"a.xml:2: {message}"):
        from_spatialml(f'<SpatialML><PLACE id="1">a</PLACE>\n{markup}</SpatialML>', source="a.xml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_entity_expansion_is_refused(encoding):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    xml = f'<!DOCTYPE SpatialML [<!ENTITY e0 "ha">{entities}]>'
    xml += '<SpatialML><PLACE id="&e9;">&e9;</PLACE></SpatialML>'
    with pytest.raises(InputError, match="entity"):
        from_spatialml(xml.encode(encoding))


def test_an_external_entity_is_not_read(tmp_path):
    (tmp_path / "note").write_text("Kisumu")
    address = (tmp_path / "note").as_uri()
    xml = f'<!DOCTYPE SpatialML [<!ENTITY e SYSTEM "{address}">]><SpatialML>&e;</SpatialML>'
    with pytest.raises(InputError, match="entity may only abbreviate"):
        from_spatialml(xml)


def test_a_reference_to_the_dtd_is_harmless():
    [annotation] = from_spatialml(
        '<!DOCTYPE SpatialML SYSTEM "SpatialML.dtd"><SpatialML>a &amp; b</SpatialML>'
    )
    assert annotation.document.text == "a & b"


def test_denied_links_survive_a_round_trip():
    [annotation] = from_spatialml(MILL, "mill")
    denying = replace(annotation, denied_links=(Link(0, 1, LinkType.IN, (0,), 0.5),))
    assert from_spatialml(to_spatialml(denying)) == [denying]
