"""Catching overfitting without labels: Cook scores vary more on unseen sentences."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import stats

from fidam_core import progress
from fidam_core.arrays import Floats
from fidam_core.errors import InputError
from fidam_core.options import PREDICTED
from fidam_core.studies import Plan, Record
from fidam_core.studies.grid import rounded
from fidam_core.studies.sentences import revisions, score_all, shuffled
from fidam_core.training.data import read_sst
from fidam_core.training.words import WordTrainer, margins

SENTENCES, EPOCHS, LEVEL = 500, 8, 0.05
NETS = {"cnn": "CNN", "lstm": "LSTM", "transformer": "Transformer"}


def overfitting(plan: Plan) -> Record:
    size = plan.size or SENTENCES
    if plan.model or plan.texts or plan.held_out:
        if not (plan.model and len(plan.texts) > 1 and len(plan.held_out) > 1):
            raise InputError(
                "The test needs a model, a file of its training sentences and a file of held-out "
                "ones, each with at least two."
            )
        seen, unseen = (_sample(texts, size, plan.seed) for texts in (plan.texts, plan.held_out))
        return {"test": _test(plan.model, seen, unseen, plan), "models": revisions([plan.model])}
    train, test = (read_sst(plan.folder(), f"sentences-{split}") for split in ("train", "test"))
    seen, unseen = (_sample(part.texts, size, plan.seed) for part in (train, test))
    curves: Record = {}
    with progress.task("Training and testing", len(NETS) * EPOCHS) as task:
        for net, title in NETS.items():
            trainer, points = WordTrainer(net, train, plan.seed, rate=1e-3), []
            for epoch in trainer.epochs(EPOCHS):
                model = trainer.model()
                losses = {
                    name: rounded(np.logaddexp(0, -margins(model, part)).mean())
                    for name, part in (("train_loss", train), ("held_out_loss", test))
                }
                points.append({"epoch": epoch, **losses, **_test(model, seen, unseen, plan)})
                task.done += 1
            curves[title] = {
                "points": points,
                "fires": next((point["epoch"] for point in points if point["p"] < LEVEL), None),
                "best": min(points, key=lambda point: point["held_out_loss"])["epoch"],
            }
    return {"curves": curves, "sentences": len(seen), "seed": plan.seed}


def p_value(seen: Floats, unseen: Floats, seed: int) -> float:
    """One-sided: how often a shuffle makes the second mean exceed the first by as much."""
    test = stats.permutation_test(
        (unseen, seen),
        lambda a, b, axis: a.mean(axis) - b.mean(axis),
        alternative="greater",
        n_resamples=1999,
        batch=200,
        rng=seed,
    )
    return float(test.pvalue)


def _test(model: Any, seen: list[str], unseen: list[str], plan: Plan) -> Record:
    """On the paper's output, the predicted class's log-probability; and on log-odds too."""

    def variances(texts: list[str], scale: str) -> Floats:
        trees = score_all(texts, model, plan.scheduler, target=PREDICTED, scale=scale)
        return np.array([np.var([node.absolute for node in tree.nodes]) for tree in trees if tree])

    first, second = variances(seen, "log-probability"), variances(unseen, "log-probability")
    return {
        "train_variance": float(first.mean()),
        "held_out_variance": float(second.mean()),
        "p": p_value(first, second, plan.seed),
        "p_log_odds": p_value(
            variances(seen, "log-odds"), variances(unseen, "log-odds"), plan.seed
        ),
    }


def _sample(texts: Sequence[str], size: int, seed: int) -> list[str]:
    return [texts[i] for i in shuffled(texts, seed)[:size]]
