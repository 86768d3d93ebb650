"""The sentences that the LS-Tree studies read, and scoring many of them."""

import random
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from fidam_core import progress
from fidam_core.api import ls_tree
from fidam_core.errors import InputError
from fidam_core.models.loading import load_model
from fidam_core.results.tree import TreeScores
from fidam_core.spread import spread
from fidam_core.studies import Plan
from fidam_core.training.data import read_imdb, read_sst

OWN = "Your sentences"
LONGEST = 40  # words in an IMDB sentence


@lru_cache(maxsize=2)
def public_sentences(data: Path, corpus: str) -> list[str]:
    """Results refer to these by number, since their text may not be shipped."""
    if corpus == "SST":
        return read_sst(data, "sentences-test").texts
    split = (
        s for text in read_imdb(data, "test").texts for s in re.split(r"(?<=[.!?]) (?=[A-Z])", text)
    )
    return [sentence for sentence in split if 3 <= len(sentence.split()) <= LONGEST]


def corpora(plan: Plan, *names: str) -> dict[str, Sequence[str]]:
    return (
        {OWN: plan.texts} if plan.texts else {n: public_sentences(plan.folder(), n) for n in names}
    )


def shuffled(texts: Sequence[str], seed: int) -> list[int]:
    return random.Random(seed).sample(range(len(texts)), len(texts))


def score_all(
    texts: Sequence[str], model: Any, scheduler: str | None, **options: str
) -> list[TreeScores | None]:
    """None for a text that is past a limit."""
    name = load_model(model).name  # a fault in the model is raised, not skipped for each text
    found = []
    with progress.task(f"Scoring trees with {name}", len(texts)) as task:
        for result in spread(partial(_score, model, options), texts, scheduler):
            task.done += 1
            found.append(result)
    if not any(found):
        ls_tree(texts[0], model)  # raises the cause
    return found


def _score(model: Any, options: dict[str, str], text: str) -> TreeScores | None:
    try:
        return ls_tree(text, model, **options)
    except InputError:
        return None


def revisions(models: Iterable[str]) -> dict[str, str]:
    return {model: load_model(model).revision for model in models}
