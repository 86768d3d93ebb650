"""Integrated Hessians (Janizek et al., 2021), as a single adaptive integral.

Put a gate on each word: g(z) = f(x' + z (x - x')). The paper's double integral then collapses to
one over t in (0, 1), at z = (t, ..., t):

    entry (i, j) = integral of  -t ln t  d2g / dz_i dz_j,
    and the diagonal adds the integral of  -ln t  dg / dz_i.

The entries sum to f(x) - f(x'). Trained nets change abruptly along the path, so fixed nodes can be
wildly wrong. Here one cheap product at each node finds where nodes are needed, and the n products
of a full Hessian are paid only at the nodes that are kept.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from fidam_core import progress
from fidam_core.arrays import Floats
from fidam_core.baselines.game import ModelGame
from fidam_core.methods.curvature import as_floats, derivatives, rows
from fidam_core.methods.scores import Request, Scores, over_draws

TOLERANCE = 0.008  # of the larger of f(x) - f(x') and one logit
CHEAP_PANELS, DEAR_PANELS = (8, 96), (2, 16)  # at first, and at most; then the gap is reported
SHARPNESS = 40  # of the softplus that stands in for a ReLU
NODES, WEIGHTS = np.polynomial.legendre.leggauss(6)


def integrated_hessians(game: ModelGame, request: Request) -> Iterator[Scores]:
    paths = [Path(game, start) for start in game.starts]
    if request.drafts and game.dear:  # a first look, from one panel of the first path
        yield _scores(game, paths[:1], [np.array([[0.0, 1.0]])])
    with progress.task("Finding where the output changes"):
        panels = [path.panels() for path in paths]
    yield _scores(game, paths, panels)


def _scores(game: ModelGame, paths: list["Path"], panels: list[Floats]) -> Scores:
    products = sum(map(len, panels)) * len(NODES) * game.n
    with progress.task("Integrating", products):
        found = [path.integrate(edges) for path, edges in zip(paths, panels, strict=True)]
    matrices, effects, changes = (np.stack(part, -1) for part in zip(*found, strict=True))
    scores = over_draws(game, matrices, effects, products, 0)
    return replace(scores, exact=False, gap=float(changes.mean() - scores.matrix.sum()))


@dataclass
class Path:
    """The straight line from one baseline to the input."""

    game: ModelGame
    start: Tensor
    converged: bool = False

    def __post_init__(self) -> None:
        self.step, self.membership = self.game.embeddings - self.start, self.game.membership
        with torch.no_grad():
            ends = self._gated(torch.tensor([[0.0], [1.0]]).to(self.start).expand(-1, self.game.n))
        self.change = float(ends[1] - ends[0])

    def integrate(self, panels: Floats) -> tuple[Floats, Floats, Floats]:
        """The interactions, the integrated gradients, and what both should sum to."""
        t, weights = (part.ravel() for part in _quadrature(panels))
        _, gradients, hessians = self._at(t, torch.eye(self.game.n))
        matrix = np.tensordot(-weights * t * np.log(t), (hessians + hessians.mT) / 2, 1)
        matrix += np.diag(-weights * np.log(t) @ gradients)
        effects = weights @ gradients
        if self.converged:
            # By parts, row i sums to word i's integrated gradient, which is the better conditioned
            # integral. Short of convergence this would only hide the gap.
            matrix += np.diag(effects - matrix.sum(1))
        return matrix, effects, np.array(self.change)

    def panels(self) -> Floats:
        """Intervals of sqrt(t), halved where the error is largest until it is small enough."""
        first, most = DEAR_PANELS if self.game.dear else CHEAP_PANELS
        edges = np.linspace(0, 1, first + 1)
        panels = np.stack([edges[:-1], edges[1:]], 1)
        errors, parts = self._errors(panels)
        while True:
            # Each panel's share of the error allowed: in the rows, and in the total.
            in_rows = np.linalg.norm(errors[:, :-1], axis=1) / max(
                np.linalg.norm(parts, axis=1).sum(), 1
            )
            in_total = np.abs(errors[:, -1]) / max(abs(self.change), 1)
            self.converged = max(in_rows.sum(), in_total.sum()) <= TOLERANCE
            if self.converged or len(panels) >= most:
                return panels
            sizes = np.maximum(in_rows, in_total)
            worst = sizes >= min(sizes.max(), max(sizes.max() / 50, TOLERANCE / 3))
            low, high = panels[worst].T
            halves = np.stack([low, (low + high) / 2, (low + high) / 2, high], 1).reshape(-1, 2)
            panels, errors, parts = (
                np.concatenate([old[~worst], new])
                for old, new in zip(
                    (panels, errors, parts), (halves, *self._errors(halves)), strict=True
                )
            )

    def _errors(self, panels: Floats) -> tuple[Floats, Floats]:
        """For each panel: the error on integrals whose values are known, and its part of each g_i.

        With g_i = dg/dz_i, the sum of row i integrates (-t ln t g_i)' + g_i, and the g_i together
        integrate to the change in g. That gives an error for each row, and last one for the total.
        """
        t, weights = _quadrature(panels)
        edges, where = np.unique(panels**2, return_inverse=True)
        values, gradients, sums = self._at(np.append(t, edges), torch.ones(1, self.game.n))
        inner, change = (part[: t.size].reshape(*t.shape, -1) for part in (gradients, sums))
        log = np.log(t)[..., None]
        by_row = (weights[..., None] * (-t[..., None] * log * change - (log + 1) * inner)).sum(1)
        at_edges = -(edges * np.log(edges.clip(min=1e-300)))[:, None] * gradients[t.size :]
        parts = (weights[..., None] * inner).sum(1)
        overall = parts.sum(1) - np.diff(values[t.size :][where])[:, 0]
        return np.column_stack([by_row - np.diff(at_edges[where], axis=1)[:, 0], overall]), parts

    def _at(self, t: Floats, directions: Tensor) -> tuple[Floats, Floats, Floats]:
        gates = torch.tensor(t).to(self.start)[:, None].repeat(1, self.game.n)
        found = derivatives(self._smoothed, gates, directions.to(gates), rows(self.game))
        return as_floats(found[0]), as_floats(found[1]), as_floats(found[2])

    def _smoothed(self, gates: Tensor) -> Tensor:
        with _SoftReLU():
            return self._gated(gates)

    def _gated(self, gates: Tensor) -> Tensor:
        return self.game.output(self.start + (gates @ self.membership)[..., None] * self.step)


class _SoftReLU(TorchFunctionMode):
    """Autograd misses the curvature at a ReLU's kink, as in DistilBERT's head, and then nothing
    converges. Like Janizek et al., use a sharp softplus. The gap is measured on the true model.
    """

    def __torch_function__(
        self, function: Any, _types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if function in (torch.relu, torch.nn.functional.relu, Tensor.relu):
            return torch.nn.functional.softplus(args[0], SHARPNESS)
        return function(*args, **(kwargs or {}))


def _quadrature(panels: Floats) -> tuple[Floats, Floats]:
    """Gauss nodes and weights in t, for panels in u = sqrt(t), which tames ln t near zero."""
    low, high = panels.T[..., None]
    u = low + (high - low) * (NODES + 1) / 2
    return u**2, (high - low) * WEIGHTS * u
