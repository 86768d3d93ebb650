"""Lesson 5: Cook's distance on a scatter plot, and then on a tree."""

import numpy as np
import streamlit as st

from fidam_core.api import ls_tree
from fidam_core.examples import SENTENCES
from fidam_core.figures.charts import scatter_with_fits, series_figure
from fidam_core.figures.style import number
from fidam_core.lessons import cooks_distance, refits
from pages.parts import chart, settings, state, text, trees, work

SENTENCE = SENTENCES["Negation"][0]
X = np.linspace(2, 8, 9)
Y = 2 + 0.6 * X + np.random.default_rng(0).normal(0, 0.5, len(X))


def show() -> tuple[str, dict[str, str]]:
    left, right = st.columns(2, gap="large")
    with left:
        _scatter()
    with right:
        tree = work.result(ls_tree, SENTENCE, settings.listed("sentiment"))
        if tree:
            places = [k for k, node in enumerate(tree.nodes) if len(node.words) > 1][::-1]
            place = int(
                state.select(
                    "Phrase", "phrase", {str(k): tree.phrase(tree.nodes[k]) for k in places}
                )
            )
            node, (with_it, without) = tree.nodes[place], refits(tree, place)
            words = [tree.words[i] for i in node.words]
            series = {"without the phrase": without.tolist(), "with it": with_it.tolist()}
            rows = [
                {"word": w, "without": a, "with": b}
                for w, a, b in zip(words, *series.values(), strict=True)
            ]
            st.markdown(
                text.plain(
                    f"The values move by {number(node.signed)} in all: its signed score. They "
                    f"move a distance of {node.absolute:.2f}: its absolute score."
                )
            )
            figure = series_figure(words, series, ("", "word value"), "bars", 270)
            chart.show(
                figure, "lesson", chart.Source(tree.caption(), lambda: rows, code=tree.python())
            )
    if tree:
        trees.draw(tree, trees.View("signed", [0]))
    return "sentence", {"text": SENTENCE}


def _scatter() -> None:
    with st.container(horizontal=True, gap="medium"):
        point = state.slider("Across", "x", range(13), 11), state.slider("Up", "y", range(13), 2)
    x, y = np.append(X, point[0]), np.append(Y, point[1])
    whole, rest, distance = cooks_distance(x, y)
    st.markdown(f"Cook's distance of the orange point: **{distance:.2f}**")
    rows = [{"x": a, "y": b} for a, b in zip(x.tolist(), y.tolist(), strict=True)]
    source = chart.Source(f"The last point has a Cook's distance of {distance:.2f}.", lambda: rows)
    chart.show(scatter_with_fits(x, y, whole, rest), "scatter", source)
