"""The published figures, to set ours beside."""

NO_BASELINE = "none"
_FORMAL = (
    "zero",
    "mapped",
    "expected-positive",
    "expected-negative",
    "unigram",
    "positional",
    "joint",
    "observational",
)
Table = dict[tuple[str, str], float]


def _table(columns: tuple[str, ...], rows: dict[str, tuple[float, ...]], *hessians: float) -> Table:
    """The paper's Hessian rows do not follow its formulas, so they have rows of their own."""
    cells = {(row, columns[k]): arr for row, values in rows.items() for k, arr in enumerate(values)}
    variants = ("hessian-published", "hessian-input-published")
    return cells | {(variants[k], NO_BASELINE): arr for k, arr in enumerate(hessians)}


#: Jumelet and Zuidema (2023). The formal tables are for an LSTM.
TABLES: dict[str, Table] = {
    "table-1": _table(
        ("zero", "expected-positive", "expected-negative"),
        {
            "group-ablation": (0.49, 1.00, 0.53),
            "archipelago": (0.30, 0.24, 1.00),
            "sii": (0.70, 1.00, 1.00),
            "stii": (0.83, 1.00, 1.00),
            "integrated-hessians": (0.81, 1.00, 0.31),
        },
        0.93,
        0.66,
    ),
    "table-2": _table(
        _FORMAL,
        {
            "group-ablation": (0.684, 1.000, 0.916, 0.884, 0.822, 0.821, 0.938, 0.956),
            "archipelago": (0.466, 0.528, 0.250, 0.554),
            "sii": (0.555, 1.000, 0.921, 0.895, 0.876, 0.885, 0.923, 0.989),
            "stii": (0.583, 0.999, 0.876, 0.820, 0.881, 0.906, 0.952, 0.991),
            "integrated-hessians": (0.591, 0.837, 0.723, 0.665),
        },
        0.413,
        0.542,
    ),
    "table-3": _table(
        ("zero", "pad", "unigram", "joint"),
        {
            "group-ablation": (0.702, 0.757, 0.518, 0.491),
            "sii": (0.746, 0.668, 0.714, 0.696),
            "stii": (0.741, 0.708, 0.704, 0.658),
            "integrated-hessians": (0.577, 0.516),
        },
    ),
    "table-4": _table(
        _FORMAL,
        {
            "group-ablation": (0.450, 0.980, 1.000, 0.943, 0.777, 0.836, 1.000, 0.939),
            "archipelago": (0.356, 0.452, 0.439, 0.717),
            "sii": (0.472, 0.933, 1.000, 0.892, 0.804, 0.817, 1.000, 1.000),
            "stii": (0.472, 0.921, 0.999, 0.917, 0.760, 0.792, 1.000, 0.999),
            "integrated-hessians": (0.505, 0.637, 0.693, 0.535),
        },
        0.523,
        0.523,
    ),
}
#: Spearman's correlation of ARR with each, for Group Ablation with `pad` on CoLA.
COLA_CORRELATIONS = {"words": -0.38, "output": 0.14}

EXPRESSIONS = (
    "not",
    "but",
    "yet",
    "though",
    "although",
    "even though",
    "whereas",
    "except",
    "despite",
    "in spite of",
)
#: Chen and Jordan (2020): the average score, then parent/own for each expression.
_ADVERSATIVE = """
SST sst-bow .153 0/6.318 0/.079 0/2.005 0/.865 0/2.222 0/0 - 0/4.280 0/3.519 0/0
SST sst-cnn .634 1.673/4.592 1.694/1.444 .568/.959 .213/.735 .915/.462 .626/.407 - .948/1.175
    1.452/4.270 2.119/1.943
SST sst-lstm .79 1.746/2.580 1.502/.453 1.449/2.368 1.153/1.094 .338/.197 1.794/.998 - 2.353/3.835
    1.256/1.818 .590/.624
SST sentiment 1.238 1.714/4.383 2.148/1.760 1.669/3.120 1.525/3.268 1.741/3.256 1.885/2.092 -
    1.156/3.331 1.160/2.998 .864/2.352
IMDB sst-bow .038 0/2.683 0/.263 0/2.210 0/1.473 0/1.710 0/0 0/3.604 0/1.342 0/.132 -
IMDB sst-cnn .424 1.050/.819 3.442/.021 1.689/.295 .922/.085 1.036/.071 1.175/.467 .469/1.064
    1.590/4.067 .363/.434 -
IMDB sst-lstm .126 .960/3.087 2.222/.524 1.500/.238 .611/.087 .492/1.270 .944/.683 1.222/3.865
    1.294/4.008 .286/.508 -
IMDB sentiment 1.159 1.616/2.057 3.390/1.800 1.644/1.152 1.371/2.061 1.735/2.123 1.457/1.557
    .285/.430 1.421/2.060 1.518/2.241 -
"""


def adversative_table(corpus: str) -> dict[str, dict[str, object]]:
    """In the shape of one corpus in our own result."""
    found: dict[str, dict[str, object]] = {}
    for line in _ADVERSATIVE.replace("\n    ", " ").strip().splitlines():
        name, model, average, *pairs = line.split()
        cells = {
            expression: dict(zip(("parent", "own"), map(float, pair.split("/")), strict=True))
            for expression, pair in zip(EXPRESSIONS, pairs, strict=True)
            if pair != "-"
        }
        if name == corpus:
            found[model] = {"average": float(average), "cells": cells}
    return found
