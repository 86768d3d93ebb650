"""Opening a result that was saved as JSON. No model is needed, and nothing in it is trusted."""

import json
from functools import cache
from itertools import pairwise
from typing import Any

import networkx as nx
import numpy as np
from pydantic import TypeAdapter

from fidam_core import limits
from fidam_core.arrays import Floats
from fidam_core.baselines import BASELINES
from fidam_core.errors import InputError
from fidam_core.example import ROOT, Example, Phrase, head_links, nested
from fidam_core.methods import METHODS
from fidam_core.methods.ls_tree import Node, parents, tree_nodes
from fidam_core.methods.scores import Scores
from fidam_core.options import TREES, Options
from fidam_core.results.base import FORMAT, Verdict
from fidam_core.results.explanation import Explanation
from fidam_core.results.tree import TreeScores

_adapter = cache(TypeAdapter)


def from_json(source: str | bytes) -> Explanation | TreeScores:
    """The result that `to_json` wrote, or that one line of a corpus run holds."""
    try:
        stored = json.loads(source.lstrip("\ufeff") if isinstance(source, str) else source)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not JSON ({error}). Open a file saved by Export.") from error
    return from_dict(stored)


def explanation_from(record: dict[str, Any]) -> Explanation:
    """One line of a corpus run."""
    result = from_dict(record)
    assert isinstance(result, Explanation)
    return result


def from_dict(stored: Any) -> Explanation | TreeScores:
    if not isinstance(stored, dict) or stored.get("kind") not in ("explanation", "tree"):
        raise InputError("This is not a saved result. Open a JSON file saved by Export.")
    if stored.get("format") != FORMAT:
        raise InputError(
            f"This result is not in format {FORMAT}. Upgrade FIDAM Explorer to open it."
        )
    try:
        example, options = _example(stored["example"]), _typed(Options, stored["options"])
        _require(options.method in METHODS and options.baseline in (None, *BASELINES), "options")
        common = (
            example,
            _typed(Verdict, stored["verdict"]),
            _typed(str, stored["model"]),
            _typed(str, stored["revision"]),
            options,
        )
        if stored["kind"] == "tree":
            return _tree(stored, common)
        return Explanation(*common, _scores(stored, len(example)))
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"This saved result is damaged ({cause}). Export it again.") from error


def _example(stored: Any) -> Example:
    example: Example = _typed(Example, stored)
    words = range(n := len(example))
    _require(0 < n <= limits.TREE_WORDS, "words")
    edges = [0, *(edge for span in example.spans for edge in span), len(example.text)]
    _require(edges == sorted(edges), "spans")
    _require({len(example.tags), len(example.heads), len(example.relations)} == {n}, "heads")
    _require(all(head == ROOT or head in words for head in example.heads), "heads")
    _require(nx.is_directed_acyclic_graph(nx.DiGraph(head_links(example.heads))), "heads")
    _require(all(i in words and j in words and i != j for i, j in example.links), "links")
    _require(example.starts[:1] == (0,), "sentences")
    _require(all(a < b for a, b in pairwise((*example.starts, n))), "sentences")
    _require(all(word in words for phrase in example.phrases for word in phrase.words), "phrases")
    _require(nested(example.phrases) == example.phrases, "phrases")
    return example


def _scores(stored: dict[str, Any], n: int) -> Scores:
    _require(n <= limits.PAIR_WORDS, "words")
    islands = _typed(tuple[tuple[int, ...], ...], stored["islands"])
    _require(all(island and set(island) <= set(range(n)) for island in islands), "islands")
    return Scores(
        _array(stored["matrix"], n, n),
        _array(stored["main_effects"], n),
        np.abs(_array(stored["stderr"], n, n)),
        _typed(bool, stored["exact"]),
        _typed(int, stored["evaluations"]),
        islands,
        None if stored["strengths"] is None else _array(stored["strengths"], n, n),
        None if stored["gap"] is None else float(_array(stored["gap"])),
    )


def _tree(stored: dict[str, Any], common: tuple[Example, Verdict, str, str, Options]) -> TreeScores:
    example, nodes = common[0], _typed(list[Node], stored["nodes"])
    _require(stored["tree"] in TREES, "tree")
    expected = [phrase for _, group in tree_nodes(example, stored["tree"]) for phrase in group]
    _require([Phrase(node.words, node.label) for node in nodes] == expected, "nodes")
    _require([node.parent for node in nodes] == parents(nodes), "nodes")
    _array([[node.response, node.signed, node.absolute] for node in nodes], len(nodes), 3)
    values = _array(stored["values"], len(example))
    return TreeScores(*common, stored["tree"], values, nodes, _typed(int, stored["evaluations"]))


def _typed(kind: Any, value: Any) -> Any:
    return _adapter(kind).validate_python(value)


def _array(value: Any, *shape: int) -> Floats:
    array = np.array(value, dtype=float)
    _require(array.shape == shape and bool((np.abs(array) < 1e100).all()), "numbers")
    return array


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise ValueError(f"its {what} do not fit")
