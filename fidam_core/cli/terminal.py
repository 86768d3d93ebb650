"""Progress in a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from fidam_core import progress


class _Line(progress.Watcher):
    def __init__(self) -> None:
        super().__init__()
        self.next = time.monotonic() + 1
        self.shown = 0

    def checkpoint(self) -> None:
        if self.tasks and time.monotonic() > self.next:
            self.next = time.monotonic() + 0.2
            self.show(str(self.tasks[0]))

    def show(self, text: str) -> None:
        print(f"\r{text:<{self.shown}}\r", end="", file=sys.stderr, flush=True)
        self.shown = len(text)


@contextmanager
def showing_progress() -> Iterator[None]:
    line = _Line()
    token = progress.watcher.set(line if sys.stderr.isatty() else None)
    try:
        yield
    finally:
        progress.watcher.reset(token)
        if line.shown:
            line.show("")
