"""The small calculations behind the Learn page."""

from dataclasses import dataclass
from math import comb

import numpy as np

from fidam_core.api import predict
from fidam_core.arrays import Floats
from fidam_core.example import Phrase
from fidam_core.languages.builtin import DYCK
from fidam_core.methods.ls_tree import membership
from fidam_core.results.calls import Call
from fidam_core.results.tree import TreeScores


@dataclass(frozen=True)
class Term:
    context: tuple[int, ...]
    weight: float
    difference: float


def shapley_terms(calls: list[Call], words: tuple[int, ...]) -> list[Term]:
    """What one word, or two together, add in each context. The weighted sum is their index."""
    value = {frozenset(np.flatnonzero(call.kept).tolist()): call.output for call in calls}
    others = len(calls[0].kept) - len(words)
    own = [kept for kept in value if kept <= set(words)]
    return [
        Term(
            tuple(sorted(context)),
            1 / ((others + 1) * comb(others, len(context))),
            sum((-1) ** (len(words) - len(part)) * value[context | part] for part in own),
        )
        for context in sorted(value, key=lambda kept: (len(kept), sorted(kept)))
        if context.isdisjoint(words)
    ]


def cooks_distance(x: Floats, y: Floats) -> tuple[Floats, Floats, float]:
    """The fitted line with and without the last point, and that point's Cook's distance."""
    design = np.column_stack([np.ones_like(x), x])
    whole, rest = (design @ np.linalg.lstsq(design[:stop], y[:stop])[0] for stop in (None, -1))
    variance = ((y - whole) ** 2).sum() / (len(x) - 2)
    return whole, rest, float(((whole - rest) ** 2).sum() / (2 * variance))


def refits(tree: TreeScores, place: int) -> tuple[Floats, Floats]:
    """A phrase's word values, fitted on the nodes inside it: with the phrase, and without."""
    words = tree.nodes[place].words
    inside = [node for node in tree.nodes if set(node.words) <= set(words)]
    design = membership([Phrase(node.words, "") for node in inside], words).astype(float)
    responses = np.array([node.response for node in inside])
    return np.linalg.lstsq(design, responses)[0], np.linalg.lstsq(design[1:], responses[1:])[0]


def dyck_accuracies(model: str, count: int = 300) -> dict[str, float]:
    """On new strings of 12 brackets: well-formed, with one flipped, and with two swapped."""
    rng = np.random.default_rng(0)
    good = DYCK.generate(12, count, rng)
    sets = {
        "well-formed": (good, 1),
        "one bracket flipped": (DYCK.corrupt(good, rng, flips=1, swaps=0)[0], -1),
        "two brackets swapped": (DYCK.corrupt(good, rng, swaps=1)[0], -1),
    }
    return {
        name: float((sign * predict(map(DYCK.write, strings), model) > 0).mean())
        for name, (strings, sign) in sets.items()
    }
