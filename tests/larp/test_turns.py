import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from django.db import InterfaceError

from larp import turns
from web.common import live


def play(scene):
    with ThreadPoolExecutor(1) as apart:  # Playwright keeps a loop running in this thread
        return apart.submit(asyncio.run, asyncio.wait_for(scene(turns.Turns()), 60)).result()


def test_quick_jobs_do_not_overlap(monkeypatch):
    monkeypatch.setattr(turns, "ALONE_SECONDS", 60)
    log = []

    def job():
        log.append("in")
        Event().wait(0.002)
        log.append("out")

    async def scene(worker):
        await asyncio.gather(*(worker.run(job, kind) for kind in ["read", "write"] * 5))

    play(scene)
    assert log == ["in", "out"] * 10


def test_writers_who_wait_for_the_lock_hold_up_no_reader_or_poll(monkeypatch):
    monkeypatch.setattr(live, "is_unchanged", lambda poll: True)
    lock = Event()

    async def scene(worker):
        # Were each to take a turn, the reader would wait for minutes.
        stuck = [asyncio.create_task(worker.run(lock.wait, "write")) for _ in range(2000)]
        try:
            await asyncio.sleep(0)
            assert await worker.run(lambda: "a page", "read") == "a page"
            assert await worker.is_unchanged(live.Poll("key", "/", "digest"))
        finally:
            monkeypatch.setattr(turns, "ALONE_SECONDS", 0)
            lock.set()
        await asyncio.gather(*stuck)

    play(scene)


def test_uploads_that_are_being_read_hold_up_no_writer(monkeypatch):
    monkeypatch.setattr(turns, "ALONE_SECONDS", 0)
    read = Event()

    async def scene(worker):
        uploads = [asyncio.create_task(worker.run(read.wait, "upload")) for _ in range(10)]
        try:
            await asyncio.sleep(0)
            assert await worker.run(lambda: "a wound", "write") == "a wound"
        finally:
            read.set()
        await asyncio.gather(*uploads)

    play(scene)


def test_polls_go_on_to_django_when_the_database_is_down(monkeypatch):
    def down(poll):
        raise InterfaceError

    async def scene(worker):
        return await asyncio.gather(*(worker.is_unchanged(live.Poll(x, "/", x)) for x in "ab"))

    monkeypatch.setattr(live, "is_unchanged", down)
    assert play(scene) == [False, False]
