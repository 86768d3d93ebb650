"""LS-Tree (Chen and Jordan, 2020): word values and Cook scores on a tree."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from fidam_core.arrays import Bools, Floats
from fidam_core.example import Example, Phrase, nested


@dataclass(frozen=True)
class Node:
    words: tuple[int, ...]
    label: str
    response: float  # v(S) - v(none)
    signed: float
    absolute: float
    parent: int | None  # its place in the list of nodes


def tree_nodes(example: Example, tree: str) -> list[tuple[range, list[Phrase]]]:
    """Each tree of the forest: its words, and its nodes. Phrases come widest first, then words."""
    phrases = nested(example.subtrees()) if tree == "dependency" else example.phrases
    # A parse that the user gave may join what the sentence splitter parted.
    starts = [s for s in example.starts if not any(p.words[0] < s <= p.words[-1] for p in phrases)]
    forest = []
    for start, stop in pairwise([*starts, len(example)]):
        words = range(start, stop)
        leaves = [Phrase((i,), example.tags[i]) for i in words]
        forest.append((words, [p for p in phrases if p.words[0] in words] + leaves))
    return forest


def membership(nodes: Sequence[Phrase], words: Sequence[int]) -> Bools:
    """The design matrix: a row for each node, and a column for each of these consecutive words."""
    design = np.zeros((len(nodes), len(words)), dtype=bool)
    for row, node in zip(design, nodes, strict=True):
        row[np.subtract(node.words, words[0])] = True
    return design


def parents(nodes: Iterable[Phrase | Node]) -> list[int | None]:
    """For nested nodes listed widest first, the narrowest that contains each."""
    narrowest: dict[int, int] = {}
    found = []
    for place, node in enumerate(nodes):
        found.append(narrowest.get(node.words[0]))
        narrowest.update(dict.fromkeys(node.words, place))
    return found


def fit(design: Bools, responses: Floats, noise: float = 0) -> tuple[Floats, Floats, Floats]:
    """Word values, and each node's signed and absolute score. Rows come widest first.

    Word values solve  min over beta of  sum over nodes S of (sum of beta_i in S - response(S))^2.

    A node's scores measure b, the change in beta from leaving it out once its ancestors are out:
    signed is sum(b), and absolute is |b|. Nodes beside it share no word with it, so they cannot
    affect b, and one walk that drops each node in turn gives every score. Sherman-Morrison makes
    each drop quadratic in the node's width.
    """
    x = design.astype(float)
    inverse = np.linalg.inv(x.T @ x)
    values = inverse @ (x.T @ responses)
    beta, signed, absolute = values.copy(), responses.copy(), np.abs(responses)
    for row in np.flatnonzero(design.sum(1) > 1):  # a leaf scores its own response
        words = np.flatnonzero(design[row])
        block = np.ix_(words, words)
        pull = inverse[block].sum(1)
        slack = 1 - pull.sum()  # one minus the node's leverage
        residual = responses[row] - beta[words].sum()
        b = pull * residual / slack * (abs(residual) > noise)
        signed[row], absolute[row] = b.sum(), np.linalg.norm(b)
        beta[words] -= b
        inverse[block] += np.outer(pull, pull) / slack
    return values, signed, absolute
