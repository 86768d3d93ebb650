"""Relative L2 error of the pair matrix at equal budgets, and how our 95% intervals cover."""

from functools import cache
from itertools import product

import numpy as np

import fidam_core as fidam
from benchmarks.common import SENTENCES, ask_peer, dyck_strings, relative_error, table_game, truth

PEERS = (
    "KernelSHAP-IQ",
    "SVARM-IQ",
    "ProxySHAP, XGBoost",
    "ProxySHAP, LightGBM",
    "ProxySHAP, adjusted",
)
SEEDS = (0, 1)


@cache
def ours(path, index, budget, seed=0):
    table = np.load(path)
    n = len(table).bit_length() - 1
    return fidam.interactions(table_game(table), n, index.lower(), budget, seed)


def peer_errors(paths, index, budget):
    """For each estimator that offers the index: its mean error, and its own seconds."""
    runs = list(product(paths, PEERS, [index], [budget], SEEDS))
    found = {}
    for (path, name, *_), answer in zip(runs, ask_peer(runs), strict=True):
        if answer:
            error = relative_error(answer["matrix"], ours(path, index, "exact").matrix)
            found.setdefault(name, []).append((error, answer["seconds"]))
    return {name: np.mean(rows, 0).tolist() for name, rows in found.items()}


def run():
    for model, texts in (SENTENCES | {"dyck-lstm": dyck_strings(20, 3)}).items():
        tables = [truth(text, model) for text in texts]
        for index, budget in product(("SII", "STII"), (256, 512, 1024)):
            paths = [path for path in tables if 4 * budget <= len(np.load(path))]
            errors, scores = [], []
            for path, seed in product(paths, SEEDS):
                exact, found = ours(path, index, "exact").matrix, ours(path, index, budget, seed)
                upper = np.triu_indices(len(exact), 1)
                errors.append(relative_error(found.matrix, exact))
                scores += list(np.abs(found.matrix - exact)[upper] / found.stderr[upper])
            peers = {name: error for name, (error, _) in peer_errors(paths, index, budget).items()}
            best = min(peers, key=peers.get)
            yield {
                "model": model,
                "index": index,
                "calls": budget,
                "ours": float(np.mean(errors)),
                "KernelSHAP-IQ": peers.get("KernelSHAP-IQ", ""),
                "shapiq's best": f"{peers[best]:.3g} ({best})",
                "ours / best": float(np.mean(errors)) / peers[best],
                "covered": f"{np.mean(np.less(scores, 1.96)):.0%}",
                "width / needed for 90%": float(1.96 / np.quantile(scores, 0.9)),
            }
