"""Second derivatives for the gradient methods, as Hessian-vector products."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from fidam_core import progress
from fidam_core.arrays import Floats
from fidam_core.baselines.game import ModelGame
from fidam_core.models.running import batch_rows


def derivatives(
    function: Callable[[Tensor], Tensor], points: Tensor, directions: Tensor, rows: int
) -> tuple[Tensor, Tensor, Tensor]:
    """At each point: the value, the gradient, and the Hessian times each direction.

    The products have shape (points, directions, ...). About `rows` are worked on at once, and
    those at one point share its forward and backward pass.
    """
    found = []
    for part in points.split(max(1, rows // len(directions))):
        with torch.enable_grad():
            at = part.detach().requires_grad_()
            value = function(at)
            (gradient,) = torch.autograd.grad(value.sum(), at, create_graph=True)
        products = []
        for group in directions.split(rows):
            products.append(_products(gradient, at, group[:, None].expand(-1, *at.shape)))
            progress.advance(len(group) * len(part))
        found.append((value.detach(), gradient.detach(), torch.cat(products).transpose(0, 1)))
    values, gradients, all_products = map(torch.cat, zip(*found, strict=True))
    return values, gradients, all_products


def _products(gradient: Tensor, at: Tensor, directions: Tensor) -> Tensor:
    if not gradient.requires_grad:  # a linear model
        return torch.zeros_like(directions)

    def product(direction: Tensor) -> Tensor:
        return torch.autograd.grad(
            gradient, at, direction, retain_graph=True, materialize_grads=True
        )[0]

    return torch.vmap(product)(directions) if len(directions) > 1 else product(directions[0])[None]


def word_products(game: ModelGame, direction: Tensor) -> tuple[Tensor, Tensor]:
    """The gradient at the input, and for each word j the Hessian times j's part of `direction`.

    The direction and gradient have shape (tokens, width); the products (words, tokens, width).
    """
    directions = game.membership[..., None] * direction
    _, gradient, products = derivatives(game.output, game.embeddings[None], directions, rows(game))
    return gradient[0], products[0]


def by_word(game: ModelGame, entries: Tensor) -> Floats:
    """Sum entries of shape (..., tokens, width) over each word."""
    return as_floats(entries.sum(-1) @ game.membership.T)


def rows(game: ModelGame) -> int:
    return batch_rows(game.model, len(game.aligned.ids)) * (4 if game.model.cheap else 1)


def as_floats(tensor: Tensor) -> Floats:
    return tensor.cpu().numpy().astype(np.float64)
