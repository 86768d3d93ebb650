"""Average Relative Rank (Jumelet and Zuidema, equation 8), and the two controls beside it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fidam_core.arrays import Floats
from fidam_core.example import Link


@dataclass(frozen=True)
class Agreement:
    """Each link's relative rank, from 0 to 1, under the scores and under each control."""

    links: tuple[Link, ...]
    arr: Floats
    chance: Floats  # expected, with each row's off-diagonal entries shuffled
    nearness: Floats  # from a matrix that only prefers close words


def strength(matrix: Floats, rank_by: str) -> Floats:
    """The scores, turned so that larger is stronger."""
    return {"highest": matrix, "lowest": -matrix, "magnitude": np.abs(matrix)}[rank_by]


def row_ranks(strengths: Floats) -> Floats:
    """Each entry's rank in its row, from 0 to n - 1. Ties share their mean rank."""
    own, other = strengths[..., :, None], strengths[..., None, :]
    ranks: Floats = (other < own).sum(-1) + ((other == own).sum(-1) - 1) / 2
    return ranks


def nearness_matrix(n: int) -> Floats:
    distance = np.abs(np.subtract.outer(np.arange(n), np.arange(n)))
    return -np.where(distance, distance, n).astype(float)


def directed(links: Sequence[Link], both_ways: bool) -> tuple[Link, ...]:
    """The paper's tables rank each link in one row, and its Figure 2 in both."""
    return tuple(dict.fromkeys([*links, *((j, i) for i, j in links if both_ways)]))


def agreement(matrix: Floats, links: Sequence[Link], rank_by: str) -> Agreement:
    n = len(matrix)
    i, j = np.array(links, dtype=int).reshape(-1, 2).T
    ranks, near = (
        row_ranks(m) / max(1, n - 1) for m in (strength(matrix, rank_by), nearness_matrix(n))
    )
    chance = (ranks.sum(1) - ranks.diagonal()) / max(1, n - 1)
    return Agreement(tuple(links), ranks[i, j], chance[i], near[i, j])


def interval(
    matrix: Floats, stderr: Floats, links: Sequence[Link], rank_by: str
) -> tuple[float, float]:
    """The middle 95% of the ARRs of matrices drawn around an estimate, and the estimate's own."""
    noise = np.triu(np.random.default_rng(0).standard_normal((200, *matrix.shape)))
    noise[0] = 0
    i, j = np.array(links).T
    rows = strength(matrix + stderr * (noise + np.triu(noise, 1).mT), rank_by)[:, i]
    own = rows[:, np.arange(len(i)), j][..., None]
    arrs = ((rows < own).sum(2) + ((rows == own).sum(2) - 1) / 2).mean(1) / (len(matrix) - 1)
    low, high = np.quantile(arrs, [0.025, 0.975])
    return float(min(low, arrs[0])), float(max(high, arrs[0]))
