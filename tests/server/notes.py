"""The documents of the store that the workbench's tests share. A test that edits one has it to itself."""

from dataclasses import replace
from datetime import datetime

from spatialkg.extract.annotation import Granularity, Period, Place, Span
from tests.kg.notation import Note, day, entry, table

MARKUP = '</script><img src=x onerror="document.title=1"><!-- &amp; <b>'
ADDING = (
    Note("adding").at("🌍𝒜 Okello of the mill by Gulu", "left", "Jinja", "Y?N").link("farm", "IN", "Jinja")
)


def _rich():
    """A text with a denial, nested mentions, an open period, a birth and columns."""
    note = (
        Note("rich", columns=(("severity", "high"),)).link("Lyon", "IN", "Spain").mention("port of Mombasa")
    )
    note.at(
        "Zawadi",
        "born",
        "Nyeri",
        "?Y?",
        Period(datetime(1990, 1, 1), None, Granularity.YEAR),
        born=True,
        near=True,
    )
    annotation = note.mention("yard", "court", "court").annotation
    end = annotation.places[2].span.end
    inner = Place(Span.of(annotation.document.text, end - 7, end), gazref=entry("Mombasa").gazref)
    return replace(annotation, links=(), denied_links=annotation.links, places=(*annotation.places, inner))


RICH = _rich()


def notes():
    long = Note("long")
    for _ in range(900):
        long.mention("Kisumu", "Kenya")
    return [
        Note("clinic", date="2021-05-04", url="https://example.org/clinic")
        .link("clinic", "IN", "Kisumu")
        .at("Amina Otieno", "reached", "Kisumu", "N?Y", day("2021-05-03"))
        .at("Amina Otieno", "visited", "Kampala", "?Y?", day("2021-06-10")),
        Note("depot").link("depot", "IN", "Uganda").link("depot", "IN", "Mombasa"),
        Note(MARKUP, url="javascript:document.title=1")
        .link(MARKUP, "IN", "Mombasa")
        .link(MARKUP, "IN", "Spain")
        .at(MARKUP, "reached", "Mombasa", "N?Y"),
        long.link("lighthouse", "IN", "Lisbon"),
        ADDING,
        RICH,
        Note("deleting").link("barn", "IN", "Lyon").link("shed", "IN", "barn").link("cart", "IN", "barn"),
        Note("grounding").link("studio", "IN", "Paris").mention("Paris"),
        Note("bearing").mention("well", "Lodwar"),
        Note("labelling").at("Wanjiru", "passed", "Nakuru", "?Y?"),
        Note("placing").link("hut", "IN", "Thika"),
        Note("stale").link("kiosk", "IN", "Thika"),
        Note("razing")
        .at("Kamau", "reached", "Eldoret", "N?Y")
        .at("Kamau", "left", "Kitale", "Y?N")
        .order(0, "<", 1)
        .link("silo", "IN", "Eldoret"),
        Note("merging").link("pier", "IN", "Lamu").link("dock", "IN", "Malindi"),
        Note("removing").link("stall", "IN", "Voi"),
        Note("hurrying").link("gate", "IN", "Embu").link("fence", "IN", "Meru"),
        Note("narrating").event("shook", "Kericho", "A million saw Achieng open the mill, which"),
        Note("joining").at("Musa", "reached", "Garissa", "N?Y").at("He", "left", "Wajir", "Y?N"),
        Note("1", source="a.csv").at("Ola Nordmann", "visited", "Bergen", "?Y?", day("2020-02-01")),
        Note("1", source="b.csv")
        .at("Per", "visited", "Tromsø", "?Y?", day("2019-02-01"))
        .at("Per", "visited", "Tromsø", "?Y?", day("2019-07-01"))
        .at("Ola Nordmann", "visited", "Stavanger", "?Y?", day("2018-03-01")),
        Note("crowd").mention("Warsaw", "Poland", "Łódź", "Radom", "Tokyo", "Lima"),
        Note("spelling")
        .mention("Kiev", "Zurich", "Sao Paulo", "Canada")
        .at("Ada King", "saw", "London", "?Y?"),
        table("zones.csv", "a TPP b"),
        *(Note(f"other {number:02}", source="~").mention("Oslo") for number in range(60)),
    ]
