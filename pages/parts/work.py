"""Running slow work off the script thread, and redrawing the page as its results arrive."""

import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from fidam_core.jobs import TURNS, Job
from pages.parts import access, text

T = TypeVar("T")
PATIENCE = 0.35  # seconds that one redraw waits for results, so that quick ones never flicker
POLL = 0.15
KEPT = 24  # finished jobs a visitor; going back to one of them calls no model


@dataclass(frozen=True)
class Progress(Generic[T]):
    """A job as it stood at one moment, so that a whole redraw shows one result."""

    job: Job[T]
    version: int
    done: bool
    result: T | None

    def follow(self, every: float = POLL) -> None:
        """Show the error or the progress here, and redraw the page when there is more."""
        if not self.done:
            inline = iter([True])  # the page is being drawn now, and must be let finish

            @st.fragment(run_every=max(every, POLL * TURNS.busy / 4))
            def poll() -> None:
                if not next(inline, False) and self.job.version != self.version:
                    st.rerun()
                task = next(iter(self.job.tasks), None)
                st.progress(task.fraction if task else 0.0, text.plain(task or "Starting\u2026"))

            poll()
        elif self.job.error:
            text.error(self.job.error)


def begin() -> None:
    st.session_state.setdefault("jobs", {})
    st.session_state["wanted"] = set()
    st.session_state["deadline"] = time.monotonic() + PATIENCE


def start(key: Hashable, work: Callable[[], Iterable[T]]) -> Job[T]:
    """This visitor's job for `key`. It runs for as long as each redraw asks for it again."""
    jobs: dict[Hashable, Job[Any]] = st.session_state["jobs"]
    job = jobs.pop(key, None)
    if job is None or job.cancelled:
        job = Job(work, _tab_is_open(), priority=int(access.rights().presenter))
    jobs[key] = job
    st.session_state["wanted"].add(key)
    return job


def look(job: Job[T]) -> Progress[T]:
    job.answered.wait(st.session_state["deadline"] - time.monotonic())
    job.finished.wait(0.01)  # a last result is followed at once by the end
    return Progress(job, job.version, job.finished.is_set(), job.result)


def result(function: Callable[..., T], *arguments: Hashable, **settings: Hashable) -> T | None:
    """What the call returns. Until then None, with its progress or its error shown here."""
    key = function.__module__, function.__qualname__, arguments, tuple(settings.items())
    seen = look(start(key, lambda: [function(*arguments, **settings)]))
    if seen.result is None:
        seen.follow()
    return seen.result


def settle() -> None:
    """Cancel the jobs that this redraw did not ask for, and drop old ones. A failure is retried."""
    jobs: dict[Hashable, Job[Any]] = st.session_state["jobs"]
    for age, key in enumerate(reversed(list(jobs))):
        job = jobs[key]
        if key not in st.session_state["wanted"] and (
            age >= KEPT or job.error or not job.finished.is_set()
        ):
            jobs.pop(key).cancel()


def _tab_is_open() -> Callable[[], bool]:
    context = get_script_run_ctx()
    assert context is not None
    server, session = runtime.get_instance(), context.session_id
    return lambda: server.is_active_session(session)
