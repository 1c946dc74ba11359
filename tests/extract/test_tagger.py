import pickle

import pytest

from spatialkg import InputError, Tagger

TEXT = "Ann Lee arrived in Bangor, Maine."


@pytest.mark.parametrize("stage", list(Tagger().stages()))
def test_any_stage_can_be_left_out(stage):
    assert Tagger(without=[stage]).tag(TEXT).document.text == TEXT


def test_a_stage_that_is_left_out_assigns_nothing(tagger):
    whole, unlinked = tagger.tag(TEXT), Tagger(without=["links"]).tag(TEXT)
    assert whole.links and not unlinked.links
    assert [one.span for one in unlinked.places] == [one.span for one in whole.places]


def test_leaving_a_stage_out_changes_the_fingerprint_and_survives_pickling(tagger):
    copy = pickle.loads(pickle.dumps(Tagger(without=["events"])))
    assert copy.fingerprint != tagger.fingerprint and not copy.tag(TEXT).events


def test_an_unknown_stage_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=r"no stage 'link'.* links"):
        Tagger(without=["link"])
