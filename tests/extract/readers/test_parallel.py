from itertools import count, islice
from threading import Barrier, Event

import pytest

from spatialkg.extract.readers.parallel import in_order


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
