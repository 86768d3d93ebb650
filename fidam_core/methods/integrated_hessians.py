"""Integrated Hessians (Janizek et al., 2021), as a single adaptive integral.

Put a gate on each word: g(z) = f(x' + z (x - x')). The paper's double integral then collapses to
one over t in (0, 1), at z = (t, ..., t):

    entry (i, j) = integral of  -t ln t  d2g / dz_i dz_j,
    and the diagonal adds the integral of  -ln t  dg / dz_i.

The entries sum to f(x) - f(x'). Trained nets change abruptly along the path, so fixed nodes can be
wildly wrong. Here gradients alone find where nodes are needed, and the n products of a full Hessian
are paid only at the nodes that are kept.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy.special import entr
from torch import Tensor
from torch.overrides import TorchFunctionMode

from fidam_core import progress
from fidam_core.arrays import Floats
from fidam_core.baselines.game import ModelGame
from fidam_core.methods.curvature import as_floats, derivatives, rows
from fidam_core.methods.scores import Request, Scores, over_draws

TOLERANCE = 0.005  # of the larger of f(x) - f(x') and one logit
SHARPNESS = 40  # of the softplus that stands in for a ReLU
NODES, WEIGHTS = np.polynomial.legendre.leggauss(6)
#: From values at the nodes and both ends, the last coefficient of the polynomial through them.
TOP_DEGREE = np.linalg.inv(np.polynomial.legendre.legvander([*NODES, -1, 1], 7))[-1]


class Effort(NamedTuple):
    first: int  # panels
    most: int  # past this many, the gap is reported
    roughness: float  # how much of it counts as error


CHEAP, DEAR = Effort(8, 96, 1.0), Effort(2, 48, 0.03)


def integrated_hessians(game: ModelGame, request: Request) -> Iterator[Scores]:
    paths = [Path(game, start) for start in game.starts]
    if request.drafts and game.dear:  # a first look, from one panel of the first path
        first = Path(game.rough() if request.rough else game, game.starts[0])
        yield _scores(game, [first], [np.array([[0.0, 1.0]])])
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

    def __post_init__(self) -> None:
        self.effort = DEAR if self.game.dear else CHEAP
        self.step, self.membership = self.game.embeddings - self.start, self.game.membership
        with torch.no_grad():
            ends = self._gated(self._gates(np.array([0.0, 1.0])))
        self.change = float(ends[1] - ends[0])

    def integrate(self, panels: Floats) -> tuple[Floats, Floats, Floats]:
        """The interactions, the integrated gradients, and what both should sum to."""
        n, (t, weights) = self.game.n, _quadrature(panels)
        gates = self._gates(t)
        _, first, second = derivatives(
            self._smoothed, gates, torch.eye(n).to(gates), rows(self.game)
        )
        gradients = as_floats(first).reshape(*t.shape, n)
        hessians = as_floats(second + second.mT).reshape(*t.shape, n, n) / 2
        parts = np.einsum("pk,pkij->pij", -weights * t * np.log(t), hessians)
        parts[:, range(n), range(n)] += np.einsum("pk,pki->pi", -weights * np.log(t), gradients)

        # By parts, a panel's row i sums to the integral of g_i plus the change in -t ln t g_i.
        effects = np.einsum("pk,pki->pi", weights, gradients)
        ends = entr(panels**2)[..., None] * self._slopes(panels**2)[1]
        missing = effects + ends[:, 1] - ends[:, 0] - parts.sum(2)
        matrix = (parts + _secant(missing) * (parts != 0)).sum(0)  # no interaction is made up
        matrix += np.diag(effects.sum(0) - matrix.sum(1))
        return matrix, effects.sum(0), np.array(self.change)

    def panels(self) -> Floats:
        """Intervals of sqrt(t), halved where the error is largest until it is small enough."""
        first, most, _ = self.effort
        allowed, edges = TOLERANCE * max(abs(self.change), 1), np.linspace(0, 1, first + 1)
        panels = np.stack([edges[:-1], edges[1:]], 1)
        errors = self._errors(panels)
        while errors.sum() > allowed and len(panels) < most:
            worst = errors >= min(errors.max(), max(errors.max() / 50, allowed / 2))
            low, high = panels[worst].T
            halves = np.stack([low, (low + high) / 2, (low + high) / 2, high], 1).reshape(-1, 2)
            panels = np.concatenate([panels[~worst], halves])
            errors = np.concatenate([errors[~worst], self._errors(halves)])
        return panels

    def _errors(self, panels: Floats) -> Floats:
        """For each panel, how far its integrated gradients are from summing to its change in g.

        Words' errors can cancel in that sum, so a share of each gradient's roughness counts too.
        """
        t, weights = _quadrature(panels)
        values, gradients = self._slopes(np.hstack([t, panels**2]))
        total = (weights * gradients[:, :-2].sum(2)).sum(1) - (values[:, -1] - values[:, -2])
        roughness = np.linalg.norm(TOP_DEGREE @ gradients, axis=1) * weights.sum(1)
        return np.maximum(np.abs(total), self.effort.roughness * roughness)

    def _slopes(self, t: Floats) -> tuple[Floats, Floats]:
        """g and its gradient, at each t."""
        points, where = np.unique(t, return_inverse=True)
        found = []
        for gates in self._gates(points).split(rows(self.game)):
            with torch.enable_grad():
                value = self._smoothed(gates := gates.clone().requires_grad_())
                found.append((value.detach(), *torch.autograd.grad(value.sum(), gates)))
            progress.advance()
        values, gradients = (as_floats(torch.cat(part)) for part in zip(*found, strict=True))
        return values[where], gradients[where]

    def _gates(self, t: Floats) -> Tensor:
        return torch.tensor(t).to(self.start).reshape(-1, 1).repeat(1, self.game.n)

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


def _secant(missing: Floats) -> Floats:
    """For each panel, the symmetric matrix of lowest rank whose rows sum to what is `missing`.

    RoBERTa has steps under 1e-4 wide. There the Hessian is two huge lobes that almost cancel, and
    float32 cannot integrate them. But the lobes have rank one, so the rows' error gives theirs:
    e e' / sum(e). The form below equals that, and stays finite where sum(e) is near zero.
    """
    n, total = missing.shape[1], missing.sum(1, keepdims=True)
    guard = 0.01 * (missing**2).mean(1, keepdims=True) + 1e-300
    shares = (missing * total + guard) / (total**2 + n * guard)
    half = (missing - total * shares / 2)[:, :, None] * shares[:, None]
    return half + half.mT


def _quadrature(panels: Floats) -> tuple[Floats, Floats]:
    """Gauss nodes and weights in t, for panels in u = sqrt(t), which tames ln t near zero."""
    low, high = panels.T[..., None]
    u = low + (high - low) * (NODES + 1) / 2
    return u**2, (high - low) * WEIGHTS * u
