"""How slow code says how far it is, without knowing who is watching.

With no watcher these calls do nothing. Under the job runner, each `advance` is also the point at
which a job can be cancelled, or made to wait while another takes its turn.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass
class Task:
    label: str
    total: float
    done: float = 0
    started: float = field(default_factory=time.monotonic)

    @property
    def fraction(self) -> float:
        return min(1.0, self.done / self.total) if self.total else 0.0

    def __str__(self) -> str:
        if self.fraction < 0.02:
            return f"{self.label}\u2026"
        left = (time.monotonic() - self.started) * (1 / self.fraction - 1)
        wait = f"{left / 60:.0f} min" if left > 90 else f"{max(1, left):.0f} s"
        return f"{self.label}: {self.fraction:.0%}, about {wait} left"


class Watcher:
    """Holds the tasks under way, outermost first."""

    def __init__(self) -> None:
        self.tasks: list[Task] = []

    def checkpoint(self) -> None:
        """Called between pieces of work."""

    @contextmanager
    def idle(self) -> Iterator[None]:
        """Entered while the work waits for the network and needs no processor."""
        yield


watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def task(label: str, total: float = 0) -> Iterator[Task]:
    tasks = (watcher.get() or Watcher()).tasks
    tasks.append(Task(label, total))
    try:
        yield tasks[-1]
    finally:
        tasks.pop()


def advance(amount: float = 0) -> None:
    """Count `amount` towards the innermost task."""
    if current := watcher.get():
        if current.tasks:
            current.tasks[-1].done += amount
        current.checkpoint()


@contextmanager
def idle() -> Iterator[None]:
    with (watcher.get() or Watcher()).idle():
        yield
