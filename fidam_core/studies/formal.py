"""Tables 1, 2 and 4 of Jumelet and Zuidema (2023): each method and baseline, on strings."""

import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from fidam_core.baselines import BASELINES
from fidam_core.languages.builtin import LANGUAGES
from fidam_core.methods import METHODS, why_not
from fidam_core.models import FORMAL
from fidam_core.models.loading import load_model
from fidam_core.paths import MODELS
from fidam_core.studies import Plan, Record
from fidam_core.studies.grid import Trial, cells, grouped, run_trials
from fidam_core.studies.published import NO_BASELINE
from fidam_core.training.recipes import RECIPES
from fidam_core.training.strings import split_corpus

STRINGS = 201  # for each cell, shared among the training seeds
SEEDS = (0, 1, 2)
NETS = {"lstm": "LSTM", "transformer": "Transformer"}
DRAWS = {"lstm": 8, "transformer": 4}
COLUMNS = [name for name, row in BASELINES.items() if name != "delete" and not row.why_not(FORMAL)]


def allowance(net: str, method: str, baseline: str) -> tuple[int, float]:
    """The longest string for a cell, and its share of the strings. Only the dearest are cut."""
    sampled = baseline != NO_BASELINE and BASELINES[baseline].sampled
    if METHODS[method].estimates:  # exact, so the cost doubles with each symbol
        return {"lstm": (20, 10), "transformer": (12, 8)}[net][sampled], 1
    if method == "integrated-hessians":
        cuts = {"lstm": ((20, 1), (14, 1 / 4)), "transformer": ((12, 1 / 2), (10, 1 / 8))}
        return cuts[net][sampled]
    if net == "transformer" and (method == "hessian" or (sampled and method == "archipelago")):
        return 20, 1 / 2
    return 20, 1


def replica(name: str, seed: int) -> str:
    """The model trained with this seed. Seed 0 is the built-in one."""
    return str(MODELS / "replicas" / f"{name}-{seed}") if seed else name


def formal_table(language: str, plan: Plan) -> Record:
    panels: Record = {}
    models: dict[str, str] = {}
    for net, title in NETS.items():
        name = f"{language}-{net}"
        seeds = SEEDS[: plan.size or STRINGS]
        trials = [trial for seed in seeds for trial in _trials(language, net, seed, plan)]
        panels[title] = cells(run_trials(trials, plan.scheduler), None, examples=True)
        models |= {Path(m).name: load_model(m).revision for m in map(partial(replica, name), seeds)}
    return {"panels": panels, "models": models, "draws": DRAWS, "seed": plan.seed}


def _trials(language: str, net: str, seed: int, plan: Plan) -> Iterator[Trial]:
    name, written = f"{language}-{net}", LANGUAGES[language].write
    test = split_corpus(LANGUAGES[language], RECIPES[name].corpus)[1]
    strings = [written(row) for batch in test for row in batch.strings[batch.well_formed]]
    random.Random(plan.seed).shuffle(strings)
    wanted = []
    for method, row in METHODS.items():
        for baseline in COLUMNS if row.removes else [NO_BASELINE]:
            if not row.removes or not why_not(method, baseline, FORMAL):
                longest, share = allowance(net, method, baseline)
                short = [string for string in strings if len(string) <= longest]
                count = min(len(short), max(1, round(share * (plan.size or STRINGS) / len(SEEDS))))
                own = (short * len(SEEDS))[seed * count :][:count]  # other strings for each seed
                wanted += [{"text": text, "baseline": baseline, "method": method} for text in own]
    for number, ((text, baseline), group) in enumerate(grouped(wanted, "text", "baseline").items()):
        methods = tuple(item["method"] for item in group)
        yield Trial(
            replica(name, seed), text, baseline, methods, DRAWS[net], "exact", plan.seed + number
        )


identity, dyck, palindrome = (
    partial(formal_table, name) for name in ("identity", "dyck", "palindrome")
)
