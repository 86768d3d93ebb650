"""“While” as a contrast, or as time."""

import streamlit as st

from fidam_core.studies import SENTIMENT_MODELS, Plan, Record
from pages.parts import chart, text
from pages.parts.studies import common


def plan(_name: str) -> Plan:
    typed = st.text_area("Your sentences with “while”, one a line. Without any, ours are used.")
    texts = tuple(line for line in typed.splitlines() if line.strip())
    return Plan(texts=texts, model=common.own_model(list(SENTIMENT_MODELS)))


def draw(record: Record) -> None:
    models, rows = list(record["models"]), record["rows"]
    text.caption(
        "A model reads “while” as a contrast where the phrase around it scores more than the "
        "word alone (in brackets). The example sentences and their senses are model-written and "
        "model-labelled."
    )
    if record["right"]:
        marks = (
            text.tag("span", f"{common.model_label(m)}: {n} of {len(rows)} right", "pill")
            for m, n in record["right"].items()
        )
        st.html(text.wrap("div", "".join(marks), "figures"))
    head = [
        text.tag("th", name) for name in ("Sentence", "Sense", *map(common.model_label, models))
    ]
    lines = [text.wrap("tr", "".join(head))]
    for row in rows:
        cells = [
            text.tag("td", row["text"]),
            text.tag("td", row["sense"] or "", style="white-space:nowrap"),
        ]
        cells += [_cell(row["scores"].get(model), row["sense"]) for model in models]
        lines.append(text.wrap("tr", "".join(cells)))
    st.html(text.wrap("table", "".join(lines), "calls"))
    flat = [
        {"text": row["text"], "sense": row["sense"], "model": m, **s}
        for row in rows
        for m, s in row["scores"].items()
    ]
    chart.export_menu(None, "while", common.source(record, "Cook scores around “while”.", flat))


def _cell(scores: Record | None, sense: str | None) -> str:
    if not scores:
        return text.tag("td", "")
    reading = "contrast" if scores["contrast"] else "time"
    mark = reading if sense is None else "✓" if reading == sense else "✗"
    return text.tag(
        "td", f"{scores['parent']:.2f} ({scores['own']:.2f}) {mark}", style="white-space:nowrap"
    )
