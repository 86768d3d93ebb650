"""Two explanations on one colour scale, and their difference."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fidam_core.examples import first_input, minimal_pairs
from fidam_core.figures.heatmap import plain_matrix, scale_of
from fidam_core.figures.style import Scale
from fidam_core.metrics.comparison import compare, with_links_of
from fidam_core.models import MODELS
from fidam_core.options import Options
from fidam_core.results.explanation import Explanation
from pages.parts import access, chart, pairs, settings, state, text

SIDES = {"a-": "Left", "b-": "Right"}
OPENING = {"a-": "The film is not bad at all.", "b-": "The film is not good at all."}
HEIGHT = 440


def show() -> None:
    chosen: list[tuple[Any, Options, str] | None] = []
    with st.sidebar:
        st.menu_button(
            "Minimal pairs",
            minimal_pairs(),
            format_func=lambda pair: f"{text.plain(pair[1])} :gray[{pair[0]}]",
            key="minimal-pair",
            on_click=_use_pair,
            width="stretch",
            help="From BLiMP (Warstadt et al., 2020).",
        )
        for side, tab in zip(SIDES, st.tabs(list(SIDES.values())), strict=True):
            with tab:
                model = settings.model(list(MODELS), side)
                opening = model and (
                    first_input(model.model, model.language)
                    if model.language or not model.labels
                    else OPENING[side]
                )
                chosen.append(
                    (model.model, settings.options(model, side), opening)
                    if model and opening
                    else None
                )
    if not (chosen[0] and chosen[1]):
        return

    columns, requests = st.columns(2, gap="medium"), []
    for side, column, (model, options, opening) in zip(
        SIDES, columns, (chosen[0], chosen[1]), strict=True
    ):
        formal = getattr(MODELS.get(model), "language", None)
        with column, st.container(key=f"symbols-{side}" if formal else None):
            sentence = state.line(
                SIDES[side],
                side + "text",
                opening,
                (side + "budget",),
                label_visibility="collapsed",
            )
        requests.append((sentence, model, options, side))
        pairs.start(*requests[-1])
    found = [pairs.live(*request) for request in requests]
    first, second = (live.result for live in found)
    below = st.container()
    if first and second:
        with below:
            found[1] = replace(found[1], result=(second := _one_parse(first, second)))
    scale = scale_of(*(live.result for live in found if live.result))
    for column, live in zip(columns, found, strict=True):
        with column:
            if result := live.result:
                text.caption(
                    " · ".join(
                        filter(None, (result.model, result.method.label, result.options.baseline))
                    )
                )
            pairs.status_row(live)
            if result:
                pairs.picture(result, f"{live.side}heatmap", scale, height=HEIGHT)
    if first and second:
        with below:
            _difference(first, second, scale)


def _use_pair() -> None:
    _, good, bad = st.session_state["minimal-pair"]
    model = "acceptability" if "acceptability" in access.rights().models else None
    fresh = {side + key: None for side in SIDES for key in settings.OF_MODEL}
    state.put(**fresh | {"a-text": good, "b-text": bad, "a-model": model, "b-model": model})


def _one_parse(first: Explanation, second: Explanation) -> Explanation:
    shared = with_links_of(first.example, second.example)
    if shared is second.example:
        return second
    text.note(
        "The two sides have different links, so part of the gap between their ARRs comes from "
        "the parse."
    )
    return (
        replace(second, example=shared)
        if state.switch("Use the left parse for both", "one-parse")
        else second
    )


def _difference(first: Explanation, second: Explanation, scale: Scale) -> None:
    found = compare(
        (first.example, second.example),
        (first.matrix, second.matrix),
        (first.rank_by, second.rank_by),
    )
    st.subheader("Right minus left", anchor=False)
    if len(found.words) < 2:
        text.note("The two inputs have too few words in common to subtract.")
        return
    picture, words = st.columns(2, gap="medium")
    with picture:
        shared = Scale(max(scale.limit, Scale.of(found.difference).limit))
        legend = shared.legend("difference", "higher on the left", "higher on the right")
        source = chart.Source(
            f"Right minus left. Left: {first.caption()} Right: {second.caption()}",
            found.rows,
            code=f"{first.python()}\n{second.python()}",
        )
        chart.show(
            plain_matrix(found.words, found.difference, shared, legend, HEIGHT),
            "difference",
            source,
        )
    with words:
        agreement = "undefined" if found.rank_agreement is None else f"{found.rank_agreement:.2f}"
        st.metric("Rank agreement", agreement)
        text.caption(
            f"Spearman's correlation over the pairs of the {len(found.words)} words that "
            "correspond. At 1, both sides put the pairs in the same order."
        )
