"""A corpus run's table, the row that is chosen in it, and ARR beside its controls."""

import pandas as pd
import streamlit as st

from fidam_core.corpus.live import Table
from fidam_core.corpus.summary import GROUPINGS, MEASURES
from fidam_core.figures.charts import series_figure
from fidam_core.figures.export import csv_bytes
from fidam_core.models import MODELS
from fidam_core.results.explanation import Explanation
from pages.parts import chart, pairs, state, text

MOST_PROBLEMS, MOST_RELATIONS = 200, 16


def show(table: Table, name: str) -> None:
    with st.container():
        if table.problems:
            with st.expander(
                f"{len(table.problems):,} of {table.total:,} inputs could not be explained",
                icon=":material/warning:",
            ):
                st.text("\n".join(table.problems[:MOST_PROBLEMS]))
    if not table.rows:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        figures = [text.tag("b", f"{len(table.rows):,} of {table.total:,} explained", "count")]
        for mean in table.summary.table("all"):
            controls = "chance {chance:.2f} · nearness {nearness:.2f}".format(**mean)
            figures += [
                text.tag("b", f"ARR {mean['arr']:.2f}"),
                text.tag("span", controls, "quiet"),
            ]
        st.html(text.wrap("div", "".join(figures), "figures result"))
        wanted = state.line(
            "Filter",
            "filter",
            placeholder="Filter by text",
            label_visibility="collapsed",
            width=200,
        )
        st.download_button(
            "CSV", lambda: csv_bytes(table.rows), "corpus.csv", "text/csv", on_click="ignore"
        )
        st.download_button("JSON Lines", table.json_lines, "corpus.jsonl", on_click="ignore")
    frame = pd.DataFrame(table.rows)
    frame = frame[frame["text"].str.contains(wanted, case=False, regex=False)]
    numbers = {
        key: st.column_config.NumberColumn(format="%.2f")
        for key in ("output", "ARR", "chance", "nearness")
    }
    picked = st.dataframe(
        frame,
        hide_index=True,
        height=270,
        column_config=numbers,
        key="corpus-rows",
        on_select="rerun",
        selection_mode="single-row",
    )
    row, summary = st.columns(2, gap="medium")
    if len(frame):
        with row:
            _row(
                table.result(
                    frame.index[
                        min([*picked.selection.rows, len(frame) - 1])
                        if picked.selection.rows
                        else 0
                    ]
                )
            )
    with summary:
        _groups(table, name)


def _row(result: Explanation) -> None:
    formal = getattr(MODELS.get(result.model), "language", None)
    page, title = (
        ("pages/formal.py", "Formal languages") if formal else ("pages/sentence.py", "Sentence")
    )
    settings = {k: int(v) if v is True else v for k, v in result.options.changed().items()}
    link = {"text": result.example.text, "model": result.model, **settings}
    st.page_link(
        page,
        label=f"Open this row in {title}",
        icon=":material/open_in_new:",
        query_params={k: str(v) for k, v in link.items()},
    )
    pairs.headline(result)
    pairs.picture(result, height=420)


def _groups(table: Table, name: str) -> None:
    grouping = state.segments("ARR by", "by", {key: key for key in GROUPINGS})
    rows = table.summary.table(grouping)
    if not rows:
        text.note("No input has links, so there is no ARR.")
        return
    drawn = (
        sorted(rows, key=lambda row: -row["count"])[:MOST_RELATIONS]
        if grouping == "relation"
        else rows
    )
    x = [
        f"{row['group']} ({row['count']})" if grouping == "relation" else row["group"]
        for row in drawn
    ]
    series = {key.replace("arr", "ARR"): [row[key] for row in drawn] for key in MEASURES}
    kind = "markers" if grouping == "relation" else "lines"
    figure = series_figure(
        x, series, (GROUPINGS[grouping], "relative rank"), kind, 400, range=[0, 1.03]
    )
    first = table.result(0)
    caption = (
        f"ARR by {grouping} over {len(table.rows):,} inputs of {name}. Settings, as for the "
        f"first: {first.caption()}"
    )
    chart.show(figure, "by-group", chart.Source(caption, lambda: rows, code=first.command(name)))
