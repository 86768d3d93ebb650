"""Names for the arrays that pass between layers."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
#: A batch of coalitions has shape (batch, players); True keeps a player.
Bools = NDArray[np.bool_]


def pick(weights: Floats, uniforms: Floats) -> Ints:
    """Draw an index along the last axis of `weights` for each number in [0, 1) given.

    Giving the numbers, not a generator, lets every coalition share the same draws.
    """
    totals = weights.cumsum(-1)
    chosen: Ints = (totals <= uniforms[..., None] * totals[..., -1:]).sum(-1)
    return np.minimum(chosen, weights.shape[-1] - 1)
