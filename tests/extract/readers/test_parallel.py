import os
from itertools import count, islice
from threading import Barrier, Event

import pytest

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Document
from spatialkg.extract.readers import Reading, parallel
from spatialkg.extract.readers.parallel import LocalWorkers, annotate_all, in_order
from spatialkg.extract.tagger import Tagger


def test_items_are_worked_on_together_and_come_back_in_order():
    together, second_done = Barrier(2, timeout=20), Event()

    def work(item):
        if item in (1, 2):
            together.wait()
            second_done.set() if item == 2 else second_done.wait(20)
        return -item

    assert list(in_order(work, range(50), jobs=2)) == [-item for item in range(50)]


def test_an_endless_input_is_read_only_a_little_ahead():
    items = count()
    assert list(islice(in_order(abs, items, jobs=2), 5)) == [0, 1, 2, 3, 4]
    assert next(items) < 50


def test_a_result_does_not_wait_for_the_next_item():
    answered = Event()

    def items():
        yield from (1, 2)
        yield answered.wait(20)

    results = in_order(lambda item: item, items(), jobs=2)
    assert (next(results), next(results)) == (1, 2)
    answered.set()
    assert next(results) is True


@pytest.mark.parametrize("items", [lambda: [1, 1, 0], lambda: (1 // n for n in (1, 1, 0))])
def test_a_failure_is_raised_after_the_results_before_it(items):
    results = in_order(lambda item: 1 // item, items(), jobs=2)
    assert (next(results), next(results)) == (1, 1)
    with pytest.raises(ZeroDivisionError):
        next(results)


class Fatal(str):
    """A text that ends the process to which it is sent."""

    def __reduce__(self):
        return os._exit, (1,)


def readings(*texts):
    return [Reading(Document(str(number), text)) for number, text in enumerate(texts)]


@pytest.fixture
def one_process(monkeypatch):
    """Makes the least text worth a process, and no text here worth two."""
    monkeypatch.setattr(parallel, "_ON_THREADS", -1000)
    monkeypatch.setattr(parallel, "_FOR_A_PROCESS", 1000)


def test_a_process_tags_as_a_thread_does_and_its_death_costs_one_document(one_process):
    tagger = Tagger()
    fatal, sound = readings(Fatal("Ann is in Lima."), "Ann flew from Lima to Cusco on 3 May 2020.")
    with LocalWorkers(3) as workers:
        refusal = workers.tag(tagger, fatal)
        assert isinstance(refusal, InputError)
        assert str(refusal) == "0: every worker that tried to tag it died"
        assert workers.tag(tagger, sound) == tagger.annotate(sound.document)


def test_little_text_starts_no_process():
    tagged = annotate_all(Tagger(), readings(*[Fatal("Ann is in Lima.")] * 9), jobs=4)
    assert [one.places[0].country for one in tagged] == ["PE"] * 9


def test_a_subclass_of_the_tagger_stays_in_this_process(one_process):
    class Own(Tagger):
        def annotate(self, document, **given):
            return os.getpid()

    assert list(annotate_all(Own(), readings("Lima", "Cusco"), jobs=3)) == [os.getpid()] * 2


def test_a_long_document_is_tagged_alike_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(parallel, "_LONG", 0)
    towns = ["Lima", "Cusco", "Quito", "Bogota", "Caracas"]
    diary = readings(" ".join(f"In {1950 + year} Ann moved to {towns[year % 5]}." for year in range(50)))
    [alone], [shared] = (annotate_all(Tagger(), diary, jobs=jobs) for jobs in (1, 4))
    assert len(alone.events) == 50
    assert shared == alone
