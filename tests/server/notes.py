"""The documents of the store that the workbench's tests share. A test that edits one has it to itself."""

from tests.kg.notation import Note, day, table

MARKUP = '</script><img src=x onerror="document.title=1"><!-- &amp; <b>'
ADDING = (
    Note("adding").at("🌍𝒜 Okello of the mill by Gulu", "left", "Jinja", "Y?N").link("farm", "IN", "Jinja")
)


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
        Note("deleting").link("barn", "IN", "Lyon").link("shed", "IN", "barn").link("cart", "IN", "barn"),
        Note("grounding").link("studio", "IN", "Paris").mention("Paris"),
        Note("bearing").mention("well", "Lodwar"),
        Note("labelling").at("Wanjiru", "passed", "Nakuru", "?Y?"),
        Note("placing").link("hut", "IN", "Thika"),
        Note("stale").link("kiosk", "IN", "Thika"),
        table("zones.csv", "a TPP b"),
        *(Note(f"other {number:02}", source="~").mention("Oslo") for number in range(60)),
    ]
