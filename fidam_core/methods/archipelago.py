"""Archipelago (Tsang et al., 2020; Jumelet and Zuidema, equation 7)."""

from collections.abc import Iterator
from dataclasses import replace

import networkx as nx
import numpy as np

from fidam_core.arrays import Bools, Floats
from fidam_core.game import Game, symmetric
from fidam_core.methods.drafts import near_pairs_first
from fidam_core.methods.scores import Request, Scores, over_draws

Islands = tuple[tuple[int, ...], ...]


def archipelago(game: Game, request: Request) -> Iterator[Scores]:
    """Entry (i, j) is v(I) - v(none) if i and j share an island I, and otherwise 0."""
    for known, small in near_pairs_first(game, request, "Finding islands", passes=2):
        yield _scores(game, request.islands, known, small)


def _scores(game: Game, count: int, known: Bools, small: Bools) -> Scores:
    n, alone, in_context = game.n, game.values(small), game.values(~small)
    noise = 4 * max(game.noise(alone), game.noise(in_context))
    differences = np.stack([_differences(values, n, known) for values in (alone, in_context)])
    if not game.averages_matrices:  # the game is the mean of its draws, so they share islands
        differences = differences.mean(-1, keepdims=True)
    strengths = (np.where(abs(differences) > noise, differences, 0) ** 2).mean(0)
    charts = [_islands(column, n, count) for column in strengths.T]
    distinct = sorted({island for islands in charts for island in islands})
    kept = np.array([np.isin(np.arange(n), island) for island in distinct])
    effect = dict(zip(distinct, game.values(kept) - alone[0], strict=True))

    matrices = np.zeros((n, n, game.draws))
    for draw in range(game.draws):
        for island in charts[draw % len(charts)]:
            block = 1 - np.eye(len(island)) * (len(island) > 1)
            matrices[..., draw][np.ix_(island, island)] = block * effect[island][draw]
    evaluations = len(set(map(bytes, np.concatenate([small, ~small, kept]))))
    scores = over_draws(game, matrices, alone[1 : n + 1] - alone[0], evaluations, noise)
    return replace(
        scores,
        exact=scores.exact and bool(known.all()),
        islands=_islands(strengths.mean(1), n, count),
        strengths=symmetric(strengths.mean(1), np.zeros(n)),
    )


def _differences(values: Floats, n: int, known: Bools) -> Floats:
    """d(i, j, none) from the small coalitions' values; d(i, j, rest) from their complements'."""
    i, j = np.triu_indices(n, 1)
    one, two = np.split(values[1:], [n])
    found = np.zeros((len(known), values.shape[1]))
    found[known] = two - one[i[known]] - one[j[known]] + values[0]
    return found


def _islands(strengths: Floats, n: int, count: int) -> Islands:
    """The connected components of the `count` strongest pairs."""
    i, j = np.triu_indices(n, 1)
    graph = nx.empty_graph(n)
    strongest = np.argsort(-strengths, kind="stable")[:count]
    graph.add_edges_from((int(i[k]), int(j[k])) for k in strongest if strengths[k] > 0)
    return tuple(sorted(tuple(sorted(island)) for island in nx.connected_components(graph)))
