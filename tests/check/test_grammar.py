from spatialkg.check.grammar import Edge, Grammar, tokenize

GRAMMAR = Grammar("""
    # A comment.
Order = [please] bring <Item> {(, | and) <Item>}
    | stop
Item = tea | green tea | <Other>
""")


def parse(text, edges=lambda start: ()):
    return GRAMMAR.parse("Order", list(tokenize(text)), {"Other": edges})


def test_clitics_and_marks_are_tokens_of_their_own():
    assert [token.text for token in tokenize("It isn’t Kenya's, no.")] == [
        "It",
        "is",
        "n’t",
        "Kenya",
        "'s",
        ",",
        "no",
        ".",
    ]


def test_options_repeats_and_alternatives_match_in_any_case():
    assert len(list(parse("Please bring TEA, green tea and tea").find("Item"))) == 3
    assert parse("stop").children == ()


def test_a_parse_must_cover_every_token():
    assert parse("bring tea now") is None
    assert parse("bring") is None
    assert parse("") is None


def test_the_cheapest_parse_wins():
    def values(cost_of_both):
        edges = {1: [Edge(2, "salt", 1), Edge(4, "both", cost_of_both)], 3: [Edge(4, "pepper", 1)]}
        return [
            node.value for node in parse("bring salt and pepper", lambda at: edges.get(at, ())).find("Other")
        ]

    assert values(1) == ["both"]
    assert values(3) == ["salt", "pepper"]
