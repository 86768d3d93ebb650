"""The tree that pair scores imply, and how much of a parse it recovers."""

from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np

from fidam_core.arrays import Floats
from fidam_core.example import Link
from fidam_core.metrics.arr import nearness_matrix, strength


@dataclass(frozen=True)
class Induced:
    edges: tuple[Link, ...]
    attachment: float | None  # the share of the links that it holds, in either direction
    nearness: float | None  # the same for the chain of neighbours


def induce(matrix: Floats, links: Sequence[Link], rank_by: str) -> Induced:
    """A pair that scores exactly zero is no evidence, so the tree may be a forest."""
    edges = tuple(edge for edge in _spanning_tree(strength(matrix, rank_by)) if matrix[edge])
    chain = _spanning_tree(nearness_matrix(len(matrix)))
    return Induced(edges, _attachment(edges, links), _attachment(chain, links))


def _spanning_tree(strengths: Floats) -> tuple[Link, ...]:
    graph = nx.Graph()
    pairs = zip(*np.triu_indices(len(strengths), 1), strict=True)
    graph.add_weighted_edges_from((int(i), int(j), strengths[i, j]) for i, j in pairs)
    return tuple(sorted((min(e), max(e)) for e in nx.maximum_spanning_tree(graph).edges))


def _attachment(edges: Sequence[Link], links: Sequence[Link]) -> float | None:
    return sum((min(link), max(link)) in edges for link in links) / len(links) if links else None
