import pytest

from spatialkg.errors import InputError
from spatialkg.reason import rcc

CLEAN = "subject,relation,object\nWard 1,NTPP,Zone A\nZone A,EC,Zone B\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n").replace(",", ";"),
        "Our zones\n\nSource\tLink type\tTarget\nWard 1\tntpp\tZone A\n\t\t\nZONE  a\tec\tZone B\n",
        "object,subject,relation\nZone A,Ward 1,NTPP\nZone B,Zone A,EC\n",
        CLEAN.replace("object", "object,geometry"),
        CLEAN.partition("\n")[2],
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, triples, content):
    assert triples(read("claims.csv", content)) == [("Ward 1", "NTPP", "Zone A"), ("Zone A", "EC", "Zone B")]


def test_a_claim_keeps_its_line_words_and_confidence(read):
    (claim,) = read("c.csv", "subject,relation,object,confidence\n\nA,touches,B,0.7\n").assertions
    assert (claim.line, claim.quote, claim.confidence) == (3, "A touches B", 0.7)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A,NTP,B,1", "'NTP' is not a relation"),
        ("A,EC,,1", "object is empty"),
        ("A,EC,B,70", "between 0 and 1"),
    ],
)
def test_a_bad_row_is_named_with_its_line(read, row, cause):
    with pytest.raises(InputError, match=f"c.csv:3: .*{cause}"):
        read("c.csv", f"subject,relation,object,confidence\nA,EC,C,1\n{row}\n")


@pytest.mark.parametrize(
    ("row", "gazref"),
    [
        ("Marseille,IN,Italy", "geonames:2995469"),
        ("Paris,IN,Texas", "geonames:4717560"),
        ('"Paris, Texas",DC,Lyon', "geonames:4717560"),
        ("geonames:4717560,DC,Lyon", "geonames:4717560"),
        ("https://www.geonames.org/4717560/paris.html,DC,Lyon", "geonames:4717560"),
        ("Georgia,EC,Florida", "geonames:4197000"),
        ("Georgia,EC,Armenia", "geonames:614540"),
        ("Georgia,contains,Atlanta", "geonames:4197000"),
        ("Mexico,IN,United States", "geonames:3996063"),
        ("Mombasa,IN,Tanzania", "geonames:186301"),
        ("Springfield,EC,Zone B", None),
        ("Delta,EC,Gamma", None),
        ("CA,EC,CB", None),
    ],
)
def test_a_name_is_the_gazetteers_only_where_it_plainly_means_one_place(read, row, gazref):
    (claim,) = read("c.csv", f"subject,relation,object\n{row}\n").assertions
    assert claim.subject.gazref == gazref


def test_a_river_in_a_country_only_shares_a_part_with_it(read):
    (claim,) = read("c.csv", "subject,relation,object\nNile,IN,Egypt\n").assertions
    assert claim.relations & rcc.PO


def test_two_tables_share_their_names_and_any_text_makes_a_valid_iri(read):
    first = read("a.csv", 'subject,relation,object\n"Zone <1> #2",EC,B\n').assertions[0]
    second = read("b.csv", 'subject,relation,object\n"zone <1> #2",EC,B\n').assertions[0]
    assert (
        first.subject.iri
        == second.subject.iri
        == "https://w3id.org/spatialkg/data/region/zone%20%3C1%3E%20%232"
    )


def test_same_declares_an_identity_and_equates_only_places(read, triples):
    claims = read("c.csv", "subject,relation,object\nOtieno,sameAs,Amina Otieno\nA,EC,B\nA,same,C\n")
    assert (claims.identities[0].first.name, claims.identities[0].second.name) == ("Otieno", "Amina Otieno")
    assert triples(claims) == [("A", "EC", "B"), ("A", "EQ", "C")]


def test_a_table_of_wkt_is_measured(read, triples):
    content = 'name,WKT\nA,"POLYGON((0 0,1 0,1 1,0 0))"\nB,"SRID=4326;POLYGON((1 0,2 0,1 1,1 0))"\n'
    assert triples(read("c.csv", content), measured=True) == [("A", "EC", "B")]
    with pytest.raises(InputError, match=r"c.csv:2: not a WKT"):
        read("c.csv", "name,wkt\nA,POLYGON((0 0\n")
