"""What goes into a pair method, and what comes out."""

from dataclasses import dataclass

import numpy as np

from fidam_core.arrays import Floats
from fidam_core.game import Game


@dataclass(frozen=True)
class Request:
    """Each method reads the settings that concern it."""

    budget: int | str | None = None
    islands: int = 1
    samples: int = 8
    seed: int = 0
    rough: bool = False  # whether an estimate may use the game's less precise version
    drafts: bool = False  # whether anyone will look at scores before the last


@dataclass(frozen=True)
class Scores:
    matrix: Floats
    main_effects: Floats
    stderr: Floats  # of each entry of the matrix
    exact: bool
    evaluations: int  # coalitions, or for gradient methods Hessian-vector products
    islands: tuple[tuple[int, ...], ...] = ()  # Archipelago's
    strengths: Floats | None = None  # Archipelago's detection strengths
    gap: float | None = None  # how far Integrated Hessians falls short of f(x) - f(x')


def over_draws(
    game: Game, matrices: Floats, effects: Floats, evaluations: int, noise: float
) -> Scores:
    """Average scores whose last axis holds the draws. A matrix of rounding noise becomes zero."""
    if np.abs(matrices).max(initial=0) <= noise:
        matrices = np.zeros_like(matrices)
    return Scores(
        matrices.mean(-1), effects.mean(-1), standard_error(matrices), not game.sampled, evaluations
    )


def standard_error(draws: Floats) -> Floats:
    count = draws.shape[-1]
    error: Floats = draws.std(-1) / np.sqrt(max(1, count - 1))
    return error
