"""Seconds until SII on a 12-word sentence is within 20% of the exact matrix."""

import numpy as np
import torch
import transformers

import fidam_core as fidam
from benchmarks.common import SENTENCES, game_of, relative_error, table_game, timed, truth
from benchmarks.estimates import SEEDS, ours, peer_errors
from fidam_core.downloads import fetch
from fidam_core.models import MODELS
from fidam_core.models.hub import native_bfloat16, quiet

BUDGETS = (64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048, 3072)


def run():
    quiet()
    plain = transformers.AutoModelForSequenceClassification.from_pretrained(
        fetch(MODELS["sentiment"].hub)
    )
    fidam.explain("This sentence is here only to warm the model up.", budget=24)
    for text in SENTENCES["sentiment"]:
        game, path = game_of(text, "sentiment"), truth(text, "sentiment")
        if game.n != 12:
            continue
        exact = ours(path, "SII", "exact").matrix
        needed = next(
            b
            for b in BUDGETS
            if np.mean([relative_error(ours(path, "SII", b, s).matrix, exact) for s in SEEDS])
            <= 0.2
        )
        for budget in BUDGETS:
            if good := {k: v for k, v in peer_errors([path], "SII", budget).items() if v[0] <= 0.2}:
                break
        name = min(good, key=lambda key: good[key][1])
        ids = torch.from_numpy(
            game.removal.inputs(np.random.default_rng(0).random((budget, 12)) < 0.5)
        )
        with torch.no_grad():
            theirs = timed(list, map(plain, ids.split(64)))[0] + good[name][1]
        seconds = timed(fidam.explain, text, budget=needed)[0]
        table = game.rough().table()[:, 0]
        rounded = fidam.interactions(table_game(table), 12, budget="exact").matrix
        yield {
            "ours": f"{seconds:.1f} s, {needed} calls",
            "shapiq's best": f"{theirs:.1f} s, {budget} calls ({name})",
            "ratio": theirs / seconds,
            "native bfloat16": native_bfloat16(game.model.device),
            "its error, over all coalitions": f"{relative_error(rounded, exact):.1%}",
        }
