"""Runs shapiq's estimators on stored tables of values, in the peer's own environment."""

import json
import sys
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from shapiq import approximator

ESTIMATORS = {
    "KernelSHAP-IQ": partial(approximator.KernelSHAPIQ, pairing_trick=True),
    "SVARM-IQ": partial(approximator.SVARMIQ, pairing_trick=True),
    "ProxySHAP, XGBoost": approximator.ProxySHAP,
    "ProxySHAP, LightGBM": partial(approximator.ProxySHAP, proxy_model="lightgbm"),
    "ProxySHAP, adjusted": partial(approximator.ProxySHAP, proxy_model="lightgbm", adjustment=True),
}


def estimate(path, name, index, budget, seed):
    table = np.load(path)
    n, start = len(table).bit_length() - 1, time.perf_counter()
    try:
        estimator = ESTIMATORS[name](n=n, max_order=2, index=index, random_state=seed)
        values = estimator.approximate(budget, lambda kept: table[kept @ 2 ** np.arange(n)])
    except ValueError:  # it does not offer this index
        return None
    matrix = [[values[min(i, j), max(i, j)] * (i != j) for j in range(n)] for i in range(n)]
    return {"matrix": matrix, "seconds": time.perf_counter() - start}


warnings.simplefilter("ignore")
exchange = Path(sys.argv[1])
exchange.write_text(
    json.dumps([estimate(*request) for request in json.loads(exchange.read_text())])
)
