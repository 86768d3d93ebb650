"""What Table 3 adds: ARR against length and prediction, and whether anything beats nearness."""

import streamlit as st

from fidam_core.figures.charts import series_figure
from fidam_core.figures.grids import ROWS
from fidam_core.studies import Record
from fidam_core.studies.published import COLA_CORRELATIONS
from pages.parts import chart, text
from pages.parts.studies import common

AGAINST = {"words": "words in the sentence", "output": "the model's log-odds"}
CONTROLS = {"nearness": "nearness", "content_nearness": "nearness with articles and marks last"}


def draw(record: Record) -> None:
    text.caption(
        f"{record['sentences']} sentences pass the paper's filter. SII and STII use up to "
        f"{record['budget']} coalitions, and sampled baselines {record['draws']} draws."
    )
    if "syntax" in record:
        st.subheader("Does any setting beat nearness?", anchor=False)
    for found in record.get("syntax", []):
        row, column, by = found["setting"]
        links = "all links" if found["links"] == "all" else "links longer than two words"
        verdicts = [
            f"{CONTROLS[key]} scores {found['controls'][key]:.3f}, so it {_verdict(lead)}"
            for key, lead in found["leads"].items()
        ]
        sentence = (
            f"Over {links}, {ROWS[row]} with {column}, ranked by {by}, did best on training "
            f"sentences. On {found['dev']['count']} dev sentences it scores "
            f"{found['dev']['mean']:.3f}, where chance is {found['chance']:.3f}: "
            f"{'; '.join(verdicts)}."
        )
        st.markdown(text.plain(sentence))
    points = record["points"]
    cell = f"{ROWS[points['cell'][0]]} with {points['cell'][1]}"
    for column, (key, title) in zip(st.columns(2, gap="medium"), AGAINST.items(), strict=True):
        with column:
            test = record["correlations"].get(key)
            ours = f"{test['rho']:+.2f} (p = {test['p']:.2g})" if test else "undefined"
            caption = (
                f"ARR against {title}, for {cell}. Spearman: {ours}; the paper has "
                f"{COLA_CORRELATIONS[key]:+.2f}."
            )
            text.caption(caption)
            rows = [{key: x, "arr": arr} for x, arr in zip(points[key], points["arr"], strict=True)]
            figure = series_figure(points[key], {"ARR": points["arr"]}, (title, "ARR"), "markers")
            chart.show(figure, f"arr-by-{key}", common.source(record, caption, rows))


def _verdict(lead: Record) -> str:
    margin = lead["margin"] or 0
    word = "wins" if lead["mean"] > margin else "loses" if lead["mean"] < -margin else "ties"
    return f"{word} ({lead['mean']:+.3f} ± {margin:.3f})"
