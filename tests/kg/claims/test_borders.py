import pytest

from spatialkg import SpatialGraph
from spatialkg.check import verify
from spatialkg.gazetteer import Gazetteer
from spatialkg.kg.claims.borders import holdings, part_named, periods_held

GAZETTEER = Gazetteer()


@pytest.fixture(scope="module")
def accusations():
    graph = SpatialGraph()

    def accusations(text, date=None):
        annotation = graph.tagger.tag(text, date=date)
        return verify(annotation).verdict == "refuted", bool(graph.check(annotation))

    return accusations


def test_every_listed_part_is_a_place_of_its_country():
    parts = [(name, now) for (_, now), rows in holdings().items() for row in rows for name in row.parts]
    assert len(parts) > 200
    assert [part for part in parts if part_named(GAZETTEER, *part) is None] == []


@pytest.mark.parametrize(
    ("holder", "year", "held", "others"),
    [
        (
            "DE",
            1900,
            "Strasbourg Metz Alsace Poznań Kaliningrad Eupen",
            "Lyon Nancy Provence France Warsaw Moscow",
        ),
        ("DE", 1930, "Wrocław Szczecin", "Strasbourg Poznań Vienna Prague Brussels Copenhagen"),
        ("AT", 1900, "Lviv Trieste Kraków Prague Trento", "Kyiv Rome Milan Udine Warsaw Belgrade Bucharest"),
        ("RU", 1900, "Warsaw Łódź Kalisz Helsinki Kars", "Kraków Poznań Katowice Wrocław Ankara"),
        ("IT", 1930, "Rijeka Pula Koper Rhodes", "Zagreb Ljubljana Athens Nice Marseille"),
        ("PL", 1930, "Lviv Vilnius Grodno", "Kyiv Kharkiv Kaunas Riga"),
        ("HU", 1900, "Bratislava Cluj-Napoca Transylvania", "Bucharest Vienna Ljubljana Kyiv"),
        ("MX", 1840, "Sacramento Tucson", "Chicago Seattle"),
        ("IE", 2020, "Belfast", "London Glasgow"),
    ],
)
def test_a_country_held_some_of_its_neighbours_and_not_the_rest(holder, year, held, others):
    def was_held(name):
        periods = periods_held(GAZETTEER, GAZETTEER.lookup(name)[0].entry, holder)
        return any(each.earliest.year <= year < each.latest.year for each in periods)

    assert [name for name in f"{held} {others}".split() if was_held(name)] == held.split()


@pytest.mark.parametrize(
    "text",
    [
        "She was born in 1900 in Strasbourg, Germany.",
        "She was born in 1900 in Colmar, Alsace, Germany. She died in 1985.",
        "In 1911 he left Strasbourg, Germany, for Chicago.",
        "Born in Lviv, Poland, he moved to Canada in 1960.",
        "She was born in 1890. She died in 1975. She had studied in Strasbourg, Germany.",
        "The 1908 tournament was a chess event in Prague, Austria.",
        "He was born in 1882 in Lviv, Austro-Hungary.",
        "He was born in 1850 in Milan, Austria.",
    ],
)
def test_a_former_border_excuses_its_own_land_and_time(accusations, text):
    assert accusations(text) == (False, False)


@pytest.mark.parametrize(
    "text",
    [
        "She was born in 1931 in Lyon, Germany.",
        "The firm was founded in 1931. It has an office in Lyon, Germany.",
        "She was born in 1901 in Madrid, Austria.",
        "She was born in 1901 in Rome, Austria.",
        "She was born in 1991 in Lviv, Austria.",
        "She was born in 1930 in Strasbourg, Germany.",
        "He was born in 1900 in Berlin. In 1975 he moved to Strasbourg, Germany.",
        "The firm, founded in 1912, opened an office in Strasbourg, Germany, in 2004.",
        "The firm was founded in 1912. Today it has an office in Strasbourg, Germany.",
        "The museum opened in 1901. Last year we visited Strasbourg, Germany.",
        "His teacher was born in 1900. Tomas Berg was born in 1970. Berg studied in Strasbourg, Germany.",
        "He was born in 1900 in Lviv (now in Poland).",
        "We toured Strasbourg, Germany.",
    ],
)
def test_other_land_and_other_times_are_mistakes(accusations, text):
    assert accusations(text) == (True, True)


def test_the_present_tense_tells_of_the_time_of_writing(accusations):
    text = "Our reporter writes that the mayor of the old town lives in Strasbourg, Germany."
    assert accusations(text, "1910-05-02") == (False, False)
    assert accusations(text, "2010-05-02") == (True, True)
