"""Setting two explanations side by side, over the words that correspond."""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import numpy as np

from fidam_core.arrays import Floats
from fidam_core.example import Example, Link
from fidam_core.metrics.arr import row_ranks, strength


@dataclass(frozen=True)
class Comparison:
    words: list[str]  # "is/are" where the two sides differ
    difference: Floats  # the second minus the first
    rank_agreement: float | None  # Spearman's, over pairs, each side under its own ranking

    def rows(self) -> list[dict[str, object]]:
        return [
            {
                "word_i": self.words[i],
                "word_j": self.words[j],
                "difference": float(self.difference[i, j]),
            }
            for i, j in zip(*np.triu_indices(len(self.words)), strict=True)
        ]


def aligned_words(first: Example, second: Example) -> list[Link]:
    """Words that are the same, and those that replace one another one for one."""
    a, b = ([word.lower() for word in example.words] for example in (first, second))
    if len(a) == len(b) and 2 * sum(x == y for x, y in zip(a, b, strict=True)) >= len(a):
        return [(i, i) for i in range(len(a))]
    return [
        (i + k, j + k)
        for _, i, i_end, j, j_end in SequenceMatcher(None, a, b, autojunk=False).get_opcodes()
        if i_end - i == j_end - j
        for k in range(i_end - i)
    ]


def compare(
    examples: tuple[Example, Example], matrices: tuple[Floats, Floats], rankings: tuple[str, str]
) -> Comparison:
    matched = aligned_words(*examples)
    left, right = (example.words for example in examples)
    words = ["/".join(dict.fromkeys((left[i], right[j]))) for i, j in matched]
    sides = np.array(matched, dtype=int).reshape(-1, 2).T
    first, second = (m[np.ix_(side, side)] for m, side in zip(matrices, sides, strict=True))
    upper = np.triu_indices(len(matched), 1)
    ranks = [
        row_ranks(strength(m, by)[upper]) for m, by in zip((first, second), rankings, strict=True)
    ]
    varies = len(matched) > 2 and all(np.ptp(side) for side in ranks)
    return Comparison(
        words, second - first, float(np.asarray(np.corrcoef(ranks))[0, 1]) if varies else None
    )


def with_links_of(first: Example, second: Example) -> Example:
    """The second example under the first one's links, wherever their words correspond."""
    to = dict(aligned_words(first, second))
    links = [(to[i], to[j]) for i, j in first.links if i in to and j in to]
    rows = set(to.values())
    links += [
        (i, j) for i, j in second.links if i not in rows or (j not in rows and i not in dict(links))
    ]
    if set(links) == set(second.links):
        return second
    return replace(
        second, links=tuple(sorted(links)), link_source=f"the other side ({first.link_source})"
    )
