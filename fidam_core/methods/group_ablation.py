"""Group Ablation (Jumelet and Zuidema, equation 6)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fidam_core.game import Game, symmetric
from fidam_core.methods.drafts import near_pairs_first
from fidam_core.methods.scores import Request, Scores, over_draws


def group_ablation(game: Game, request: Request) -> Iterator[Scores]:
    """Entry (i, j) is v(all) - v(all - i - j), and entry (i, i) is v(all) - v(all - i).

    This is a joint effect, not a pure interaction: a linear model gives w_i + w_j.
    """
    n, (i, j) = game.n, np.triu_indices(game.n, 1)
    for known, removed in near_pairs_first(game, request, "Removing each pair"):
        values = game.values(~removed)
        one, measured = np.split(values[0] - values[1:], [n])
        two = one[i] + one[j]  # a draft's guess for the pairs that it has not reached
        two[known] = measured
        scores = over_draws(game, symmetric(two, one), one, len(removed), game.noise(values))
        if not known.all():
            doubt = symmetric(~known * np.abs(two).max(), np.zeros(n))
            scores = replace(scores, exact=False, stderr=scores.stderr + doubt)
        yield scores
