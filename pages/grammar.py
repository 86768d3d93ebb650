"""Write a grammar, train a model on it, and explain that model."""

import streamlit as st

from fidam_core.figures.arcs import links_figure
from fidam_core.languages.presets import PRESETS
from pages.parts import chart, explorer, lab, state, text, work

OF_GRAMMAR = (*explorer.OF_INPUT, "text", "length", "baseline", "removal")

st.subheader("Write a grammar, train a net, and see whether it finds the links", anchor=False)
editor, samples = st.columns([6, 5], gap="medium")
with editor:
    preset = state.segments(
        "Start from",
        "preset",
        {name: name for name in PRESETS},
        ("grammar", *OF_GRAMMAR),
        label_visibility="collapsed",
    )
    source = state.get("grammar", PRESETS[preset])
    st.text_area(
        "Grammar",
        source,
        height=275,
        label_visibility="collapsed",
        **state.bound("grammar", source, OF_GRAMMAR),
    )
    text.caption(
        "NLTK's notation: terminals in quotes, | between choices, and [0.5] for a probability. "
        "Rules without one share what is left."
    )
with samples:
    if preview := work.result(lab.preview, source):
        head = text.tag("th", "Well-formed") + text.tag("th", "Corrupted")
        rows = [text.tag("td", good) + text.tag("td", bad, "removed") for good, bad in preview[1]]
        st.html(
            text.wrap(
                "table", "".join(text.wrap("tr", row) for row in [head, *rows]), "calls samples"
            )
        )
    trained = lab.training(source if preview else None)

if trained and trained.model:
    lab.explain(trained.model)
elif preview:
    st.markdown("**The gold links of one string.** The net is never shown them.")
    chart.show(links_figure(preview[0], chart.tree_width()), "links")
