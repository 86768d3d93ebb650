"""The Shapley-Taylor Interaction Index of order two (Sundararajan et al., 2020).

With d(i, j, T) as in `sii`,

    STII(i, j) = sum over every T without i and j of  2 / (n C(n - 1, t))  d(i, j, T)

and a word's main effect is v(i) - v(none). Together they sum to v(all) - v(none).
"""

from collections.abc import Iterator
from math import comb

from fidam_core.game import Game
from fidam_core.methods.scores import Request, Scores
from fidam_core.methods.shapley import Index, interaction_index

STII = Index(
    weight=lambda n, t: 2 / (n * comb(n - 1, t)),
    density=lambda p: 2 * (1 - p),
    shapley_effects=False,
)


def stii(game: Game, request: Request) -> Iterator[Scores]:
    return interaction_index(STII, game, request)
