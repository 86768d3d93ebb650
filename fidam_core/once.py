"""Loading something slow only once, however many jobs ask for it at the same time."""

import threading
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar, cast

from fidam_core import progress

P = ParamSpec("P")
T = TypeVar("T")


def once(keep: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Like `lru_cache(keep)`, but a second caller waits for the first instead of loading too."""

    def decorate(load: Callable[P, T]) -> Callable[P, T]:
        remembered = lru_cache(keep)(load)
        locks: Callable[[Hashable], threading.Lock] = lru_cache(256)(lambda _: threading.Lock())

        @wraps(load)
        def loaded(*args: P.args, **kwargs: P.kwargs) -> T:
            lock = locks(args)
            while not lock.acquire(blocking=False):
                with progress.idle(), lock:  # the other job needs its turn to finish loading
                    pass
            try:
                return cast("Callable[P, T]", remembered)(*args, **kwargs)
            finally:
                lock.release()

        return loaded

    return decorate
