"""Lessons 3, 4, 6 and 7: what an ARR does and does not show."""

import streamlit as st

from fidam_core.examples import SENTENCES, STRINGS
from fidam_core.figures.heatmap import ranks_figure, scale_of
from fidam_core.lessons import dyck_accuracies
from fidam_core.metrics.arr import nearness_matrix
from fidam_core.options import Options
from fidam_core.studies import shipped
from pages.parts import chart, pairs, settings, state, strings, text, work
from pages.parts.studies import tables

Link = tuple[str, dict[str, str]]
HEIGHT = 340
NETS = {"dyck-shortcut-lstm": "Trained on single flips", "dyck-lstm": "Trained on flips and swaps"}


def _side_by_side(string: str, sides: dict[str, tuple[str, Options]]) -> None:
    found = [
        pairs.live(string, settings.listed(model), options, f"{k}-")
        for k, (model, options) in enumerate(sides.values())
    ]
    scale = scale_of(*(live.result for live in found if live.result))
    for column, title, live in zip(st.columns(2, gap="large"), sides, found, strict=True):
        with column:
            st.markdown(f"**{title}**")
            if live.result:
                pairs.headline(live.result)
                pairs.picture(live.result, f"lesson-{live.side}", scale, height=HEIGHT)
            live.follow()


def removal() -> Link:
    string = strings.line("Brackets", STRINGS["dyck"])
    titles = {"zero": "Removed means a zero vector", "mapped": "Removed means the other bracket"}
    _side_by_side(
        string, {title: ("dyck-lstm", Options(baseline=name)) for name, title in titles.items()}
    )
    both = {
        f"{side}-{key}": value
        for side in "ab"
        for key, value in (("model", "dyck-lstm"), ("text", string))
    }
    return "compare", both | {"a-baseline": "zero"}


def ranks() -> Link:
    with st.container(horizontal=True):
        sentence = state.line(
            "Sentence", "text", SENTENCES["Negation"][1], label_visibility="collapsed"
        )
        whose = state.segments(
            "Scores",
            "scores",
            {"model": "The model's SII", "near": "Nearness"},
            label_visibility="collapsed",
        )
    found = pairs.live(sentence, settings.listed("sentiment"), Options())
    pairs.status_row(found)
    if (result := found.result) and result.links:
        shown = (
            result.with_matrix(nearness_matrix(len(result.words))).ranked("highest")
            if whose == "near"
            else result
        )
        picture, words = st.columns([7, 4], gap="large")
        with picture:
            chart.show(
                ranks_figure(shown), "lesson", chart.Source.of(result) if whose == "model" else None
            )
        words.metric("The mean of the fractions", f"{shown.arr:.2f}")
        words.caption(
            "Each row is ranked from 0. The green outline is the word's head, and the root has "
            "none."
        )
    return "sentence", {"text": sentence, "ranks": "1"}


def shortcut() -> Link:
    found = {
        title: work.result(dyck_accuracies, settings.listed(model)) for model, title in NETS.items()
    }
    if all(found.values()):
        kinds = next(iter(found.values())) or {}
        rows = [
            text.tag("th", "Right on new strings", "quiet")
            + "".join(text.tag("th", k, "number") for k in kinds)
        ]
        for title, scores in found.items():
            rows.append(
                text.tag("td", title)
                + "".join(text.tag("td", f"{v:.0%}", "number") for v in (scores or {}).values())
            )
        st.html(text.wrap("table", "".join(text.wrap("tr", row) for row in rows), "calls result"))
    string = strings.line("Brackets", "[([)]]")
    _side_by_side(string, {title: (model, Options()) for model, title in NETS.items()})
    return "formal", {"text": string, "model": "dyck-shortcut-lstm"}


def two_tables() -> Link:
    view = state.segments(
        "Show",
        "show",
        {"ours": "ARR", "control": "ARR minus nearness"},
        label_visibility="collapsed",
    )
    for name, panel, title in (
        ("table-2", "LSTM", "Brackets (Table 2)"),
        ("table-3", "highest", "English (Table 3)"),
    ):
        record = shipped(name)
        cells = [
            cell
            for cell in record["panels"][panel]
            if cell["row"] in ("group-ablation", "sii", "stii")
        ]
        best = max(cells, key=lambda cell: cell["mean"])
        st.markdown(
            f"**{title}.** The best cell scores {best['mean']:.2f}, where nearness scores "
            f"{best['nearness']:.2f}."
        )
        tables.table(record | {"panels": {panel: cells}}, panel, view)
    return "experiments", {"study": "table-3"}
