"""Background work for every page: cancellable, with progress, and fair between visitors.

Each job has a thread, but only one holds the turn and computes, with all the cores. Whenever it
reports progress it hands the turn to any job with a better claim. So a short job never waits for
more than one batch of a long one, and models need no locks.
"""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, Generic, TypeVar

from fidam_core import progress
from fidam_core.errors import InputError

log = logging.getLogger(__name__)

T = TypeVar("T")
SHORT = 1.0  # seconds of work after which a job starts to give way


class Cancelled(BaseException):
    """Unwinds a job that nobody is waiting for. No `except Exception` can swallow it."""


class Turns:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.queue: list[Job[Any]] = []
        self.holder: Job[Any] | None = None
        self.tickets = count()

    def take(self, job: "Job[Any]") -> None:
        with self.changed:
            self.queue.append(job)
            try:
                while self.holder or min(self.queue, key=Job.claim) is not job:
                    if job.cancelled:
                        raise Cancelled
                    self.changed.wait()
                self.holder = job
            finally:
                self.queue.remove(job)
                self.changed.notify_all()

    def give(self, job: "Job[Any]") -> None:
        with self.changed:
            if self.holder is job:
                self.holder = None
                self.changed.notify_all()

    def outranked(self, job: "Job[Any]") -> bool:
        with self.changed:
            return any(other.claim() < job.claim() for other in self.queue)

    @property
    def busy(self) -> int:
        return len(self.queue) + (self.holder is not None)


TURNS = Turns()


class Job(progress.Watcher, Generic[T]):
    """Starts at once. `work` yields ever better results, and `result` is the latest."""

    def __init__(
        self,
        work: Callable[[], Iterable[T]],
        wanted: Callable[[], bool] = lambda: True,
        priority: int = 0,
    ) -> None:
        super().__init__()
        self.result: T | None = None
        self.error: str | None = None
        self.version = 0  # rises with each result, and at the end
        self.cancelled = False
        self.finished, self.answered = threading.Event(), threading.Event()
        self._wanted, self._priority, self._ticket = wanted, priority, next(TURNS.tickets)
        self._spent, self._since = 0.0, time.monotonic()
        threading.Thread(target=self._run, args=(work,), name="job", daemon=True).start()

    def claim(self) -> tuple[int, int, int]:
        """Smaller goes first: by priority, then by work had so far, then by arrival.

        Work counts in doublings, so jobs of one size finish in order instead of all at the end.
        A job that has shown something counts as twice as far on.
        """
        had = int(math.log2(1 + self._spent / SHORT)) + (self.result is not None)
        return -self._priority, had, self._ticket

    def cancel(self) -> None:
        with TURNS.changed:
            self.cancelled = True
            TURNS.changed.notify_all()

    def checkpoint(self) -> None:
        self._spent += time.monotonic() - self._since
        self._since = time.monotonic()
        if TURNS.outranked(self):
            with self.idle():
                pass
        if self.cancelled or not self._wanted():
            self.cancelled = True
            raise Cancelled

    @contextmanager
    def idle(self) -> Iterator[None]:
        TURNS.give(self)
        try:
            yield
        finally:
            TURNS.take(self)
            self._since = time.monotonic()

    def _run(self, work: Callable[[], Iterable[T]]) -> None:
        progress.watcher.set(self)
        try:
            with self.idle():
                pass
            self.checkpoint()
            for result in work():
                self.result = result
                self.version += 1
                self.answered.set()
                self.checkpoint()
        except Cancelled:
            self.cancelled = True
        except InputError as error:
            self.error = str(error)
        except Exception:
            log.exception("A job failed")
            self.error = "Something went wrong. The server's log has the details."
        finally:
            TURNS.give(self)
            self.finished.set()
            self.version += 1
            self.answered.set()
