"""The constituency and dependency trees of an input, with their own controls."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from fidam_core.api import ls_tree
from fidam_core.figures.export import COLUMN
from fidam_core.figures.style import Scale, number, shorten
from fidam_core.figures.trees import SCORES, scales_of, tree_figure
from fidam_core.jobs import Job
from fidam_core.options import TREES, Options
from fidam_core.results.explanation import Explanation
from fidam_core.results.tree import TreeScores
from fidam_core.studies import SENTIMENT_MODELS
from pages.parts import access, chart, settings, state, text, work

SHARED = ("target", "foil", "scale", "parser", "parse", "original", "samples", "seed")
MOST_SENTENCES = 3  # a longer text shows the tree of one chosen sentence


def start(sentence: str, chosen: settings.Chosen, options: Options) -> Job[list[TreeScores]]:
    given = _given(chosen, options)
    both = [partial(ls_tree, sentence, chosen.model, tree, **given) for tree in TREES]
    return work.start(
        ("trees", sentence, chosen.model, *given.items()), lambda: [[make() for make in both]]
    )


def _given(chosen: settings.Chosen, options: Options) -> dict[str, Any]:
    removal = settings.usable_baseline(state.get("removal"), chosen.offers) or "delete"
    return {"baseline": removal, **{name: getattr(options, name) for name in SHARED}}


def show(
    sentence: str,
    chosen: settings.Chosen,
    options: Options,
    pairs: Explanation | None,
    said: str | None,
) -> list[TreeScores]:
    """`said` is an error that the page already shows."""
    seen = work.look(start(sentence, chosen, options))
    if said and seen.job.error == said:
        return []
    st.subheader(
        "Phrases",
        anchor=False,
        help="LS-Tree fits one value a word to the model's response on every node. A node's Cook "
        "score is how far it moves that fit.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        score = score_control()
        settings.baseline("Words outside a phrase", "removal", chosen.offers, "delete", width=210)
        four = chosen.model in SENTIMENT_MODELS and state.switch(
            "All four sentiment models", "four"
        )
    text.caption(
        "The method and baseline in the sidebar affect only the pair scores. Beside each word is "
        "its word value."
    )
    if not seen.result:
        seen.follow()
        return []
    sentences = which_sentences(seen.result[0])
    if four:
        _under_four_models(sentence, _given(chosen, options), score, sentences)
    else:
        for result in seen.result:
            draw(result, View(score, sentences), pairs)
    return seen.result


def score_control() -> str:
    labels = {name: name.capitalize() for name in SCORES}
    return state.segments("Cook score", "score", labels, help=settings.explained(SCORES))


@dataclass(frozen=True)
class View:
    score: str
    sentences: list[int]  # each tree is named by its first word
    scales: tuple[Scale, Scale] | None = None
    title: str = ""


def draw(result: TreeScores, view: View, pairs: Explanation | None = None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        title = text.tag("b", view.title or result.tree.capitalize())
        about = result.verdict if view.title else f"from {result.source}"
        st.html(f"{title} {text.tag('span', about, 'quiet')}", width="content")
        arcs = (
            pairs
            and result.tree == "dependency"
            and state.switch("Colour arcs by pair score", "arcs")
        )
    for k, words in enumerate(result.trees):
        if any(start in words for start in view.sentences):
            figure = partial(
                tree_figure, result, view.score, k, pairs if arcs else None, view.scales
            )
            source = chart.Source.of(
                result, partial(figure, width=COLUMN), score=view.score, sentence=k
            )
            chart.show(figure(width=chart.tree_width()), f"{view.title or result.tree}-{k}", source)


def which_sentences(result: TreeScores) -> list[int]:
    """All of a short text. A long one is shown coloured by word value, to choose from."""
    trees = result.trees
    if len(trees) <= MOST_SENTENCES:
        return [words.start for words in trees]
    whole = st.container()
    labels = {
        str(k + 1): f"{k + 1}. {shorten(result.example.rejoin(w), 110)}"
        for k, w in enumerate(trees)
    }
    chosen = trees[int(state.select("Sentence", "sentence", labels)) - 1]
    scale, example = Scale.of(result.values), result.example
    marked = [
        text.tag(
            "span",
            word,
            "chosen" * (i in chosen),
            style=f"background:{scale.colour(value)}" + ";color:white" * bool(scale.ink(value)),
            title=f"word value {number(value)}",
        )
        + " " * (example.text[end : end + 1] == " ")
        for i, (word, value, (_, end)) in enumerate(
            zip(result.words, result.values, example.spans, strict=True)
        )
    ]
    whole.html(text.wrap("div", "".join(marked), "coloured result"))
    whole.caption(
        text.plain(
            f"Word values: blue is towards {result.verdict.target}, orange towards "
            f"{result.verdict.opposite}."
        )
    )
    return [chosen.start]


def _under_four_models(
    sentence: str, given: dict[str, Any], score: str, sentences: list[int]
) -> None:
    models = [model for model in SENTIMENT_MODELS if model in access.rights().models]
    if results := work.result(_under, sentence, tuple(models), tuple(given.items())):
        scales = scales_of(score, *results)
        for result in results:
            draw(result, View(score, sentences, scales, SENTIMENT_MODELS[result.model]))


def _under(
    sentence: str, models: tuple[str, ...], given: tuple[tuple[str, Any], ...]
) -> list[TreeScores]:
    return [ls_tree(sentence, model, **dict(given)) for model in models]
