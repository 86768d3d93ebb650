"""Integrated Hessians on ten 14-symbol Dyck strings, against a 30 x 30 double Riemann sum."""

from statistics import median

import numpy as np
import torch

import fidam_core as fidam
from benchmarks.common import dyck_strings, game_of, relative_error, timed
from fidam_core.methods.integrated_hessians import Path


def riemann(game, batch):
    """The double sum of Janizek et al.: 900 points, and one backward pass for each word."""
    start, x = game.starts[0], game.embeddings
    steps, total = (torch.arange(30) + 1.0) / 30, 0
    for scale in torch.outer(steps, steps).reshape(-1, 1, 1).split(batch):
        at = (start + scale * (x - start)).requires_grad_()
        (gradient,) = torch.autograd.grad(game.output(at).sum(), at, create_graph=True)
        first = (gradient * (x - start)).sum(2)
        rows = [torch.autograd.grad(column.sum(), at, retain_graph=True)[0] for column in first.T]
        total += torch.stack([(scale * row * (x - start)).sum((0, 2)) for row in rows])
        total += first.detach().sum(0).diag()
    return total.numpy() / 900


def run():
    found = {
        "ours": [],
        "Riemann, in batches of 50 as in path_explain": [],
        "Riemann, in one batch": [],
    }
    fidam.explain("([])", "dyck-lstm", "integrated-hessians")
    for text in dyck_strings(14, 10):
        game, edges = game_of(text, "dyck-lstm"), np.linspace(0, 1, 151)
        exact, _, change = Path(game, game.starts[0]).integrate(
            np.stack([edges[:-1], edges[1:]], 1)
        )
        seconds, result = timed(fidam.explain, text, "dyck-lstm", "integrated-hessians")
        for rows, (took, matrix) in zip(
            found.values(),
            ((seconds, result.matrix), timed(riemann, game, 50), timed(riemann, game, 900)),
            strict=True,
        ):
            rows.append(
                (
                    took,
                    abs(matrix.sum() - change) / max(1, abs(change)),
                    relative_error(matrix, exact),
                )
            )
    for name, rows in found.items():
        seconds, gaps, errors = zip(*rows, strict=True)
        yield {
            "method": name,
            "median seconds": median(seconds),
            "worst gap": f"{max(gaps):.2%}",
            "worst matrix error": f"{max(errors):.2%}",
        }
