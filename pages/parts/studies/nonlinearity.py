"""How far each model is from a bag of words."""

import streamlit as st

from fidam_core.figures.charts import series_figure
from fidam_core.studies import SENTIMENT_MODELS, Plan, Record
from pages.parts import chart, text
from pages.parts.studies import common


def plan(_name: str) -> Plan:
    return Plan(texts=common.sentences(), model=common.own_model(list(SENTIMENT_MODELS)))


def draw(record: Record) -> None:
    corpus = common.corpus(record)
    found = {common.model_label(model): row for model, row in record["corpora"][corpus].items()}
    left, right = st.columns(2, gap="large")
    with left:
        caption = (
            "The mean correlation of a sentence's word values with the bag-of-words "
            f"coefficients, on {corpus}."
        )
        rows = [
            {"model": name, **row["correlation"]}
            for name, row in found.items()
            if row["correlation"]
        ]
        labels = [f"{row['model']} {row['mean']:.2f} ±{row['margin'] or 0:.2f}" for row in rows]
        figure = series_figure(
            labels, {"correlation": [row["mean"] for row in rows]}, ("", "correlation"), "bars", 380
        )
        text.caption(
            f"{caption} Lower is less linear. Sentences: "
            f"{max((row['count'] for row in rows), default=0)}."
        )
        chart.show(figure, "correlation", common.source(record, caption, rows))
    with right:
        caption = f"The mean height of the k nodes with the largest absolute scores, on {corpus}."
        series = {name: row["heights"] for name, row in found.items()}
        tops = range(1, len(next(iter(series.values()))) + 1)
        rows = [
            {"k": k, **{name: heights[k - 1] for name, heights in series.items()}} for k in tops
        ]
        text.caption(f"{caption} A word has height 1, so higher means that whole phrases matter.")
        chart.show(
            series_figure(tops, series, ("k", "height"), height=380),
            "heights",
            common.source(record, caption, rows),
        )
