import pytest

from spatialkg.extract.readers.tagging import annotate
from spatialkg.extract.tagger import Tagger


@pytest.mark.parametrize(
    ("attributes", "country"),
    [
        ("", "KE"),
        ('gazref="IGDB:1" latLong="0°06\'S 34°45\'E"', "KE"),
        ('latLong="50N 10E"', None),
        ('country="FJ"', "FJ"),
    ],
)
def test_markup_is_grounded_only_where_the_gazetteer_agrees_with_it(read_file, attributes, country):
    [reading] = read_file(
        "a.xml",
        f'<SpatialML>The <PLACE id="1">clinic</PLACE> is in <PLACE id="2" {attributes}>Kisumu</PLACE>, Kenya.'
        '<LINK source="1" target="2" linkType="EC"/></SpatialML>',
    )
    annotation = annotate(Tagger(), reading)
    _, kisumu = annotation.places
    assert (kisumu.country, kisumu.gazref is not None) == (country, country == "KE")
    assert annotation.links == reading.given.links
