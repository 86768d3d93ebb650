"""The estimator's prior: how alike the values of two coalitions are expected to be.

It is a sum of product kernels. Each has one 2 x 2 factor a word, indexed by whether each of the
two coalitions holds that word. Anything that is a product over words has its interaction index in
closed form: a one-dimensional integral of a polynomial, which a few Gauss nodes give exactly.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cho_solve, lapack
from scipy.optimize import minimize
from threadpoolctl import ThreadpoolController

from fidam_core import progress
from fidam_core.arrays import Bools, Floats, Ints

Density = Callable[[Floats], Floats]

PARTS = 2  # a smooth one, and a fainter rough one
JITTER = 1e-6

#: NumPy and SciPy each keep threads that spin between calls. Beside torch's, on few cores, they
#: make an estimate four times slower than one thread does.
one_thread = ThreadpoolController().select(prefix="libscipy_openblas").wrap(limits=1)


def _prior(n: int) -> tuple[Floats, Floats, Ints]:
    """The centre and spread of each parameter, in logs, and where each group of them ends."""
    groups: list[tuple[Floats | list[float], float]] = [
        ([-7.0], 3.0),  # noise
        ([0.0, -3.0], 2.0),  # each part's variance
        (np.log([1.5 / n, 6 / n]), 1.0),  # each part's rate: how much a differing word costs
        (np.zeros(n), 1.0),  # each word's share of the rates,
        (np.zeros(PARTS * n), 0.25),  # and of each part's
        (np.zeros(PARTS), 0.15),  # each part's tilt: how its variance grows with kept words
        (np.zeros(n), 0.15),  # each word's share of the tilts
    ]
    sizes = [len(centre) for centre, _ in groups]
    centres = np.concatenate([centre for centre, _ in groups])
    return centres, np.repeat([spread for _, spread in groups], sizes), np.cumsum(sizes)


@dataclass(frozen=True)
class Kernel:
    n: int
    theta: Floats  # in the order of `_prior`

    @classmethod
    def prior(cls, n: int) -> "Kernel":
        return cls(n, _prior(n)[0])

    @property
    def noise(self) -> float:
        return float(np.exp(self.theta[0])) + JITTER

    @cached_property
    def parts(self) -> tuple[Floats, Floats, Floats]:
        """Each part's variance, and its rate and tilt for each word."""
        groups = np.split(self.theta, _prior(self.n)[2][:-1])
        _, variance, rate, word_rate, own_rate, tilt, word_tilt = groups
        rates = np.exp(rate[:, None] + word_rate + own_rate.reshape(PARTS, -1))
        return np.exp(variance), rates, tilt[:, None] + word_tilt

    def grams(self, left: Bools, right: Bools) -> list[Floats]:
        a, b = left - 0.5, right - 0.5
        found = []
        for variance, rate, tilt in zip(*self.parts, strict=True):
            logs = (2 * a * rate) @ b.T
            logs += (a @ tilt + np.log(variance) - rate.sum() / 2)[:, None]
            logs += b @ tilt
            found.append(np.exp(logs, out=logs))
        return found

    def __call__(self, left: Bools, right: Bools) -> Floats:
        first, *others = self.grams(left, right)
        return sum(others, first)

    def diagonal(self, coalitions: Bools) -> Floats:
        variances, _, tilts = self.parts
        return np.exp((2.0 * coalitions - 1) @ tilts.T) @ variances

    @cached_property
    def factors(self) -> Floats:
        """Shape (parts, words, 2, 2)."""
        _, rates, tilts = self.parts
        return np.exp(np.stack([-tilts, -rates, -rates, tilts], -1)).reshape(PARTS, self.n, 2, 2)

    def _nodes(self, density: Density) -> tuple[Floats, Floats]:
        """Each node's chances of (removed, kept), and its weight."""
        nodes, weights = np.polynomial.legendre.leggauss(self.n // 2 + 1)
        p = (nodes + 1) / 2
        return np.stack([1 - p, p], 1), weights / 2 * density(p)

    def with_indices(self, coalitions: Bools, density: Density, order: int) -> Floats:
        """The covariance of each coalition's value with each word's (order 1) or pair's index."""
        chances, weights = self._nodes(density)
        total, upper = np.zeros(1), np.triu_indices(self.n, 1)
        for variance, factor in zip(self.parts[0], self.factors, strict=True):
            seen = factor[np.arange(self.n), coalitions.astype(int)]  # (coalitions, words, 2)
            means = seen @ chances.T
            slopes = (seen @ [-1.0, 1.0])[..., None] / means
            weighted = slopes * (variance * weights * means.prod(1))[:, None]
            total = total + (weighted.sum(2) if order == 1 else (weighted @ slopes.mT)[:, *upper])
        return total

    def pair_variances(self, density: Density) -> Floats:
        chances, weights = self._nodes(density)
        total = np.zeros((self.n, self.n))
        for variance, factor in zip(self.parts[0], self.factors, strict=True):
            means = (chances @ factor @ chances.T).reshape(self.n, -1)
            slopes = (factor @ [-1.0, 1.0] @ [-1.0, 1.0])[:, None] / means
            total += (
                variance * slopes * (np.outer(weights, weights).ravel() * means.prod(0)) @ slopes.T
            )
        return total[np.triu_indices(self.n, 1)]

    @one_thread
    def fitted(self, coalitions: Bools, values: Floats, steps: int) -> "Kernel":
        """The most probable kernel given standardised values, searched for from this one."""
        centre, spread, _ = _prior(self.n)

        def objective(z: Floats) -> tuple[float, Floats]:
            progress.advance()
            loss, gradient = Kernel(self.n, centre + z * spread).surprise(coalitions, values)
            return loss + float(z @ z) / 2, gradient * spread + z

        start, bounds = (self.theta - centre) / spread, [(-4, 4)] * len(centre)
        best = minimize(
            objective,
            start,
            jac=True,
            method="L-BFGS-B",
            bounds=bounds,
            options={"maxfun": steps, "maxiter": steps},
        )
        return Kernel(self.n, centre + best.x * spread)

    def surprise(self, coalitions: Bools, values: Floats) -> tuple[float, Floats]:
        """The negative log marginal likelihood, and its gradient in `theta`."""
        grams = self.grams(coalitions, coalitions)
        lower, failed = lapack.dpotrf(sum(grams, self.noise * np.eye(len(values))), lower=True)
        if failed:
            return 1e12, np.zeros_like(self.theta)
        alpha = cho_solve((lower, True), values, check_finite=False)
        inverse = lapack.dpotri(lower, lower=True)[0]
        inverse += np.tril(inverse, -1).T
        slope = (inverse - np.outer(alpha, alpha)) / 2  # of the loss, in each entry of the matrix
        x, by_variance, by_rate, by_tilt = coalitions - 0.5, [], [], []
        for gram, rate in zip(grams, self.parts[1], strict=True):
            gram *= slope
            rows = gram.sum(1)
            by_variance.append(rows.sum())
            by_rate.append(rate * (2 * (x * (gram @ x)).sum(0) - rows.sum() / 2))
            by_tilt.append(2 * rows @ x)
        gradient = [
            [slope.trace() * (self.noise - JITTER)],
            by_variance,
            np.sum(by_rate, 1),
            np.sum(by_rate, 0),
            np.ravel(by_rate),
            np.sum(by_tilt, 1),
            np.sum(by_tilt, 0),
        ]
        return values @ alpha / 2 + np.log(lower.diagonal()).sum(), np.concatenate(gradient)
