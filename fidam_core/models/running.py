"""Running a model on rows of token ids: in batches of one length, and each row only once."""

import hashlib
import threading
import weakref
from collections.abc import Callable, Hashable, Sequence
from itertools import count

import numpy as np
import torch
from cachetools import LRUCache
from torch import Tensor

from fidam_core import limits, progress
from fidam_core.arrays import Floats, Ints
from fidam_core.errors import InputError
from fidam_core.models.protocol import Model

ZERO = -1  # the id that stands for the zero vector
ENTRY_BYTES = 1_000  # a generous allowance for a cache entry's key and bookkeeping

_cache: LRUCache[Hashable, Floats] = LRUCache(limits.CACHE_BYTES, lambda a: a.nbytes + ENTRY_BYTES)
_lock = threading.Lock()
_numbers: weakref.WeakKeyDictionary[Model, int] = weakref.WeakKeyDictionary()
_counter = count()


def embed(model: Model, ids: Ints) -> Tensor:
    tensor = torch.as_tensor(ids, dtype=torch.long, device=model.device)
    with torch.no_grad():
        return model.embed(tensor.clamp(min=0)) * (tensor != ZERO)[..., None]


def batch_rows(model: Model, length: int) -> int:
    """A batch large enough to be efficient, and small enough to cancel within a moment."""
    if model.device.type != "cpu":
        tokens = 16_384
    else:
        tokens = 8_192 if model.cheap else max(256, int(2e10 / model.weights))
    return max(1, tokens // max(1, length))


def logits(model: Model, rows: Ints | Sequence[Ints]) -> Floats:
    """The logits of each row. Each counts 1 towards the task under way."""
    if model.cheap and isinstance(rows, np.ndarray):  # remembered as a whole, not row by row
        digest = hashlib.sha1(rows.astype(np.int32).tobytes(), usedforsecurity=False).digest()
        return remembered(model, (rows.shape, digest), lambda: _in_batches(model, rows))

    found = np.empty((len(rows), len(model.labels)))
    wanted: dict[int, dict[Hashable, list[int]]] = {}  # length -> row -> where it is wanted
    number = _number(model)
    with _lock:
        for i, row in enumerate(rows):
            key: Hashable = number, row.astype(np.int32).tobytes()
            if (known := _cache.get(key)) is None:
                wanted.setdefault(len(row), {}).setdefault(key, []).append(i)
            else:
                found[i] = known
    progress.advance(len(rows) - sum(len(p) for group in wanted.values() for p in group.values()))
    for length, group in wanted.items():
        items, step = list(group.items()), batch_rows(model, length)
        for start in range(0, len(items), step):
            batch = items[start : start + step]
            outputs = _forward(model, np.array([rows[places[0]] for _, places in batch]))
            with _lock:
                for (key, places), output in zip(batch, outputs, strict=True):
                    found[places] = _cache[key] = output.copy()
            progress.advance(sum(len(places) for _, places in batch))
    return found


def _in_batches(model: Model, rows: Ints) -> Floats:
    step, found = batch_rows(model, rows.shape[1]), []
    for start in range(0, len(rows), step):
        found.append(_forward(model, rows[start : start + step]))
        progress.advance(len(found[-1]))
    return np.concatenate(found)


def remembered(model: Model, key: Hashable, compute: Callable[[], Floats]) -> Floats:
    """Keep a whole table of this model's outputs in the same bounded cache."""
    key = _number(model), key
    with _lock:
        table = _cache.get(key)
    if table is None:
        table = compute()
        if table.nbytes < limits.CACHE_BYTES // 4:
            with _lock:
                _cache[key] = table
    return table


def forget() -> None:
    with _lock:
        _cache.clear()


def _number(model: Model) -> int:
    """Stands for the model in cache keys, without keeping it alive."""
    return _numbers.setdefault(model, next(_counter))


@torch.no_grad()
def _forward(model: Model, ids: Ints) -> Floats:
    outputs = model.classify(embed(model, ids)).double().cpu().numpy()
    if outputs.shape != (len(ids), len(model.labels)) or not np.isfinite(outputs).all():
        raise InputError(f"{model.name} must give one finite logit for each of its labels.")
    return outputs
