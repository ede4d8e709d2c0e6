import threading
import time
from contextlib import closing
from functools import partial
from importlib import import_module

import pytest

from divesim.engine.runtime.errors import Failure
from divesim.engine.runtime.jobs import Job, ThreadJob

WORK = """
import os, time
from divesim.engine.runtime.errors import Failure
from divesim.engine.runtime.files import replacing

def answer(progress):
    progress(0.5)
    return 42

def fail(progress):
    raise Failure("no good")

def crash(progress):
    os._exit(3)

def write_for_ever(path, progress):
    with replacing(path):
        while True:
            progress(0.25)
            time.sleep(0.01)
"""


@pytest.fixture
def work(tmp_path, monkeypatch):
    """In a module that another process can import."""
    (tmp_path / "some_work.py").write_text(WORK)
    monkeypatch.syspath_prepend(tmp_path)
    return import_module("some_work")


def wait(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_progress_and_the_result_come_back(work):
    with closing(Job(work.answer)) as job:
        wait(job.finished)
    assert (job.share, job.result) == (0.5, 42)


@pytest.mark.parametrize(("name", "message"), [("fail", "no good"), ("crash", "unexpectedly")])
def test_failure_comes_back(work, name, message):
    with closing(Job(getattr(work, name))) as job, pytest.raises(Failure, match=message):
        wait(job.finished)


def test_cancelled_work_stops_quietly_and_leaves_no_file(work, tmp_path, capfd):
    folder = tmp_path / "films"
    with closing(Job(partial(work.write_for_ever, folder / "a.mp4"))) as job:
        wait(lambda: job.finished() or job.share)
        assert list(folder.iterdir())
        job.cancel()
        wait(lambda: not list(folder.iterdir()))
    assert capfd.readouterr().err == ""


def test_an_errand_never_holds_up_its_caller_and_gives_its_result_or_failure(work):
    go = threading.Event()
    with closing(ThreadJob(lambda: go.wait(60) and 42)) as errand:
        assert not errand.finished()
        go.set()
        wait(errand.finished)
    assert errand.result == 42
    with (
        closing(ThreadJob(partial(work.fail, None))) as errand,
        pytest.raises(Failure, match="good"),
    ):
        wait(errand.finished)


def test_closing_waits_even_for_a_cancelled_errand_so_that_no_save_is_lost():
    done = []
    with closing(ThreadJob(lambda: done.append(time.sleep(0.05)))) as errand:
        errand.cancel()
    assert done
