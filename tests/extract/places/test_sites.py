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
        ("He was held at {}.", "Pentonville Prison"),
        ("They met at {}.", "Kamau's Butchery"),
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
        ("He lectured at the Universidad de Buenos Aires.", ["Universidad de Buenos Aires", "Buenos Aires"]),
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


@pytest.mark.parametrize(
    ("name", "lat", "lon"),
    [
        ("Purdue University", 40.42, -86.92),
        ("Makerere University", 0.33, 32.57),
        ("Virginia Tech", 37.23, -80.42),
        ("Logan Airport", 42.36, -71.01),
        ("Pearson Airport", 43.68, -79.63),
        ("Jomo Kenyatta International Airport", -1.32, 36.93),
    ],
)
def test_a_listed_site_is_where_it_stands_and_not_at_a_word_of_its_name(tagger, name, lat, lon):
    site = next(
        place for place in tagger.tag(f"She arrived at {name} at noon.").places if place.span.text == name
    )
    assert (site.lat, site.lon) == pytest.approx((lat, lon), abs=0.1)
