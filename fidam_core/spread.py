"""Mapping a function over many items, here or on a Dask cluster, with results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from fidam_core.errors import InputError

T = TypeVar("T")
R = TypeVar("R")
AHEAD = 8  # items in flight for each worker, which keeps memory flat


def spread(
    function: Callable[[T], R], items: Iterable[T], scheduler: str | None = None
) -> Iterator[R]:
    if scheduler is None:
        yield from map(function, items)
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            '--scheduler needs Dask. In the checkout, run: pip install ".[dask]"'
        ) from error
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}. Check the address.") from error
    with client:
        window = AHEAD * max(2, len(client.nthreads()))
        flying: deque[Any] = deque()
        for item in items:
            flying.append(client.submit(function, item, pure=False))
            if len(flying) >= window:
                yield flying.popleft().result()
        while flying:
            yield flying.popleft().result()
