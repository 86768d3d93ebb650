"""The Shapley Interaction Index (Grabisch and Roubens, 1999).

With d(i, j, T) = v(T + i + j) - v(T + i) - v(T + j) + v(T), the extra that two words add together
in the context T,

    SII(i, j) = sum over every T without i and j of  t! (n - t - 2)! / (n - 1)!  d(i, j, T)

where t = |T|. Every size of context counts equally, and so does every context of one size.
"""

from collections.abc import Iterator
from math import factorial

import numpy as np

from fidam_core.game import Game
from fidam_core.methods.scores import Request, Scores
from fidam_core.methods.shapley import Index, interaction_index

SII = Index(
    weight=lambda n, t: factorial(t) * factorial(n - t - 2) / factorial(n - 1),
    # The same average: keep each other word with chance p, for p uniform between 0 and 1.
    density=np.ones_like,
    shapley_effects=True,
)


def sii(game: Game, request: Request) -> Iterator[Scores]:
    return interaction_index(SII, game, request)
