"""A cooperative game: a value for each coalition of players. This is all that most methods see."""

from collections.abc import Callable

import numpy as np

from fidam_core.arrays import Bools, Floats, Ints
from fidam_core.errors import InputError

BLOCK = 2**14


class Game:
    n: int
    draws = 1  # a sampled baseline gives each coalition one value for each draw
    sampled = False
    dear = False  # whether a value takes long enough for rough answers to be worth showing
    averages_matrices = False  # the draws are games of their own, as with the expected baselines
    rounding = 1e-13  # the relative error of a value
    default_budget: int

    def values(self, coalitions: Bools) -> Floats:
        """v(S) for each coalition, with shape (coalitions, draws)."""
        raise NotImplementedError

    def table(self) -> Floats:
        """v(S) for every coalition. Bit i of a row's number is set where player i is kept."""
        size = 2**self.n
        blocks = (np.arange(start, min(size, start + BLOCK)) for start in range(0, size, BLOCK))
        return np.concatenate([self.values(members(block, self.n)) for block in blocks])

    def rough(self) -> "Game":
        """A quicker, less precise version for estimates, where there is one."""
        return self

    def noise(self, values: Floats) -> float:
        """Differences smaller than this are rounding, not interaction."""
        return self.rounding * float(np.abs(values).max(initial=0))


class FunctionGame(Game):
    """The game of any function from a boolean (batch, n) array to a (batch,) array."""

    def __init__(self, value: Callable[[Bools], Floats], n: int) -> None:
        self.value, self.n = value, n
        self.default_budget = 512
        self.known: dict[bytes, float] = {}

    def values(self, coalitions: Bools) -> Floats:
        keys = [row.tobytes() for row in coalitions]
        new = {key: i for i, key in enumerate(keys) if key not in self.known}
        if new:
            self.known.update(zip(new, self._call(coalitions[list(new.values())]), strict=True))
        return np.array([self.known[key] for key in keys]).reshape(-1, 1)

    def table(self) -> Floats:
        blocks = np.array_split(np.arange(2**self.n), max(1, 2**self.n // BLOCK))
        return np.concatenate([self._call(members(block, self.n)) for block in blocks])[:, None]

    def _call(self, coalitions: Bools) -> Floats:
        found = np.asarray(self.value(coalitions))
        if found.shape != (len(coalitions),) or not np.isfinite(found).all():
            raise InputError("The value function must return one finite number for each coalition.")
        if found.dtype == np.float32:
            self.rounding = 1e-6
        return found.astype(float)


def members(numbers: Ints, n: int) -> Bools:
    """The coalitions that have these row numbers in a table."""
    return (numbers[:, None] >> np.arange(n) & 1).astype(bool)


def pairs(n: int) -> Bools:
    """Each coalition of two, in the order of `np.triu_indices(n, 1)`."""
    alone = np.eye(n, dtype=bool)
    i, j = np.triu_indices(n, 1)
    return alone[i] | alone[j]


def symmetric(upper: Floats, diagonal: Floats) -> Floats:
    """Matrices from entries in the order of `pairs`. Any further axes, such as draws, stay last."""
    n = len(diagonal)
    matrix = np.zeros((n, *diagonal.shape))
    i, j = np.triu_indices(n, 1)
    matrix[i, j] = matrix[j, i] = upper
    matrix[range(n), range(n)] = diagonal
    return matrix
