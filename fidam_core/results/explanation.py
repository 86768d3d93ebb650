"""Pair scores for one input."""

import shlex
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from fidam_core.arrays import Floats
from fidam_core.example import Link
from fidam_core.methods import METHODS, Method
from fidam_core.methods.scores import Scores
from fidam_core.metrics import arr as ranking
from fidam_core.results.base import Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, repr=False)
class Explanation(Result):
    scores: Scores

    @property
    def matrix(self) -> Floats:
        return self.scores.matrix

    @property
    def main_effects(self) -> Floats:
        return self.scores.main_effects

    @property
    def stderr(self) -> Floats:
        return self.scores.stderr

    @property
    def exact(self) -> bool:
        return self.scores.exact

    @property
    def evaluations(self) -> int:
        return self.scores.evaluations

    @property
    def links(self) -> list[Link]:
        return list(self.example.links)

    @property
    def method(self) -> Method:
        return METHODS[self.options.method]

    @property
    def rank_by(self) -> str:
        return self.options.rank_by or "magnitude"

    @cached_property
    def agreement(self) -> ranking.Agreement:
        links = ranking.directed(self.links, self.options.both_ways)
        return ranking.agreement(self.matrix, links, self.rank_by)

    @property
    def arr(self) -> float | None:
        return _mean(self.agreement.arr)

    @property
    def chance(self) -> float | None:
        return _mean(self.agreement.chance)

    @property
    def nearness(self) -> float | None:
        return _mean(self.agreement.nearness)

    @cached_property
    def arr_interval(self) -> tuple[float, float] | None:
        if not self.links or not self.stderr.any():
            return None
        return ranking.interval(self.matrix, self.stderr, self.agreement.links, self.rank_by)

    def ranked(self, rank_by: str | None = None, both_ways: bool = False) -> "Explanation":
        """The same scores under another ranking. The model is not called."""
        options = replace(self.options, rank_by=rank_by or self.rank_by, both_ways=both_ways)
        return replace(self, options=options)

    def with_matrix(self, matrix: Floats) -> "Explanation":
        """Other scores for the same input, to rank or draw in the same way."""
        return replace(
            self, scores=replace(self.scores, matrix=matrix, stderr=np.zeros_like(matrix))
        )

    def strongest(self, count: int = 5) -> list[Link]:
        i, j = np.triu_indices(len(self.matrix), 1)
        order = np.argsort(-ranking.strength(self.matrix, self.rank_by)[i, j], kind="stable")
        return [(int(i[k]), int(j[k])) for k in order[:count]]

    @property
    def status(self) -> str:
        """How far the numbers can be trusted, in a few words."""
        if self.exact:
            return "exact"
        if self.scores.gap is not None:
            return f"integrated, gap {abs(self.scores.gap):.2g}"
        if self.method.estimates and self.evaluations < 2 ** len(self.matrix):
            return f"estimate from {self.evaluations:,} coalitions"
        return f"estimate from {draws} random draws" if (draws := self.options.samples) else "draft"

    @property
    def notes(self) -> list[str]:
        notes, gap = list(self.example.notes), self.scores.gap or 0
        if len(self.matrix) == 1:
            notes.append("One word has no pairs, so there are no interactions and no ARR.")
        elif not np.triu(self.matrix, 1).any():
            notes.append("No interactions: each word adds the same whatever the others do.")
        if abs(gap) > 0.01 * max(1, abs(self.matrix.sum() + gap)):
            notes.append(
                f"The integral has not converged: it misses f(x) - f(x') by {abs(gap):.3g}."
            )
        return notes

    def figure(self) -> "Figure":
        from fidam_core.figures.heatmap import heatmap

        return heatmap(self)

    def caption(self) -> str:
        calls = "Hessian-vector products" if "curvature" in self.method.needs else "coalitions"
        parts = [*self._described(), f"{self.example.link_name} from {self.example.link_source}"]
        parts.append(f"ranked by {self.rank_by}" + ", both ways" * self.options.both_ways)
        parts += [f"{self.evaluations:,} {calls}", "exact" if self.exact else "not exact"]
        parts.append(f"seed {self.options.seed}")
        if self.arr is not None:
            parts.append(
                f"ARR {self.arr:.2f} (chance {self.chance:.2f}, nearness {self.nearness:.2f})"
            )
        return f"{self.method.label} for “{self.example.text}”: {'; '.join(parts)}."

    def python(self) -> str:
        settings = {"method": self.options.method, **self.options.changed()}
        return self._call("explain", **settings) + "result.figure().show()\n"

    def command(self, corpus: str) -> str:
        """The command that explains a whole file in this way."""
        settings = {"model": self.model, **replace(self.options, parse=None, budget=None).changed()}
        flags = [(f"--{name.replace('_', '-')}", value) for name, value in settings.items()]
        words = [flag if value is True else f"{flag}={value}" for flag, value in flags]
        return shlex.join(["fidam", "run", *words, "--output=results.jsonl", "--", corpus])

    def rows(self) -> list[dict[str, Any]]:
        """One for each pair, and for each word with itself."""
        words, links = self.words, {frozenset(link) for link in self.links}
        return [
            {
                "i": i,
                "j": j,
                "word_i": words[i],
                "word_j": words[j],
                "score": float(self.matrix[i, j]),
                "stderr": float(self.stderr[i, j]),
                "linked": frozenset((i, j)) in links,
                "main_effect": float(self.main_effects[i]) if i == j else None,
            }
            for i in range(len(words))
            for j in range(i, len(words))
        ]

    def to_dict(self) -> dict[str, Any]:
        scores = {
            k: v.tolist() if isinstance(v, np.ndarray) else v for k, v in vars(self.scores).items()
        }
        derived = ("links", "arr", "chance", "nearness", "arr_interval", "notes")
        return {
            "kind": "explanation",
            **super().to_dict(),
            **scores,
            **{name: getattr(self, name) for name in derived},
        }

    def __repr__(self) -> str:
        return f"<{self.caption()}>"


def _mean(values: Floats) -> float | None:
    return float(values.mean()) if len(values) else None
