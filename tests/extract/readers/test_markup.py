import io
from dataclasses import replace

import pytest

from spatialkg.extract.formats import write
from spatialkg.extract.readers.tagging import annotate

LETTER = """<?xml version="1.0" encoding="UTF-8"?>
<?xml-model href="tei_all.rng"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>
 <fileDesc><titleStmt><title>A letter</title><author>Marsh, Ada, 1820-1890</author></titleStmt>
  <publicationStmt><date when="2019"/></publicationStmt><sourceDesc><p>MS</p></sourceDesc></fileDesc>
 <profileDesc><correspDesc><correspAction type="sent"><date when="1851-05-03"/></correspAction></correspDesc>
 </profileDesc></teiHeader>
 <standOff><listPlace><place xml:id="per"><idno>https://www.geonames.org/2640358/perth</idno></place></listPlace>
 <listPerson><person xml:id="fw"><persName><surname>Wren</surname> <forename>Florence</forename></persName>
 </person></listPerson></standOff>
 <text><body><div><opener><salute>Dear sister,</salute></opener>
  <p>I ar<lb break="no"/>
     rived in <placeName ref="#per">Perth</placeName><note>The editor was in Oslo.</note> on<lb/>Monday.
     <persName ref="#fw">Florence</persName> <subst><del>sailed</del> <add>went</add></subst> to
     <placeName><choice> <abbr>Edinb.</abbr> <expan>Edinburgh</expan> </choice></placeName>.
     Then <persName ref="#fw">the Duchess</persName> stayed in
     <placeName><settlement>Lyon</settlement>, <country>France</country></placeName>.</p>
 </div></body></text></TEI>"""

SPACE = """<?xml version="1.0" encoding="UTF-8" ?>
<SpaceEvalTaskv1.2>
<TEXT><![CDATA[The mill in Ruma is 5 km north of Kisumu. We like the town.]]></TEXT>
<TAGS>
<PLACE id="pl2" start="35" end="41" text="Kisumu" form="NAM"/>
<PLACE id="pl0" start="4" end="8" text="mill" form="NOM" latLong="" gazref=""/>
<PLACE id="pl1" spans="12~16" text="Ruma" form="NAM"/>
<PLACE id="pl3" start="54" end="58" text="town" form="NOM"/>
<PLACE id="pl4" start="-1" end="-1" text=""/>
<SPATIAL_ENTITY id="se0" start="42" end="44" text="We"/>
<SPATIAL_SIGNAL id="s0" start="9" end="11" text="in" semantic_type="TOPOLOGICAL"/>
<SPATIAL_SIGNAL id="s1" start="25" end="33" text="north of" semantic_type="DIRECTIONAL"/>
<MEASURE id="me0" start="20" end="24" text="5 km" value="5" unit="kilometers"/>
<QSLINK id="q0" relType="NTPP" trajector="pl0" landmark="pl1" trigger="s0"/>
<QSLINK id="q1" relType="IN" trajector="se0" landmark="pl1"/>
<OLINK id="o0" relType="NORTH" trajector="pl0" landmark="pl2" trigger="s1" frame_type="ABSOLUTE"/>
<MEASURELINK id="m0" relType="DISTANCE" trajector="pl0" landmark="pl2" val="me0"/>
<METALINK id="c0" relType="COREFERENCE" fromID="pl3" toID="pl2"/>
</TAGS>
</SpaceEvalTaskv1.2>"""


def test_a_tei_letter_gives_its_reading_text_date_and_author(read_file):
    [reading] = read_file("letter.xml", LETTER)
    assert reading.document.text == (
        "Dear sister,\n\nI arrived in Perth on Monday. Florence went to Edinburgh. "
        "Then the Duchess stayed in Lyon, France."
    )
    assert (reading.document.date, reading.document.narrator) == ("1851-05-03", "Ada Marsh")


def test_the_names_that_an_edition_marks_are_its_places_and_people(read_file, tagger):
    found = annotate(tagger, *read_file("letter.xml", LETTER))
    places = [(place.span.text, place.country) for place in found.places]
    assert places == [("Perth", "GB"), ("Edinburgh", "GB"), ("Lyon", "FR"), ("France", "FR")]
    located = {(found.entities[each.entity_index].name, each.place.text) for each in found.locations}
    assert located >= {("Ada Marsh", "Perth"), ("Florence Wren", "Edinburgh"), ("Florence Wren", "Lyon")}


def test_a_marked_person_is_no_place(read_file, tagger):
    xml = "<TEI><text><body><p>We went to <persName>Florence</persName> in Oslo.</p></body></text></TEI>"
    assert [place.span.text for place in annotate(tagger, *read_file("a.xml", xml)).places] == ["Oslo"]


@pytest.mark.parametrize("format", ["tei", "spatialml", "jsonl"])
def test_what_spatialkg_writes_is_read_back_with_its_columns(read_file, tagger, format):
    [reading] = read_file("a.csv", "text,date,narrator,Deaths (est.)\nI flew to Lomé.,2021,Ann Lee,<3>\n")
    write(format, [annotate(tagger, reading)], out := io.StringIO())
    [again] = read_file("out.jsonl" if format == "jsonl" else "out.xml", out.getvalue())
    assert replace(again.document, id="1", source="a.csv") == reading.document


def test_iso_space_gives_its_places_and_the_links_between_them(read_file):
    given = read_file("a.xml", SPACE)[0].given
    assert [(p.span.text, p.antecedent) for p in given.places] == [
        ("mill", None),
        ("Ruma", None),
        ("Kisumu", None),
        ("town", 2),
    ]
    assert [(link.source, link.type, link.target, link.signals) for link in given.links] == [
        (0, "IN", 1, (0,))
    ]
    assert [(r.source, r.target, r.direction, r.distance_m) for r in given.rlinks] == [(2, 0, "N", 5000)]


def test_other_xml_is_refused_by_name_though_it_has_a_place(read_file):
    [error] = read_file("a.xml", '<events>\n <event><place id="1">Oslo</place></event>\n</events>')
    assert error == "a.xml: this XML is not SpatialML, TEI or ISO-Space: its root is <events>"


def test_an_edition_may_use_entities_for_its_letters(read_file):
    start = '<!DOCTYPE TEI SYSTEM "tei.dtd" [<!ENTITY ye "the">]><TEI><text><body><p>'
    [reading] = read_file(
        "a.xml", start + "In &ye; town of <hi>Lom&eacute;</hi>&mdash;</p></body></text></TEI>"
    )
    assert reading.document.text == "In the town of Lomé—"
