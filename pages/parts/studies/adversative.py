"""The adversative table, beside the published one."""

from typing import Any

import streamlit as st

from fidam_core.figures.charts import Cell, table_figure
from fidam_core.figures.style import Scale
from fidam_core.studies import SENTIMENT_MODELS, Plan, Record
from fidam_core.studies.published import adversative_table
from pages.parts import access, chart, state, text, work
from pages.parts.studies import common


def plan(_name: str) -> Plan:
    added = st.text_input(
        "More expressions, with commas between", placeholder="however, never, n't", width=420
    )
    model = common.own_model(list(SENTIMENT_MODELS))
    return Plan(texts=common.sentences(), model=model, expressions=tuple(added.split(",")))


def draw(record: Record) -> None:
    corpus, expressions = common.corpus(record), record["expressions"]
    ours = record["corpora"][corpus]
    text.caption(
        "The first figure is the absolute Cook score of the phrase around the word, and the "
        "bracket is the word's own. Both are in units of the model's average score, given after "
        "its name. Last comes the number of uses. Click a cell to list them."
    )
    rows = [
        {
            "model": model,
            "expression": e,
            "parent": cell["parent"],
            "own": cell["own"],
            "uses": len(cell["uses"]),
        }
        for model, row in ours.items()
        for e, cell in row["cells"].items()
    ]
    source = common.source(record, f"Adversative scores on {corpus}.", rows)
    chart.show(
        _table(ours, expressions),
        "adversative",
        source,
        lambda i, j: state.put(pick=f"{list(ours)[i]},{expressions[j]}"),
    )
    model, _, expression = state.get("pick").partition(",")
    with st.container():
        if cell := ours.get(model, {}).get("cells", {}).get(expression):
            _uses(record, corpus, f"“{expression}” under {common.model_label(model)}", cell["uses"])
    if paper := adversative_table(corpus):
        st.markdown("**Chen and Jordan's**")
        chart.show(_table(paper, expressions), "adversative-published")


def _table(rows: dict[str, Any], expressions: list[str]) -> Any:
    cells: dict[tuple[int, int], Cell] = {}
    for i, row in enumerate(rows.values()):
        for j, expression in enumerate(expressions):
            if cell := row["cells"].get(expression):
                own = "none" if cell["own"] is None else f"{cell['own']:.2f}"
                count = f" · {len(cell['uses'])}" if "uses" in cell else ""
                cells[i, j] = (
                    cell["parent"],
                    f"{cell['parent']:.2f}\n({own}){count}",
                    f"{expression}: phrase {cell['parent']:.3f}, own {own}",
                )
    labels = [f"{common.model_label(model)} ({row['average']:.2f})" for model, row in rows.items()]
    return table_figure(
        labels, [e.replace(" ", "\n", 1) for e in expressions], cells, Scale(4, signed=False)
    )


def _uses(record: Record, corpus: str, title: str, uses: list[list[Any]]) -> None:
    texts, data = record.get("texts"), access.data_folder()
    if not texts and data and corpus in ("SST", "IMDB"):
        texts = work.result(_public, data, corpus)
    hint = "The text is not shipped: start the app with --data to read it here, or rerun below."
    text.caption(f"{title}. {'' if texts else hint}")
    rows = [
        {
            "sentence": texts[i] if texts and i < len(texts) else f"{corpus} sentence {i + 1}",
            "phrase": parent,
            "own": own,
        }
        for i, parent, own in sorted(uses, key=lambda use: -use[1])
    ]
    st.dataframe(rows, hide_index=True, height=min(280, 38 + 35 * len(rows)))


def _public(data: Any, corpus: str) -> list[str]:
    from fidam_core.studies.sentences import public_sentences

    return public_sentences(data, corpus)
