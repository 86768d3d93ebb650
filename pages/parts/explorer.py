"""One input in full: its pair scores, their agreement with its links, and its trees."""

from typing import Any

import streamlit as st

from fidam_core.figures.arcs import induced_figure
from fidam_core.figures.heatmap import ranks_figure, strengths_figure
from fidam_core.metrics.induced import induce
from fidam_core.options import Options
from fidam_core.results.explanation import Explanation
from fidam_core.results.tree import TreeScores
from pages.parts import chart, inspector, pairs, settings, state, text, trees

#: What stops making sense when the input changes.
OF_INPUT = ("cell", "budget", "parse", "original", "sentence")
WIDE = 28  # words from which the heatmap takes the whole width


def show(sentence: str, chosen: settings.Chosen, options: Options) -> list[TreeScores]:
    pairs.start(sentence, chosen.model, options)
    trees.start(sentence, chosen, options)
    found = pairs.live(sentence, chosen.model, options)
    pairs.status_row(found)
    with st.container():  # a fixed place, so that the trees below stay put as results arrive
        if found.result:
            pair_scores(found.result, chosen.model)
            pairs.share(found.result)
    error = found.progress.job.error if found.progress else None
    return trees.show(sentence, chosen, options, found.result, error)


def pair_scores(result: Explanation, model: Any | None) -> None:
    wide = len(result.words) > WIDE
    left, right = (st.container(), st.container()) if wide else st.columns([8, 5], gap="medium")
    with left:
        pairs.picture(result, clickable=True)
    with right:
        with st.container(border=True):
            inspector.show(result, model)
        text.caption(pairs.key_text(result))
    if result.scores.strengths is not None:
        _strengths(result, result.with_matrix(result.scores.strengths))
    if result.links:
        _ranks(result)
    if len(result.words) > 1:
        _induced(result)


def _strengths(result: Explanation, strengths: Explanation) -> None:
    st.subheader("How the islands were found", anchor=False)
    strengths = strengths.ranked("highest", result.options.both_ways)
    ranked = (
        f" Ranked alone, these strengths score ARR {strengths.arr:.2f}." if result.links else ""
    )
    text.caption("The strongest of these pairs are joined into islands." + ranked)
    source = chart.Source(
        "Detection strengths. " + result.caption(), strengths.rows, result.to_json, result.python()
    )
    with st.columns([8, 5])[0]:
        chart.show(strengths_figure(result), "strengths", source)


def _ranks(result: Explanation) -> None:
    if (section := state.section("ARR row by row", "ranks")).open:
        with section:
            text.caption(
                f"Each row is ranked by {result.rank_by}, from 0 for the weakest. ARR is the mean "
                f"of the fractions on the right: {result.arr:.3f}. Shuffled rows would score "
                f"{result.chance:.3f}, and preferring close words alone scores "
                f"{result.nearness:.3f}."
            )
            chart.show(ranks_figure(result), "ranks", chart.Source.of(result))


def _induced(result: Explanation) -> None:
    if (section := state.section("The tree that these scores imply", "induced")).open:
        with section:
            induced, name = (
                induce(result.matrix, result.links, result.rank_by),
                result.example.link_name,
            )
            scores = (
                f" It holds {induced.attachment:.0%} of them (undirected attachment); a chain of "
                f"neighbours holds {induced.nearness:.0%}."
                if result.links
                else ""
            )
            text.caption(
                "First, the maximum spanning tree of the scores; on the other side of the words, "
                f"the {name}. Shared arcs are solid green.{scores}"
            )
            chart.show(
                induced_figure(result, induced, chart.tree_width() - 40),
                "induced",
                chart.Source.of(result),
            )
