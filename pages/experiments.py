"""The papers' tables and studies: ours beside the published figures, and a way to rerun them."""

import streamlit as st

from fidam_core.studies import STUDIES
from pages.parts import state, studies, text

with st.sidebar:
    name = state.one_of("study", list(STUDIES), "table-2")
    st.radio(
        "Study",
        list(STUDIES),
        format_func=lambda key: text.plain(STUDIES[key].label),
        **state.bound("study", name, clears=("panel", "pick", "live", "show", "corpus")),
    )

st.subheader(text.plain(STUDIES[name].label), anchor=False)
studies.show(name)
