"""The Hessian (Friedman and Popescu, 2008): entry (i, j) sums the squares of the block H_ij."""

from collections.abc import Iterator

import numpy as np
import torch

from fidam_core import progress
from fidam_core.baselines.game import ModelGame
from fidam_core.methods.curvature import by_word, derivatives, rows, word_products
from fidam_core.methods.scores import Request, Scores, standard_error

EXACT_UP_TO = 2e10  # multiplications for one pass over every column of the Hessian


def hessian(game: ModelGame, request: Request) -> Iterator[Scores]:
    x = game.embeddings
    if x.numel() * len(x) * game.model.weights <= EXACT_UP_TO and x.numel() <= 4096:
        yield _exact(game)
    else:
        yield from _probed(game, request)


def _exact(game: ModelGame) -> Scores:
    x = game.embeddings
    with progress.task("Differentiating twice", x.numel()):
        columns = torch.eye(x.numel()).to(x).view(-1, *x.shape)
        _, gradient, products = derivatives(game.output, x[None], columns, rows(game))
    blocks = by_word(game, (products[0] ** 2).view(*x.shape, *x.shape).sum(1))
    matrix = game.membership.cpu().numpy() @ blocks
    matrix = (matrix + matrix.T) / 2
    return Scores(matrix, by_word(game, gradient[0] ** 2), np.zeros_like(matrix), True, x.numel())


def _probed(game: ModelGame, request: Request) -> Iterator[Scores]:
    """For a vector u of random signs, |H_ij u|^2 is an unbiased estimate of the sum of squares."""
    rng, x, found = np.random.default_rng(request.seed), game.embeddings, []
    with progress.task("Probing the Hessian", request.samples * game.n):
        for count in range(1, request.samples + 1):
            signs = torch.tensor(rng.choice([-1.0, 1.0], tuple(x.shape))).to(x)
            gradient, products = word_products(game, signs)
            blocks = by_word(game, products**2)
            found.append((blocks + blocks.T) / 2)
            if count > 1:
                draws, effects = np.stack(found, -1), by_word(game, gradient**2)
                yield Scores(draws.mean(-1), effects, standard_error(draws), False, count * game.n)
