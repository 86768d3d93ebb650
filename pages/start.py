"""A live Dyck example, and what the picture means."""

import streamlit as st

from fidam_core.examples import STRINGS
from fidam_core.options import Options
from fidam_core.warm_up import warm_up
from pages.parts import pairs, settings, strings

with st.sidebar:
    st.subheader("FIDAM Explorer", anchor=False)
    st.caption(
        "Feature interaction methods, after Jumelet and Zuidema (2023), "
        "and LS-Tree, after Chen and Jordan (2020)."
    )

st.title("Which words does a model read together?", anchor=False)
words, picture = st.columns([5, 7], gap="large")
with words:
    st.markdown(
        "A small network has learnt which strings of brackets are well nested. Nobody told it "
        "which bracket closes which.\n\n"
        "1. Each **cell** shows how much two symbols matter *together*, beyond what each "
        "adds alone.\n"
        "2. **Green outlines** are the pairs that the grammar links.\n"
        "3. **ARR** is 1 when every linked pair is the strongest in its row."
    )
    string = strings.line("Try your own brackets", STRINGS["dyck"], shown=True)
    st.page_link("pages/sentence.py", label="Now try an English sentence", icon=":material/notes:")
    st.page_link(
        "pages/formal.py",
        label="Explore this string",
        icon=":material/data_array:",
        query_params={"text": string},
    )
    st.page_link("pages/learn.py", label="Take the short lessons", icon=":material/school:")
with picture:
    found = pairs.live(string, settings.listed("dyck-lstm"), Options())
    pairs.status_row(found)
    if found.result:
        pairs.picture(found.result, height=480)
        warm_up()
