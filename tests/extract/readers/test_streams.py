from itertools import chain, count, islice
from threading import Barrier, Event

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spatialkg.extract.readers import streams
from spatialkg.extract.readers.streams import batches, in_order


def test_items_are_worked_on_together_and_come_back_in_order():
    together, second_done = Barrier(2, timeout=20), Event()

    def work(item):
        if item in (0, 1):
            together.wait()
            second_done.set() if item == 1 else second_done.wait(20)
        return -item

    assert list(in_order(work, range(50), threads=2)) == [-item for item in range(50)]


def test_an_endless_input_is_read_only_a_little_ahead():
    items = count()
    assert list(islice(in_order(abs, items, threads=2), 5)) == [0, 1, 2, 3, 4]
    assert next(items) < 50


def test_a_result_does_not_wait_for_the_next_item():
    answered = Event()

    def items():
        yield from (1, 2)
        yield answered.wait(20)

    results = in_order(lambda item: item, items(), threads=2)
    assert (next(results), next(results)) == (1, 2)
    answered.set()
    assert next(results) is True


@pytest.mark.parametrize("items", [lambda: [1, 1, 0], lambda: (1 // n for n in (1, 1, 0))])
def test_a_failure_is_raised_after_the_results_before_it(items):
    results = in_order(lambda item: 1 // item, items(), threads=2)
    assert (next(results), next(results)) == (1, 1)
    with pytest.raises(ZeroDivisionError):
        next(results)


@given(st.lists(st.integers(0, 9), max_size=200), st.integers(1, 30))
def test_batches_keep_every_item_in_order_and_end_once_full(sizes, full):
    found = list(batches(sizes, abs, full))
    assert list(chain.from_iterable(found)) == sizes
    assert all(batch and sum(batch[:-1]) < full for batch in found)


def test_items_at_hand_share_a_batch(monkeypatch):
    monkeypatch.setattr(streams, "_PATIENCE_S", 20)
    assert list(batches([1, 2, 3, 4, 1], abs, 5)) == [[1, 2, 3], [4, 1]]


def test_a_batch_does_not_wait_to_be_full_and_outlives_a_failure():
    answered = Event()

    def items():
        yield 1
        yield answered.wait(20)
        raise ZeroDivisionError

    found = batches(items(), abs, 100)
    assert next(found) == [1]
    answered.set()
    assert next(found) == [True]
    with pytest.raises(ZeroDivisionError):
        next(found)
