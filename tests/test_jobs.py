import threading

import pytest

import fidam_core as fidam
from fidam_core import limits, progress
from fidam_core.jobs import Job
from fidam_core.models import running
from fidam_core.models.loading import load_model
from fidam_core.once import once


def finished(job):
    assert job.finished.wait(30)
    return job


def endless():
    yield "draft"
    with progress.task("Counting", 10**12):
        while True:
            progress.advance(1)


def test_a_short_job_finishes_while_a_long_one_runs():
    long = Job(endless)
    assert long.answered.wait(30)
    assert finished(Job(lambda: ["quick"])).result == "quick"
    assert not long.finished.is_set() and long.result == "draft"
    long.cancel()
    assert finished(long).cancelled and long.error is None


def test_a_job_stops_when_nobody_wants_it():
    tab = threading.Event()
    job = Job(endless, wanted=lambda: not tab.is_set())
    assert job.answered.wait(30)
    tab.set()
    assert finished(job).cancelled


def test_the_presenters_job_goes_first_and_the_rest_in_order():
    order, gate, holding = [], threading.Event(), threading.Event()
    Job(lambda: [holding.set(), gate.wait(30)])
    assert holding.wait(30)
    jobs = [Job(lambda k=k: [order.append(k)], priority=k == 2) for k in range(3)]
    gate.set()
    assert all(map(finished, jobs)) and order == [2, 0, 1]


def test_only_an_input_errors_text_reaches_the_page():
    assert "is empty" in finished(Job(lambda: [fidam.explain("")])).error
    assert (
        finished(Job(lambda: [1 / 0])).error
        == "Something went wrong. The server's log has the details."
    )


def test_two_jobs_that_load_one_thing_load_it_once():
    loads, gate, waiting = [], threading.Event(), threading.Event()

    @once(keep=1)
    def load():
        with progress.idle():
            waiting.set()
            gate.wait(30)
        loads.append(1)
        return "model"

    jobs = [Job(lambda: [load()]) for _ in range(2)]
    assert waiting.wait(30) and finished(Job(lambda: ["free"])).result == "free"
    gate.set()
    assert [finished(job).result for job in jobs] == ["model"] * 2 and loads == [1]


def test_jobs_at_once_on_one_model_get_the_single_user_results():
    texts = ["It is not good.", "A fine, warm film"]
    alone = [fidam.explain(text).matrix for text in texts]
    running.forget()
    jobs = [Job(lambda text=text: [fidam.explain(text)]) for text in texts]
    for job, expected in zip(jobs, alone, strict=True):
        assert finished(job).result.matrix == pytest.approx(expected, abs=1e-4)


def test_the_cache_is_bounded():
    import numpy as np

    model, computed = load_model("dyck-lstm"), []
    table = np.zeros(limits.CACHE_BYTES // 8 // 5)
    for key in [*range(6), 5, 0]:
        running.remembered(model, key, lambda key=key: computed.append(key) or table)
    assert computed == [*range(6), 0]
    running.forget()


def test_progress_gives_the_time_left():
    task = progress.Task("Reading", 10, done=5)
    task.started -= 30
    assert str(task) == "Reading: 50%, about 30 s left"
