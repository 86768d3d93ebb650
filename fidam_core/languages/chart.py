"""The inside algorithm on batches: recognising strings, and drawing them under constraints.

A *pattern* gives each position a weight for each terminal, in an array of shape (batch, length,
terminals). A string is the pattern with a single 1 at each position. One chart over patterns
serves recognition, generation, and every baseline that draws from the language.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from fidam_core import progress
from fidam_core.arrays import Bools, Floats, Ints, pick
from fidam_core.languages.grammar import Grammar

CELLS = 3_000_000  # chart cells held at once


class Chart:
    """A grammar in Chomsky normal form. Symbol 0 is the start, and the grammar's own come first.

    With `uniform`, every derivation of a given length is equally likely, which makes every string
    equally likely where the grammar is unambiguous.
    """

    def __init__(self, grammar: Grammar, uniform: bool = False) -> None:
        self.index: dict[object, int] = {name: i for i, name in enumerate(grammar.expansions)}
        rules = list(self._binarise(grammar))
        size = len(self.index)

        self.empty = np.zeros(size)  # the chance that a symbol derives nothing
        for _ in range(200 if any(not children for _, children, _ in rules) else 0):
            previous, self.empty = self.empty, np.zeros(size)
            for parent, children, weight in rules:
                self.empty[parent] += weight * previous[list(children)].prod()

        pairs = sorted({children for _, children, _ in rules if len(children) == 2})
        self.left, self.right = np.array(pairs, dtype=int).reshape(-1, 2).T
        unary, binary = np.zeros((size, size)), np.zeros((size, len(pairs)))
        for parent, children, weight in rules:
            if len(children) == 2:
                binary[parent, pairs.index(children)] += weight
                for child, other in (children, children[::-1]):
                    unary[parent, child] += weight * self.empty[other]
            elif children:
                unary[parent, children[0]] += weight
        chains = np.linalg.pinv(np.eye(size) - unary) * _reachable(unary > 0)
        self.binary: Floats = chains @ binary
        self.lexical: Floats = chains[
            :, [self.index["terminal", name] for name in grammar.terminals]
        ]
        if uniform:
            self.binary, self.lexical = np.sign(self.binary), np.sign(self.lexical)
        self.splits = cache(self._splits)
        self.fits = cache(self._fits)

    def _binarise(self, grammar: Grammar) -> Iterator[tuple[int, tuple[int, ...], float]]:
        def number(key: object) -> int:
            return self.index.setdefault(key, len(self.index))

        for rule in grammar.rules:
            children = tuple(
                number(("terminal", child.name) if child.terminal else child.name)
                for child in rule.children
            )
            while len(children) > 2:
                tail = children[-2:]
                if tail not in self.index:
                    yield number(tail), tail, 1.0
                children = (*children[:-2], number(tail))
            yield number(rule.parent), children, rule.probability

    def _fits(self, width: int) -> Bools:
        """Which symbols can derive a string of this width."""
        if width == 1:
            return self.lexical.sum(1) > 0
        usable = [pair for _, pairs in self.splits(width) for pair in pairs]
        return self.binary[:, usable].sum(1) > 0

    def _splits(self, width: int) -> list[tuple[int, Ints]]:
        """Each width of a left child, with the pairs of children that can fill such a span."""
        found = [
            (k, np.flatnonzero(self.fits(k)[self.left] & self.fits(width - k)[self.right]))
            for k in range(1, width)
        ]
        return [(k, pairs) for k, pairs in found if len(pairs)]

    def inside(self, patterns: Floats) -> list[Floats]:
        """`chart[width][symbol, start, b]`: the weight with which a symbol covers that span."""
        batch, n, _ = patterns.shape
        chart = [np.empty(0), np.tensordot(self.lexical, patterns.T, 1)]
        for width in range(2, n + 1):
            spans = n - width + 1
            joined = np.zeros((len(self.left), spans, batch))
            for k, pairs in self.splits(width):
                left, right = self.left[pairs], self.right[pairs]
                joined[pairs] += chart[k][left, :spans] * chart[width - k][right, k:]
            chart.append(np.tensordot(self.binary, joined, 1))
        return chart

    def spell(self, strings: Ints) -> Floats:
        return np.eye(self.lexical.shape[1])[strings]

    def accepts(self, strings: Ints) -> Bools:
        parts = self._parts(self.spell(strings), 0)
        return np.concatenate([self.inside(part)[-1][0, 0] > 0 for part in parts])

    def draw(self, patterns: Floats, count: int, seed: int) -> tuple[Ints, Bools]:
        """`count` strings for each pattern, and whether the pattern has any.

        Every pattern uses the same random numbers, so its strings do not depend on its batch.
        """
        parts = [self._draw(part, count, seed) for part in self._parts(patterns, count)]
        strings, possible = zip(*parts, strict=True)
        return np.concatenate(strings), np.concatenate(possible)

    def _parts(self, patterns: Floats, count: int) -> Iterator[Floats]:
        step = max(1, CELLS // (patterns.shape[1] ** 2 * (len(self.index) // 2 + count)))
        for start in range(0, max(1, len(patterns)), step):
            progress.advance()
            yield patterns[start : start + step]

    def _draw(self, patterns: Floats, count: int, seed: int) -> tuple[Ints, Bools]:
        batch, n, _ = patterns.shape
        chart, rng = self.inside(patterns), np.random.default_rng(seed)
        possible = chart[n][0, 0] > 0
        # The symbol that each draw has chosen for each span, or -1. Widest spans choose first.
        chosen = np.full((n + 1, n, batch, count), -1, dtype=np.int16)
        chosen[n, 0, possible] = 0
        for width in range(n, 1, -1):
            uniforms = rng.random((n, count))
            at, b, draw = np.nonzero(chosen[width] >= 0)
            if not len(at):
                continue
            splits = self.splits(width)
            weights = np.concatenate(
                [
                    self.binary[:, pairs].T[:, chosen[width, at, b, draw]]
                    * chart[k][self.left[pairs, None], at, b]
                    * chart[width - k][self.right[pairs, None], at + k, b]
                    for k, pairs in splits
                ]
            )
            options = np.array([(k, pair) for k, pairs in splits for pair in pairs])
            cut, pair = options[pick(weights.T, uniforms[at, draw])].T
            chosen[cut, at, b, draw] = self.left[pair]
            chosen[width - cut, at + cut, b, draw] = self.right[pair]
        weights = self.lexical[chosen[1].transpose(1, 2, 0)] * patterns[:, None]
        return pick(weights, rng.random((count, n))), possible

    def viable_prefix(self, string: Ints) -> int:
        """How many symbols can be read before no continuation could be well-formed."""
        chart = self.inside(self.spell(string[None]))
        size = len(self.index)
        corners = _reachable(self.binary @ np.eye(size)[self.left] > 0)
        for end in range(1, len(string) + 1):
            # begins[i]: the symbols that can derive something beginning with string[i:end]
            begins = {end - 1: corners @ (chart[1][:, end - 1, 0] > 0)}
            for i in range(end - 2, -1, -1):
                pairs = sum(
                    (chart[m - i][self.left, i, 0] > 0) & begins[m][self.right]
                    for m in range(i + 1, end)
                )
                begins[i] = corners @ (np.dot(self.binary, pairs) > 0)
            if not begins[0][0]:
                return end - 1
        return len(string)


def _reachable(steps: Bools) -> Bools:
    """Where any number of steps can lead, none included."""
    reach = steps | np.eye(len(steps), dtype=bool)
    while ((wider := reach.astype(float) @ reach > 0) != reach).any():
        reach = wider
    return reach
