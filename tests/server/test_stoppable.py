import os
from concurrent.futures import ThreadPoolExecutor

import anyio
import psutil
import pytest

from spatialkg.errors import InputError
from spatialkg.server.stoppable import StoppableCalls
from tests.server.tasks import hanging, refusing


def run(steps):
    """On a thread, as Playwright may have an event loop running on this one."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(anyio.run, lambda: steps(StoppableCalls())).result()


def test_work_that_is_given_up_stops_and_the_next_call_is_answered(tmp_path):
    async def steps(calls):
        marker = tmp_path / "pid"
        async with anyio.create_task_group() as group:
            group.start_soon(calls.call, hanging, marker)
            while not marker.exists():
                await anyio.sleep(0.02)
            group.cancel_scope.cancel()
        assert not psutil.pid_exists(int(marker.read_text()))
        assert await calls.call(abs, -2) == 2

    run(steps)


def test_a_process_is_used_again_after_a_refusal_and_replaced_if_it_died():
    async def steps(calls):
        first = await calls.call(os.getpid)
        with pytest.raises(InputError, match="no good"):
            await calls.call(refusing, None)
        assert await calls.call(os.getpid) == first != os.getpid()
        psutil.Process(first).kill()
        assert await calls.call(os.getpid) != first

    run(steps)
