"""Group Ablation (Jumelet and Zuidema, equation 6)."""

from collections.abc import Iterator

import numpy as np

from fidam_core import progress
from fidam_core.game import Game, pairs, symmetric
from fidam_core.methods.scores import Request, Scores, over_draws


def group_ablation(game: Game, _request: Request) -> Iterator[Scores]:
    """Entry (i, j) is v(all) - v(all without i and j), and entry (i, i) is v(all) - v(all without i).

    This is a joint effect, not a pure interaction: a linear model gives w_i + w_j.
    """
    n = game.n
    removed = np.concatenate([np.zeros((1, n), dtype=bool), np.eye(n, dtype=bool), pairs(n)])
    with progress.task("Removing each pair", len(removed) * game.draws):
        values = game.values(~removed)
    one, two = np.split(values[0] - values[1:], [n])
    yield over_draws(game, symmetric(two, one), one, len(removed), game.noise(values))
