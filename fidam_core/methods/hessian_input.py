"""Hessian x Input: entry (i, j) is e_i' H_ij e_j, for the word embeddings e."""

from collections.abc import Iterator

import numpy as np

from fidam_core import progress
from fidam_core.baselines.game import ModelGame
from fidam_core.methods.curvature import by_word, word_products
from fidam_core.methods.scores import Request, Scores


def hessian_input(game: ModelGame, _request: Request) -> Iterator[Scores]:
    x = game.embeddings
    with progress.task("Differentiating twice", game.n):
        gradient, products = word_products(game, x)
    matrix = by_word(game, products * x)
    effects = by_word(game, gradient * x)
    yield Scores((matrix + matrix.T) / 2, effects, np.zeros_like(matrix), True, game.n)
