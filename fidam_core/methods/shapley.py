"""What SII and STII share: the exact sum, and the choice between it and an estimate."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import comb

import numpy as np

from fidam_core import limits, progress
from fidam_core.arrays import Bools, Floats
from fidam_core.errors import InputError
from fidam_core.game import Game, members, symmetric
from fidam_core.methods.estimator import FIRST_STAGE, Posterior, posteriors
from fidam_core.methods.kernel import one_thread
from fidam_core.methods.scores import Request, Scores, over_draws


@dataclass(frozen=True)
class Index:
    weight: Callable[[int, int], float]  # of one context, given n and its size t
    density: Callable[[Floats], Floats]  # weight(n, t) integrates density(p) p^t (1-p)^(n-2-t)
    shapley_effects: bool  # main effects are Shapley values, or else v(i) - v(none)


def interaction_index(index: Index, game: Game, request: Request) -> Iterator[Scores]:
    """Ever better estimates, and the exact answer once the budget covers every coalition."""
    size = 2**game.n
    budget = size if request.budget == "exact" else int(request.budget or game.default_budget)
    if budget < size:
        budget = min(budget, limits.ESTIMATE_COALITIONS)
        if budget < 2 * game.n + 2:
            raise InputError(
                f"{game.n} words need a budget of at least {2 * game.n + 2}. Raise it."
            )
        # Where the default is exact, its drafts are float32. A link to one must give the same.
        rough = request.rough and game.default_budget < size
        with progress.task("Estimating", budget * game.draws):
            yield from _estimates(index, game.rough() if rough else game, budget, request)
        return
    if game.n > limits.EXACT_PLAYERS:
        raise InputError(
            f"The limit for exact scores is {limits.EXACT_PLAYERS} words, and this input has "
            f"{game.n}. Give a budget, to get an estimate."
        )
    if size * game.draws > limits.EXACT_VALUES:
        raise InputError(
            f"With {game.n} words, the limit for trying every coalition is "
            f"{limits.EXACT_VALUES // size} draws. Lower the samples, or the budget."
        )
    with progress.task("Trying every coalition", size * game.draws) as task:
        if request.drafts and game.dear and size > FIRST_STAGE:
            yield from _estimates(index, game, min(size // 2, 512), request)
            task.done = 0  # the table counts those coalitions again, as it finds them in the cache
        table = game.table()
    matrices, effects = zip(*(_exact(index, game.n, column) for column in table.T), strict=True)
    yield over_draws(
        game, np.stack(matrices, -1), np.stack(effects, -1), size, 4 * game.noise(table)
    )


@one_thread
def _exact(index: Index, n: int, values: Floats) -> tuple[Floats, Floats]:
    """The sum over contexts, regrouped so that each coalition S is visited once.

    For a pair, S is a context with both added, with one added, or with neither. So its weight
    depends only on |S| and on how many of the two it holds.
    """
    values = values - values[0]
    sizes = np.bitwise_count(np.arange(2**n))
    weights = np.array([0, 0, *(index.weight(n, t) for t in range(n - 1)), 0, 0])
    both, one, neither = weights[:-2], -weights[1:-1], weights[2:]  # each by |S|
    holding = _moments(values * (one - neither)[sizes], n).diagonal()
    matrix = _moments(values * (both - 2 * one + neither)[sizes], n)
    matrix += holding[:, None] + holding + values @ neither[sizes]
    np.fill_diagonal(matrix, 0)
    if not index.shapley_effects:
        return matrix, values[2 ** np.arange(n)]
    shares = np.array([0, *(1 / (n * comb(n - 1, t)) for t in range(n)), 0])
    inside, outside = shares[:-1][sizes], shares[1:][sizes]
    return matrix, _moments(values * (inside + outside), n).diagonal() - values @ outside


def _moments(weights: Floats, n: int) -> Floats:
    """Entry (i, j) sums the weights of the coalitions that hold i and j.

    Splitting the players into halves needs two mask matrices of 2^(n/2) rows, not one of 2^n.
    """
    low, high = (members(np.arange(2**k), k).astype(float) for k in (n // 2, n - n // 2))
    grid = weights.reshape(len(high), len(low))
    across = high.T @ grid @ low
    sums = np.block([[low.T * grid.sum(0) @ low, across.T], [across, high.T * grid.sum(1) @ high]])
    return (sums + sums.T) / 2


def _estimates(index: Index, game: Game, budget: int, request: Request) -> Iterator[Scores]:
    for posterior in posteriors(game, index.density, budget, request.seed):
        if request.drafts or len(posterior.coalitions) == budget:
            yield _scores(index, game, posterior)


@one_thread
def _scores(index: Index, game: Game, posterior: Posterior) -> Scores:
    coalitions, values = posterior.coalitions, posterior.values
    upper, variance = posterior.interactions()
    if additive := _additive(coalitions, values, 4 * game.noise(values)):
        upper, variance = np.zeros_like(upper), np.zeros_like(variance)
    # The design opens with the empty coalition, and then each word alone.
    alone = values[1 : game.n + 1] - values[0]
    effects = posterior.shapley_values() if index.shapley_effects and not additive else alone
    scores = over_draws(game, symmetric(upper, np.zeros_like(alone)), effects, len(values), 0)
    stderr = np.sqrt(scores.stderr**2 + symmetric(variance, np.zeros(game.n)))
    return replace(scores, stderr=stderr, exact=False)


def _additive(coalitions: Bools, values: Floats, noise: float) -> bool:
    """Whether one weight a word explains every value seen, to within rounding."""
    design = np.column_stack([coalitions, np.ones(len(values))])
    return bool(np.abs(design @ np.linalg.lstsq(design, values)[0] - values).max() <= noise)
