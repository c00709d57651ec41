import os
import time
from concurrent.futures import BrokenExecutor, CancelledError, ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from app.workshop import Workshop


def test_errors_come_back_and_a_process_that_died_is_replaced():
    with closing(Workshop()) as workshop:
        with pytest.raises(ValueError, match="seven"):
            workshop.run(partial(int, "seven"))
        with pytest.raises(BrokenExecutor):
            workshop.run(partial(os._exit, 1))
        assert workshop.run(partial(int, "7")) == 7


@pytest.mark.parametrize("after_s", [0.01, 0.04, 0.09])
def test_it_can_be_closed_half_way_through_an_answer(after_s):
    def keep_busy():
        while True:
            workshop.run(partial(bytes, 30_000_000))

    workshop = Workshop()
    workshop.run(int)
    with ThreadPoolExecutor(1) as thread:
        busy = thread.submit(keep_busy)
        time.sleep(after_s)
        workshop.close()
        assert isinstance(busy.exception(5), CancelledError)


@pytest.mark.parametrize("after_s", [0, 0.005, 0.03])
def test_it_can_be_closed_while_its_process_is_starting(after_s):
    workshop = Workshop()
    with ThreadPoolExecutor(1) as thread:
        busy = thread.submit(workshop.run, partial(time.sleep, 60))
        time.sleep(after_s)
        workshop.close()
        assert isinstance(busy.exception(5), CancelledError)
