"""The public functions. Bad input is refused here, before torch or a model has to load."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from fidam_core import limits, progress
from fidam_core.arrays import Bools, Floats
from fidam_core.baselines import BASELINES
from fidam_core.errors import InputError
from fidam_core.game import FunctionGame
from fidam_core.methods import METHODS, combinations
from fidam_core.methods.scores import Request, Scores
from fidam_core.models import DEFAULT_MODEL
from fidam_core.options import TREES, Options
from fidam_core.results.calls import Call
from fidam_core.results.explanation import Explanation
from fidam_core.results.tree import TreeScores
from fidam_core.tables import look_up
from fidam_core.text import checked


def explain(
    text: str,
    model: Any = DEFAULT_MODEL,
    method: str = "sii",
    baseline: str | None = None,
    **options: Any,
) -> Explanation:
    """Score every pair of words. `options.Options` lists the other settings."""
    settings = read_options(method=method, baseline=baseline, **options)
    return deque(explanations(text, model, settings, drafts=False), maxlen=1)[0]


def explanations(
    text: str, model: Any, options: Options, drafts: bool = True
) -> Iterator[Explanation]:
    """Ever better explanations. The last is the one that `explain` returns."""
    text = checked(text, limits.PAIR_WORDS)
    from fidam_core import pipeline

    return pipeline.explanations(text, model, options, drafts)


def explain_grid(
    text: str, model: Any, offers: frozenset[str], options: Options
) -> Iterator[dict[tuple[str, str | None], Explanation | str]]:
    """Every method and baseline that applies, cheapest first. A cell that cannot run says why."""
    cells = combinations(offers)
    found: dict[tuple[str, str | None], Explanation | str] = {}
    with progress.task("Filling the grid", len(cells)) as task:
        for method, baseline in cells:
            try:
                with progress.task(method):
                    settings = replace(options, method=method, baseline=baseline)
                    *_, found[method, baseline] = explanations(text, model, settings, drafts=False)
            except InputError as error:
                if not found:  # the simplest cell failed, so the fault is in the input
                    raise
                found[method, baseline] = str(error)
            task.done += 1
            yield dict(found)


def ls_tree(
    text: str,
    model: Any = DEFAULT_MODEL,
    tree: str = "constituency",
    baseline: str | None = None,
    **options: Any,
) -> TreeScores:
    """Word values and Cook scores. By default the model reads each phrase alone."""
    look_up(TREES, tree, "tree")
    settings, text = read_options(baseline=baseline, **options), checked(text, limits.TREE_WORDS)
    from fidam_core import pipeline

    return pipeline.tree_scores(text, model, tree, settings)


def predict(texts: str | Iterable[str], model: Any = DEFAULT_MODEL, **options: Any) -> Floats:
    """The target's log-odds for each text."""
    settings = read_options(**options)
    tidy = [checked(t, limits.TREE_WORDS) for t in ([texts] if isinstance(texts, str) else texts)]
    from fidam_core import pipeline

    return pipeline.outputs(tidy, model, settings)


def calls_behind(
    text: str, model: Any, options: Options, words: Sequence[int], alone: bool
) -> list[Call]:
    """The inputs and outputs behind a cell: with both its words, with each, and with neither."""
    from fidam_core import pipeline

    return pipeline.calls(checked(text, limits.PAIR_WORDS), model, options, words, alone)


def interactions(
    value: Callable[[Bools], Floats],
    n: int,
    method: str = "sii",
    budget: int | str | None = 512,
    seed: int = 0,
    islands: int | None = None,
) -> Scores:
    """Pair scores for any game. `value` maps a boolean (batch, n) array to a (batch,) array."""
    options = read_options(method=method, budget=budget, seed=seed, islands=islands)
    if "curvature" in METHODS[method].needs:
        raise InputError(
            f"{METHODS[method].label} needs a model's gradients. Use `explain` for it."
        )
    if n not in range(1, limits.PAIR_WORDS + 1):
        raise InputError(f"A game needs from 1 to {limits.PAIR_WORDS} players, not {n}.")
    count = -(-n // 4) if options.islands is None else options.islands
    request = Request(options.budget, count, seed=options.seed)
    scores: Scores = deque(METHODS[method].load()(FunctionGame(value, int(n)), request), maxlen=1)[
        0
    ]
    return scores


def read_options(**given: Any) -> Options:
    options = Options.of(**given)
    look_up(METHODS, options.method, "method")
    if options.baseline is not None:
        look_up(BASELINES, options.baseline, "baseline")
    return options
