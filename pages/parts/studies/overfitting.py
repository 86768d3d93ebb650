"""Loss, score variance and the permutation test, epoch by epoch."""

import streamlit as st

from fidam_core.figures.charts import series_figure
from fidam_core.studies import Plan, Record
from pages.parts import chart, state, text
from pages.parts.studies import common

LIVE_SENTENCES = 200
PANELS = {
    "loss": {"training": "train_loss", "held out": "held_out_loss"},
    "variance of Cook scores": {"training": "train_variance", "held out": "held_out_variance"},
    "p-value": {"p": "p", "on log-odds": "p_log_odds"},
}


def plan(_name: str) -> Plan | None:
    text.caption(
        "Test any model: give sentences that it was trained on, and others like them that it was "
        "not."
    )
    left, right = st.columns(2)
    with left:
        seen = common.uploaded("Training sentences", "seen")
    with right:
        unseen = common.uploaded("Held-out sentences", "unseen")
    model = common.own_model([], "The model")
    return (
        Plan(LIVE_SENTENCES, texts=seen, held_out=unseen, model=model)
        if seen and unseen and model
        else None
    )


def draw(record: Record) -> None:
    if test := record.get("test"):
        with st.container(horizontal=True):
            st.metric("p-value", f"{test['p']:.3f}")
            st.metric("Variance on training sentences", f"{test['train_variance']:.3g}")
            st.metric("Variance on held-out sentences", f"{test['held_out_variance']:.3g}")
        text.caption("A p-value under 0.05 is a sign of overfitting.")
        return
    net = state.segments(
        "Net", "panel", {name: name for name in record["curves"]}, label_visibility="collapsed"
    )
    curve = record["curves"][net]
    fires = f"first fires at epoch {curve['fires']}" if curve["fires"] else "never fires"
    caption = (
        f"The {net}'s held-out loss is lowest at epoch {curve['best']}. The test, which compares "
        f"{record['sentences']} sentences of each kind and needs no labels, {fires} at the 5% "
        "level."
    )
    st.markdown(text.plain(caption))
    text.caption(
        "As in the paper, the scores explain the predicted class's log-probability. The last "
        "panel also gives the test on log-odds."
    )
    points = curve["points"]
    for k, (column, (title, keys)) in enumerate(zip(st.columns(3), PANELS.items(), strict=True)):
        series = {name: [point[key] for point in points] for name, key in keys.items()}
        level = {"5%": [0.05] * len(points)} if title == "p-value" else {}
        figure = series_figure(
            [point["epoch"] for point in points],
            series | level,
            ("epoch", title),
            height=360,
            rangemode="tozero",
        )
        with column:
            chart.show(figure, f"overfitting-{k}", common.source(record, caption, points))
