"""What the ARR tables share: measuring one input under many methods, and averaging into cells."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from fidam_core import pipeline, progress
from fidam_core.api import explain
from fidam_core.arrays import Floats
from fidam_core.errors import InputError
from fidam_core.methods.curvature import by_word, word_products
from fidam_core.metrics.arr import agreement, nearness_matrix
from fidam_core.options import Options
from fidam_core.results.explanation import Explanation
from fidam_core.spread import spread
from fidam_core.studies import Record
from fidam_core.studies.published import NO_BASELINE

LONG = 2  # a long link spans more than this many words


@dataclass(frozen=True)
class Trial:
    """One input and one baseline. Its methods run together, so that they share model calls."""

    model: str
    text: str
    baseline: str
    methods: tuple[str, ...]
    samples: int
    budget: int | str
    seed: int


def run_trials(trials: Sequence[Trial], scheduler: str | None) -> list[Record]:
    found = []
    with progress.task("Explaining", len(trials)) as task:
        for records in spread(measure, trials, scheduler):
            task.done += 1
            found += records
    return found


def measure(trial: Trial) -> list[Record]:
    baseline = None if trial.baseline == NO_BASELINE else trial.baseline
    settings = {"samples": trial.samples, "budget": trial.budget, "seed": trial.seed}
    records = []
    for method in trial.methods:
        try:
            with progress.task(method):
                result = explain(trial.text, trial.model, method, baseline, **settings)
        except InputError:  # such as a baseline with no other string to draw
            continue
        rows = {method: result}
        if result.scores.strengths is not None:
            rows["archipelago-strengths"] = result.with_matrix(result.scores.strengths)
        if method == "hessian-input" and result.example.link_name == "gold links":
            variants = _published_hessians(trial)
            rows |= {row: result.with_matrix(matrix) for row, matrix in variants.items()}
        about = {"column": trial.baseline, "model": trial.model, "text": trial.text}
        records += [{"row": row, **about, **_measures(e)} for row, e in rows.items() if e.links]
    return records


def _published_hessians(trial: Trial) -> dict[str, Floats]:
    """What the paper's code computed: each block's raw sum, and the input on one side only."""
    game = pipeline.read(trial.text, pipeline.aimed_model(trial.model, Options()), Options()).game(
        Options()
    )
    x = game.embeddings
    _, products = word_products(game, x * 0 + 1)
    # Behind a LayerNorm both are zero in theory, and what is left is rounding.
    products = products * (products.abs().max() > 1e-4 * word_products(game, x)[1].abs().max())
    return {
        "hessian-published": by_word(game, products),
        "hessian-input-published": by_word(game, products * x).T,
    }


def _measures(result: Explanation) -> Record:
    """Each link's relative rank under each ranking and control."""
    example = result.example
    minor = [
        word.lower() in ("a", "an", "the") or not any(letter.isalnum() for letter in word)
        for word in result.words
    ]
    content = nearness_matrix(len(example)) - len(example) * np.array(minor)
    np.fill_diagonal(content, -np.inf)
    ranks = {by: result.ranked(by).agreement for by in ("highest", "lowest", "magnitude")}
    return {
        "words": len(example),
        "output": result.output,
        "exact": result.exact,
        "default": result.rank_by,
        "long": np.array([abs(i - j) > LONG for i, j in result.links]),
        "arr": {by: found.arr for by, found in ranks.items()},
        "chance": {by: found.chance for by, found in ranks.items()},
        "nearness": result.agreement.nearness,
        "content_nearness": agreement(content, result.links, "highest").arr,
    }


def grouped(records: Iterable[Record], *keys: str) -> dict[tuple[Any, ...], list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[tuple(record[key] for key in keys)].append(record)
    return dict(groups)


def cells(records: Iterable[Record], rank_by: str | None, examples: bool) -> list[Record]:
    """Each cell's mean over inputs. With `examples`, also the input whose ARR is most typical."""
    found = []
    for (row, column), group in grouped(records, "row", "column").items():
        by = rank_by or group[0]["default"]
        arrs = np.array([record["arr"][by].mean() for record in group])
        models = [record["model"] for record in group]
        cell = {
            "row": row,
            "column": column,
            "rank_by": by,
            **with_interval(arrs),
            "chance": rounded(np.mean([record["chance"][by].mean() for record in group])),
            "nearness": rounded(np.mean([record["nearness"].mean() for record in group])),
            "distinct": len({record["text"] for record in group}),
            "longest": max(record["words"] for record in group),
            "by_model": [rounded(arrs[np.equal(models, m)].mean()) for m in dict.fromkeys(models)],
        }
        if examples:
            distance = np.abs(arrs - arrs.mean()) + np.not_equal(models, models[0])
            cell["example"] = group[int(distance.argmin())]["text"]
        found.append(cell)
    return found


def with_interval(values: Floats) -> Record:
    """The mean, and the half-width of its 95% interval by Student's t."""
    margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values) if len(values) > 1 else None
    return {
        "mean": rounded(values.mean()),
        "margin": margin and rounded(margin),
        "count": len(values),
    }


def rounded(value: Any) -> float:
    return round(float(value), 4)
