"""The adversative table: how strongly “but” and its kin interact with their phrase."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from fidam_core.results.tree import TreeScores
from fidam_core.studies import Plan, Record
from fidam_core.studies.grid import rounded
from fidam_core.studies.published import EXPRESSIONS
from fidam_core.studies.sentences import corpora, revisions, score_all, shuffled
from fidam_core.text import tidy

SENTENCES = 30  # at most, for each expression; four times as many set the average


def adversative(plan: Plan) -> Record:
    extra = (tidy(expression).lower() for expression in plan.expressions)
    expressions = list(dict.fromkeys([*EXPRESSIONS, *filter(None, extra)]))
    size, tables = plan.size or SENTENCES, {}
    for corpus, texts in corpora(plan, "SST", "IMDB").items():
        order = shuffled(texts, plan.seed)
        chosen = {
            e: list(islice((i for i in order if _holds(texts[i], e)), size)) for e in expressions
        }
        tables[corpus] = {
            model: _row(texts, order[: 4 * size], chosen, model, plan.scheduler)
            for model in plan.sentiment_models()
        }
    models = revisions(plan.sentiment_models())
    return {"corpora": tables, "expressions": expressions, "models": models, "seed": plan.seed}


def _holds(text: str, expression: str) -> bool:
    """As a whole word; a clitic such as n't has letters before it."""
    before = "" if "'" in expression[:2] else r"(?<!\w)"
    return bool(re.search(rf"{before}{re.escape(expression)}(?!\w)", text, re.IGNORECASE))


def _row(
    texts: Sequence[str],
    sample: list[int],
    chosen: dict[str, list[int]],
    model: str,
    scheduler: str | None,
) -> Record:
    rows = sorted({*sample, *(i for group in chosen.values() for i in group)})
    trees = dict(zip(rows, score_all([texts[i] for i in rows], model, scheduler), strict=True))
    scores = [node.absolute for i in sample if (tree := trees[i]) for node in tree.nodes]
    average = float(np.mean(scores or [0])) or 1.0
    cells = {}
    for expression, group in chosen.items():
        uses = [
            [i, rounded(parent / average), None if own is None else rounded(own / average)]
            for i in group
            if (tree := trees[i])
            for parent, own in around(tree, expression)
        ]
        if uses:
            owns = [own for *_, own in uses if own is not None]
            cells[expression] = {
                "parent": rounded(np.mean([parent for _, parent, _ in uses])),
                "own": rounded(np.mean(owns)) if owns else None,
                "uses": uses,  # each: the sentence's number, its parent's score and its own
            }
    return {"average": rounded(average), "cells": cells}


def around(tree: TreeScores, expression: str) -> Iterator[tuple[float, float | None]]:
    """For each use: the absolute score of the narrowest node around it, and of its own if any."""
    wanted, example = expression.replace(" ", ""), tree.example
    words = [word.lower() for word in tree.words]
    for start in range(len(example)):
        stops = range(start + 1, min(len(words), start + len(wanted)) + 1)
        stop = next((k for k in stops if "".join(words[start:k]) == wanted), None)
        span = set(range(start, stop or start))
        holding = sorted(
            (n for n in tree.nodes if span and span <= set(n.words)), key=lambda n: len(n.words)
        )
        own = holding.pop(0).absolute if holding and len(holding[0].words) == len(span) else None
        if holding:
            yield holding[0].absolute, own
