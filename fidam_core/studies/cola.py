"""Table 3 of Jumelet and Zuidema (2023): do RoBERTa's interactions follow dependency parses?"""

import random
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from scipy.stats import spearmanr

from fidam_core import pipeline, progress
from fidam_core.errors import InputError
from fidam_core.methods import why_not
from fidam_core.models.alignment import SPECIAL, align
from fidam_core.options import Options
from fidam_core.parsing import read_sentence
from fidam_core.studies import Plan, Record
from fidam_core.studies.grid import Trial, cells, grouped, rounded, run_trials, with_interval
from fidam_core.studies.published import NO_BASELINE
from fidam_core.text import tidy
from fidam_core.training.data import read_cola

MODEL, LONGEST = "acceptability", 14
SENTENCES, BUDGET, DRAWS = 40, 256, 2
STATIC, SAMPLED = ("zero", "pad", "mask"), ("unigram", "joint", "observational")
#: Each cell's sentences, as a multiple of the study's size. RoBERTa is dear on a processor.
SHARES = {
    ("group-ablation", "pad"): 9.0,  # every sentence that passes the filter, at the shipped size
    **{("group-ablation", baseline): 2.0 for baseline in ("zero", "mask")},
    **{(method, baseline): 1.5 for method in ("sii", "stii") for baseline in STATIC},
    **{("group-ablation", baseline): 0.8 for baseline in SAMPLED},
    **{(method, baseline): 0.4 for method in ("sii", "stii") for baseline in SAMPLED},
    **{("integrated-hessians", baseline): 0.2 for baseline in ("zero", "pad")},
    **{(method, NO_BASELINE): 1.0 for method in ("hessian", "hessian-input")},
}
#: The settings that compete on training sentences, each under both of these rankings.
CONTESTANTS = {cell: 0.5 for cell, share in SHARES.items() if share >= 1}
RANKINGS = ("highest", "magnitude")


def cola(plan: Plan) -> Record:
    model, size = plan.model or MODEL, plan.size or SENTENCES
    dev = list(
        _filtered(plan.texts or read_cola(plan.folder(), "in_domain_dev")[0], model, plan.seed)
    )
    if not dev:
        raise InputError(f"No sentence has 2 to {LONGEST} words, none of them split. Give others.")
    records = run_trials(list(_trials(dev, SHARES, model, size, plan.seed)), plan.scheduler)
    found = {
        "panels": {by: cells(records, by, examples=bool(plan.texts)) for by in RANKINGS},
        "models": {model: pipeline.aimed_model(model, Options()).revision},
        "sentences": len(dev),
        "budget": BUDGET,
        "draws": DRAWS,
        "seed": plan.seed,
        **_correlates(next(iter(grouped(records, "row", "column").values()))),
    }
    if not plan.texts:
        train = _filtered(read_cola(plan.folder(), "in_domain_train")[0], model, plan.seed)
        trials = list(_trials(list(islice(train, size)), CONTESTANTS, model, size, plan.seed))
        contest = run_trials(trials, plan.scheduler)
        found["syntax"] = [_winner(contest, records, long) for long in (False, True)]
    return found


def _filtered(texts: Iterable[str], name: str, seed: int) -> Iterator[str]:
    """In a seeded order, those that pass the paper's filter: short, and one sub-word a word."""
    model, pool = pipeline.aimed_model(name, Options()), [tidy(text) for text in texts]
    for text in random.Random(seed).sample(pool, len(pool)):
        progress.advance()
        if 0 < len(text.split()) <= LONGEST:
            example = read_sentence(text, None, None, False)
            aligned = align(model, example)
            if (aligned.owners != SPECIAL).sum() == aligned.n == len(
                example
            ) <= LONGEST and example.links:
                yield text


def _trials(
    texts: list[str], shares: dict[tuple[str, str], float], model: str, size: int, seed: int
) -> Iterator[Trial]:
    offers = pipeline.aimed_model(model, Options()).offers
    wanted = [
        {"text": text, "baseline": baseline, "method": method}
        for (method, baseline), share in shares.items()
        if baseline == NO_BASELINE or not why_not(method, baseline, offers)
        for text in texts[: round(share * size)]
    ]
    for number, ((text, baseline), group) in enumerate(grouped(wanted, "text", "baseline").items()):
        methods = tuple(item["method"] for item in group)
        yield Trial(model, text, baseline, methods, DRAWS, BUDGET, seed + number)


def _correlates(records: list[Record]) -> Record:
    """ARR against length and prediction, in the cell with the most sentences."""
    points = {key: [rounded(record[key]) for record in records] for key in ("words", "output")}
    arrs = [rounded(record["arr"]["highest"].mean()) for record in records]
    tests = {
        k: spearmanr(v, arrs) for k, v in points.items() if min(len(set(v)), len(set(arrs))) > 2
    }
    return {
        "points": {**points, "arr": arrs, "cell": [records[0]["row"], records[0]["column"]]},
        "correlations": {
            k: {"rho": rounded(t.statistic), "p": float(t.pvalue)} for k, t in tests.items()
        },
    }


def _winner(train: list[Record], dev: list[Record], long: bool) -> Record:
    """The setting that does best on training sentences, and then how it does on dev."""

    def means(records: list[Record], key: str, by: str | None = None) -> np.ndarray:
        ranks = [
            (r[key][by] if by else r[key])[r["long"] if long else slice(None)] for r in records
        ]
        return np.array([found.mean() for found in ranks if len(found)] or [0.0])

    settings = grouped(train, "row", "column")
    cell, by = max(
        ((cell, by) for cell in settings for by in RANKINGS),
        key=lambda setting: means(settings[setting[0]], "arr", setting[1]).mean(),
    )
    held = grouped(dev, "row", "column")[cell]
    arrs = means(held, "arr", by)
    controls = {key: means(held, key) for key in ("nearness", "content_nearness")}
    return {
        "links": "long" if long else "all",
        "setting": [*cell, by],
        "train": with_interval(means(settings[cell], "arr", by)),
        "dev": with_interval(arrs),
        "chance": rounded(means(held, "chance", by).mean()),
        "controls": {key: rounded(values.mean()) for key, values in controls.items()},
        "leads": {key: with_interval(arrs - values) for key, values in controls.items()},
    }
