import pytest


def names(tagger, text):
    return [place.span.text for place in tagger.tag(text).places if place.form == "NAM"]


@pytest.mark.parametrize(
    ("frame", "name"),
    [
        ("Students gathered at {} on Tuesday.", "Purdue University"),
        ("Police closed the gates of {}.", "Makerere University"),
        ("Two people were shot at {}.", "Virginia Tech"),
        ("Flights were cancelled at {}.", "Ben Gurion International Airport"),
        ("She landed at {} at noon.", "Charles de Gaulle Airport"),
        ("She landed at {} at noon.", "Reagan National Airport"),
        ("She landed at {} at noon.", "O'Hare Airport"),
        ("She landed at {} at noon.", "JFK"),
        ("She was treated at {}.", "Harlem Hospital"),
        ("Police were called to {}.", "Knucklehead's Bar"),
        ("He attended the {}.", "Air Command and Staff College"),
        ("She studied at the {}.", "Bartlett School of Architecture"),
        ("She graduated from {}.", "Music School No. 8"),
        ("They stayed at the {}.", "Hotel Adlon"),
    ],
)
def test_a_site_is_one_named_mention(tagger, frame, name):
    assert [(one.span.text, one.form) for one in tagger.tag(frame.format(name)).places] == [(name, "NAM")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She flew to Boston's Logan Airport.", ["Boston", "Logan Airport"]),
        ("He studied at the University of Calcutta.", ["University of Calcutta", "Calcutta"]),
        ("He studied at University College London.", ["University College London"]),
        ("Purdue University is in Indiana.", ["Purdue University", "Indiana"]),
        ("He works for the Oakland Police Department.", ["Oakland"]),
        ("Purdue University raised its fees.", []),
        ("He chairs the Mercy Hospital Board.", []),
    ],
)
def test_a_site_is_told_from_its_town_and_from_the_body_that_runs_it(tagger, text, expected):
    assert names(tagger, text) == expected


def test_a_site_is_linked_to_the_town_in_its_name(tagger):
    annotation = tagger.tag("She was treated at Kisumu District Hospital.")
    found = [place.span.text for place in annotation.places]
    links = [(found[link.source], link.type, found[link.target]) for link in annotation.links]
    assert [link for link in links if link[0] == "Kisumu District Hospital" and link[2].startswith("Kisumu")]
