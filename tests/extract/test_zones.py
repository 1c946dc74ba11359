from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spatialkg.extract.annotation import Document, Zone, ZoneKind
from spatialkg.extract.zones import find_zones


def zones(text):
    return [(zone.kind.value, text[zone.start : zone.end]) for zone in find_zones(Document("a", text))]


@pytest.mark.parametrize("before", ["", "Floods close roads. "])
@pytest.mark.parametrize(
    "dateline",
    [
        "KISUMU —",
        "NEW DELHI:",
        "ST. LOUIS --",
        "SÃO PAULO (Reuters) -",
        "RIDGE FARM, Ill. (AP) —",
        "RALEIGH, N.C. –",
        "WASHINGTON, D.C. —",
        "Springfield, Ohio —",
        "DAR ES SALAAM, Tanzania, May 3 (Xinhua) --",
        "Islamabad, April 5 (APP):",
        "BOSTON, Sept. 3, 2021 /PRNewswire/ --",
    ],
)
def test_datelines_are_found(before, dateline):
    assert zones(f"{before}{dateline} Two roads were shut.") == [("dateline", dateline)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "The clinic is in Kisumu",
        "The clinic is in Kisumu.\n\nIt opened in May.",
        "The clinic was opened in the western part of New\nYork last year.",
        "UPDATE: Two roads were shut.",
        "AMINA: Where is it?\nJOHN: In Kisumu.\nAMINA: Good.",
        "Kisumu — a port on the lake — is growing.",
        "Date: Monday is the day that we leave.",
        "We met.\nThanks\nThe road to the lake was shut all week.",
    ],
)
def test_running_text_has_no_zones(text):
    assert zones(text) == []


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_first_line_set_apart_is_a_title(end):
    assert zones(f"Floods in Kisumu{end}{end}Roads were shut.") == [("title", "Floods in Kisumu")]
    assert zones(f"Floods{end}KISUMU - Roads were shut.") == [("title", "Floods"), ("dateline", "KISUMU -")]


def test_mail_pasted_as_text_has_a_header_a_title_and_a_signature():
    text = "From: A <a@example.org>\nSubject: Cholera - Kenya\nDate: 3 May\n\n"
    text += "Four cases.\n\nBest regards,\nA\nNairobi\n"
    assert zones(text) == [
        ("header", "From: A <a@example.org>\nSubject:"),
        ("title", "Cholera - Kenya"),
        ("header", "Date: 3 May"),
        ("signature", "Best regards,\nA\nNairobi"),
    ]


def test_a_dateline_is_found_after_the_documents_own_title():
    document = Document("a", "Floods.\n\nKISUMU - Roads were shut.", zones=(Zone(0, 7, ZoneKind.TITLE),))
    assert find_zones(document) == (Zone(0, 7, ZoneKind.TITLE), Zone(9, 17, ZoneKind.DATELINE))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from(["From: a", "Subject: B", "\n", "\n\n", " ", "ROME - ", "It", ".", "-- ", "Yours,"])
    )
)
def test_zones_are_ordered_disjoint_and_found_only_once(parts):
    text = "".join(parts)
    found = find_zones(Document("a", text))
    assert all(0 <= zone.start < zone.end <= len(text) for zone in found)
    assert all(first.end <= second.start for first, second in pairwise(found))
    assert set(found) <= set(find_zones(Document("a", text, zones=found)))


def test_a_hyphenated_name_before_a_lifespan_is_no_dateline():
    assert find_zones(Document("a", "Louise Aubry - Favre (12 May 1870 – 1961) was a writer.")) == ()
