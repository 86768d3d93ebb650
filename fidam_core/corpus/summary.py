"""ARR over a corpus, by length, distance and relation, each beside its controls."""

from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np

from fidam_core.results.explanation import Explanation

MEASURES = ("arr", "chance", "nearness")
GROUPINGS = {
    "length": "words in the input",
    "distance": "length of the link",
    "relation": "relation",
}


class Summary:
    """Running sums, so that memory does not grow with the corpus."""

    def __init__(self) -> None:
        self.sums: dict[str, dict[Any, Any]] = defaultdict(
            partial(defaultdict, partial(np.zeros, 4))
        )

    def add(self, result: Explanation) -> None:
        if result.arr is None:
            return
        means, ranks = [1, result.arr, result.chance, result.nearness], result.agreement
        self.sums["all"]["all"] += means
        self.sums["length"][len(result.words)] += means
        example = result.example
        for (i, j), *row in zip(ranks.links, ranks.arr, ranks.chance, ranks.nearness, strict=True):
            relation = example.relations[i if example.heads[i] == j else j]
            self.sums["distance"][abs(i - j)] += [1, *row]
            self.sums["relation"][relation.split(":")[0] or "link"] += [1, *row]

    def table(self, grouping: str) -> list[dict[str, Any]]:
        """Counts are of inputs for `all` and `length`, and otherwise of links."""
        return [
            {
                "group": key,
                "count": int(sums[0]),
                **dict(zip(MEASURES, sums[1:] / sums[0], strict=True)),
            }
            for key, sums in sorted(self.sums[grouping].items())
        ]
