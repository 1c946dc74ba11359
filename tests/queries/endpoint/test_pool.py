import asyncio
import multiprocessing

import pytest

from spatialkg.queries.endpoint import pool as pool_module
from spatialkg.queries.endpoint.limits import Limits
from spatialkg.queries.endpoint.pool import Pool
from spatialkg.queries.endpoint.worker import Job
from tests.queries.endpoint.test_server import RUNAWAY


async def never():
    return False


@pytest.fixture
def pool(sample_store, monkeypatch):
    monkeypatch.setattr("spatialkg.queries.endpoint.pool.usable_cores", lambda: 1)
    pool = Pool(sample_store, Limits(seconds=1000, workers=2))
    yield pool
    pool.close()


def test_many_clients_at_once_each_get_their_own_answer(pool):
    async def ask():
        jobs = [Job(f'SELECT ("{str(n) * n * 2000}" AS ?n) {{}}', "text/csv") for n in range(1, 30)]
        return await asyncio.gather(*(pool.answer(job, never) for job in jobs))

    answers = [reply.body.split()[1].decode() for reply in asyncio.run(ask())]
    assert answers == [str(n) * n * 2000 for n in range(1, 30)]


def test_slow_queries_on_every_core_do_not_hold_up_a_quick_one(pool):
    async def ask():
        runaway = asyncio.create_task(pool.answer(Job(RUNAWAY), never))
        await asyncio.sleep(0)
        return (await pool.answer(Job("ASK {}"), never)).status, runaway.done()

    assert asyncio.run(ask()) == (200, False)


def test_requests_past_the_limit_are_refused(pool, monkeypatch):
    monkeypatch.setattr(pool_module, "_MAX_REQUESTS", 2)

    async def ask():
        return await asyncio.gather(*(pool.answer(Job("ASK {}"), never) for _ in range(3)))

    assert [reply.status for reply in asyncio.run(ask())] == [200, 200, 503]


def test_a_cancelled_query_leaves_no_reply_for_the_next(pool):
    async def ask():
        await pool.answer(Job("ASK {}"), never)
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(pool.answer(Job(RUNAWAY), never), 0.1)
        return await pool.answer(Job("ASK {}", "text/csv"), never)

    assert asyncio.run(ask()).body.strip() == b"true"


def test_workers_that_are_not_needed_are_ended_though_queries_keep_coming(pool, monkeypatch):
    monkeypatch.setattr(pool_module, "_RETIRING_SECONDS", 0.05)
    others = set(multiprocessing.active_children())

    async def counts():
        pool.start()
        pool.start()
        most = len(set(multiprocessing.active_children()) - others)
        async with asyncio.timeout(120):
            while len(set(multiprocessing.active_children()) - others) > 1:
                await asyncio.gather(*(pool.answer(Job("ASK {}"), never) for _ in range(5)))
        return most, (await pool.answer(Job("ASK {}"), never)).status

    most, status = asyncio.run(counts())
    assert most > 1 and status == 200
