"""Showing something early, for the methods that try every pair."""

from collections.abc import Iterator

import numpy as np

from fidam_core import progress
from fidam_core.arrays import Bools
from fidam_core.game import Game, pairs
from fidam_core.methods.scores import Request


def near_pairs_first(
    game: Game, request: Request, label: str, passes: int = 1
) -> Iterator[tuple[Bools, Bools]]:
    """Which pairs to try, and their coalitions: none, each word alone, and then each such pair.

    The last round has every pair. Where drafts are wanted, earlier rounds have only close ones,
    and the cache keeps the later rounds from repeating them.
    """
    n, (i, j) = game.n, np.triu_indices(game.n, 1)
    small = np.concatenate([np.zeros((1, n), dtype=bool), np.eye(n, dtype=bool)])
    reaches = [r for r in (1, 4, 16) if 2 * r < n - 4 and request.drafts and game.dear]
    with progress.task(label, passes * (len(small) + len(i)) * game.draws) as task:
        for reach in [*reaches, n]:
            task.done, known = 0, j - i <= reach
            yield known, np.concatenate([small, pairs(n)[known]])
