import threading
from itertools import count, islice

import pytest

from readlevel.core.threads import in_order


def test_items_run_side_by_side_and_come_back_in_order():
    second_is_done = threading.Event()

    def work(number):
        if number == 0:
            assert second_is_done.wait(30)
        second_is_done.set()
        return -number

    assert list(in_order(work, range(20), 2)) == [-number for number in range(20)]


@pytest.mark.parametrize("threads", [1, 3])
def test_an_endless_source_is_read_only_a_little_ahead(threads):
    source = count()
    assert list(islice(in_order(str, source, threads), 2)) == ["0", "1"]
    assert next(source) < 20


def test_an_error_reaches_the_caller_and_leaves_no_thread():
    before = set(threading.enumerate())
    with pytest.raises(ZeroDivisionError):
        list(in_order(lambda number: 1 / number, count(-3), 3))
    assert set(threading.enumerate()) <= before
