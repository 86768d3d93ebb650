"""The papers' tables and studies: ours beside the published figures, and a way to rerun them."""

import streamlit as st

from fidam_core.studies import STUDIES
from pages.parts import state, studies, text

OF_STUDY = ("panel", "pick", "live", "show", "corpus")

with st.sidebar:
    labels = {key: text.plain(row.label) for key, row in STUDIES.items()}
    name = state.select("Study", "study", labels, "table-2", OF_STUDY, widget=st.radio)

st.subheader(text.plain(STUDIES[name].label), anchor=False)
studies.show(name)
