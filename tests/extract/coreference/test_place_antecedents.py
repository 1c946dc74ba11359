def test_a_definite_noun_takes_the_grounding_of_its_name(tagger):
    kisumu, city = tagger.tag("Floods hit Kisumu on Monday. Many people left the city.").places
    assert (city.antecedent, city.form, city.geonameid, city.lat) == (0, "NOM", 191245, kisumu.lat)


def test_the_town_is_the_town_now_in_question(tagger):
    text = "We left Derby on Monday. On Friday we came to Ludlow, in England. The town was full."
    *others, town = tagger.tag(text).places
    assert others[town.antecedent].span.text == "Ludlow"


def test_a_noun_does_not_mean_a_place_of_another_type(tagger):
    *_, hospital = tagger.tag("Floods hit Kisumu. Many people left the hospital.").places
    assert (hospital.antecedent, hospital.geonameid) == (None, None)


def test_the_depot_is_the_depot_before_it_but_a_depot_is_new(tagger):
    places = tagger.tag("They built a depot. The depot burned down. They rented a depot.").places
    assert [place.antecedent for place in places] == [None, 0, None]


def test_nouns_with_different_modifiers_are_different_places(tagger):
    places = tagger.tag("The old depot burned down. The new depot stayed open.").places
    assert [place.antecedent for place in places] == [None, None]


def test_a_repeated_name_points_to_its_first_mention(tagger):
    places = tagger.tag("Rain fell in Peru and in Chile. It rarely rains in Peru.").places
    assert [place.antecedent for place in places] == [None, None, 0]
