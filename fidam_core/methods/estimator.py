"""The anytime estimator for SII and STII: a Gaussian process over coalitions.

It works in stages that double in size. Each fits the kernel to the values so far, and then picks
the coalitions that would most reduce the variance of the pair scores. The stages do not depend on
the budget, so a run that was stopped equals a run that was given the budget it had used.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import blas, cholesky, lapack, solve_triangular

from fidam_core import progress
from fidam_core.arrays import Bools, Floats
from fidam_core.game import Game, members
from fidam_core.methods.kernel import Density, Kernel, one_thread

FIRST_STAGE = 64
FIT_UP_TO = 512  # coalitions; more hardly changes the kernel, and costs their cube
CHOOSE_UP_TO = 1024  # later coalitions are drawn at random
CANDIDATES = 2048
STEPS = 25  # of the search for the kernel, at each stage


@dataclass(frozen=True)
class Posterior:
    kernel: Kernel
    density: Density
    coalitions: Bools
    values: Floats  # (coalitions, draws)

    def interactions(self) -> tuple[Floats, Floats]:
        """Each pair's index for each draw, and the variance of its mean."""
        known = self._pairs_known
        variance = self.kernel.pair_variances(self.density) - (known**2).sum(0)
        scale = (self._whitened.mean(1) ** 2).mean()  # the values' own, by maximum likelihood
        widening = self._widening(scale) if scale else 1
        return known.T @ self._whitened, widening * scale * variance.clip(min=0)

    def _widening(self, scale: float) -> float:
        """The posterior trusts its kernel. This allows for a fitted one, and for one that misfits.

        A misfit shows in the jackknife: leaving out a coalition moves the scores more than the
        kernel expects, as on the spiky games of formal strings. The constants are calibrated.
        """
        inverse = lapack.dtrtri(self._lower, lower=True)[0]
        precisions, weights = (inverse**2).sum(0), (inverse.T @ self._pairs_known) ** 2
        residuals = inverse.T @ self._whitened.mean(1) / precisions
        misfit = (residuals**2 @ weights / (scale / precisions @ weights)).mean()
        few = (2 * self.kernel.n / len(self.coalitions)) ** 2
        return float(1.2 * (1 + 3 * few) * misfit.clip(1, 5) ** 1.5)

    def shapley_values(self) -> Floats:
        known = self._whiten(self.kernel.with_indices(self.coalitions, np.ones_like, order=1))
        return known.T @ self._whitened

    @one_thread
    def most_informative(self, candidates: Bools, count: int) -> Bools:
        """One at a time, the candidate whose value would remove the most variance."""
        kernel, seen = self.kernel, len(self.coalitions)
        # Row k: how each candidate's value varies with the kth new fact, given those before.
        facts = np.empty((seen + count, len(candidates)))
        facts[:seen] = self._whiten(kernel(self.coalitions, candidates))
        variance = kernel.diagonal(candidates) + kernel.noise - (facts[:seen] ** 2).sum(0)
        shared = kernel.with_indices(candidates, self.density, order=2)
        shared = np.asfortranarray(shared - facts[:seen].T @ self._pairs_known)
        gain = (shared**2).sum(1)
        chosen: list[int] = []
        for k in range(seen, seen + count):
            merit = gain / variance.clip(min=kernel.noise)
            merit[chosen] = -np.inf
            # Mirror-image candidates tie, and rounding must not be what decides between them.
            best = int((merit >= merit.max() - 1e-4 * abs(merit.max())).argmax())
            chosen.append(best)
            spread = np.sqrt(max(variance[best], kernel.noise))
            facts[k] = (
                kernel(candidates[[best]], candidates)[0] - facts[:k, best] @ facts[:k]
            ) / spread
            learnt = shared[best] / spread
            gain += facts[k] * (facts[k] * (learnt @ learnt) - 2 * shared.dot(learnt))
            shared = blas.dger(-1.0, facts[k], learnt, a=shared, overwrite_a=True)
            variance -= facts[k] ** 2
            if k % 32 == 0:
                progress.advance()
        return candidates[chosen]

    @cached_property
    def _lower(self) -> Floats:
        gram = self.kernel(self.coalitions, self.coalitions)
        gram[np.diag_indices_from(gram)] += self.kernel.noise
        return cholesky(gram, lower=True, overwrite_a=True, check_finite=False)

    def _whiten(self, columns: Floats) -> Floats:
        return solve_triangular(self._lower, columns, lower=True, check_finite=False)

    @cached_property
    def _whitened(self) -> Floats:
        return self._whiten(self.values - self.values.mean(0))

    @cached_property
    def _pairs_known(self) -> Floats:
        return self._whiten(self.kernel.with_indices(self.coalitions, self.density, order=2))


def posteriors(game: Game, density: Density, budget: int, seed: int) -> Iterator[Posterior]:
    """One for each stage. The last has seen exactly `budget` coalitions, fewer than there are."""
    rng, kernel = np.random.default_rng(seed), Kernel.prior(game.n)
    small = np.concatenate([np.zeros((1, game.n), dtype=bool), np.eye(game.n, dtype=bool)])
    coalitions = np.concatenate([small, ~small])
    values = game.values(coalitions)
    while True:
        mean = values[:FIT_UP_TO].mean(1)
        if len(values) <= FIT_UP_TO and mean.std() > game.noise(values):
            standard = ((mean - mean.mean()) / mean.std()).round(3)  # so rounding cannot steer it
            kernel = kernel.fitted(coalitions, standard, STEPS)
        yield (posterior := Posterior(kernel, density, coalitions, values))
        if len(values) >= budget:
            return
        stage = max(FIRST_STAGE, 2 ** len(values).bit_length())
        candidates = _candidates(coalitions, max(CANDIDATES, stage // 2), rng)
        count = min(stage, budget) - len(values)
        new = (
            posterior.most_informative(candidates, count)
            if stage <= CHOOSE_UP_TO
            else candidates[:count]
        )
        coalitions = np.concatenate([coalitions, new])
        values = np.concatenate([values, game.values(new)])


def _candidates(seen: Bools, count: int, rng: np.random.Generator) -> Bools:
    """Unseen coalitions in complementary pairs, with size s drawn in proportion to 1/(s(n-s))."""
    n = seen.shape[1]
    count = min(count, 2**n - len(seen))
    sizes = np.arange(2, n - 1)
    chances = 1 / (sizes * (n - sizes))
    found = dict.fromkeys(map(bytes, seen))
    if 2**n - len(seen) == count:
        found.update(dict.fromkeys(map(bytes, members(np.arange(2**n), n))))
    while len(found) < len(seen) + count:
        drawn = rng.random((count, n)).argsort(1) < rng.choice(
            sizes, (count, 1), p=chances / chances.sum()
        )
        found.update(dict.fromkeys(map(bytes, np.stack([drawn, ~drawn], 1).reshape(-1, n))))
    return np.frombuffer(b"".join(found), dtype=bool).reshape(-1, n)[len(seen) :][:count]
