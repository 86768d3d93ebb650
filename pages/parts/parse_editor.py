"""Correcting a parse, or pasting another."""

import streamlit as st

from fidam_core.example import ROOT, Example
from fidam_core.figures.style import shorten
from fidam_core.parsing.given import split_parse, to_brackets, to_conllu
from pages.parts import state


def show(example: Example | None) -> None:
    """Without an example, a parse that was refused can still be mended or dropped."""
    parse = state.get("parse")
    if state.presenting() or not (example or parse):
        return
    section = state.section("Correct the parse", "editing")
    if not section.open:
        return
    with section:
        if example:
            _reattach(example, parse)
        conllu, brackets = split_parse(parse)
        with st.form("parse", border=False):
            shown = (
                conllu or (to_conllu(example) if example else ""),
                brackets or (to_brackets(example) if example else ""),
            )
            typed = (
                st.text_area(
                    "Dependencies, as CoNLL-U. Column 7 is the head.", shown[0], height=180
                ),
                st.text_area("Phrases, in brackets", shown[1]),
            )
            if st.form_submit_button("Use this parse"):
                # A box that was left alone stays the parser's.
                parts = [
                    new if new != old else own
                    for new, old, own in zip(typed, shown, (conllu, brackets), strict=True)
                ]
                state.put(parse="\n".join(filter(None, parts)).strip() or None, cell=None)
                st.rerun()
        if parse:
            st.button(
                "Back to the parser's", on_click=state.put, kwargs={"parse": None, "cell": None}
            )


def _reattach(example: Example, parse: str) -> None:
    names = {i: f"{i + 1}. {shorten(word, 24)}" for i, word in enumerate(example.words)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        word = st.selectbox("The word", names, format_func=names.__getitem__, width=220)
        # Not itself or a word below it, which would make a circle.
        heads = {ROOT: "nothing: it is a root"} | {
            i: n for i, n in names.items() if word not in example.lineage(i)
        }
        head = st.selectbox(
            "depends on",
            heads,
            list(heads).index(example.heads[word]),
            heads.__getitem__,
            width=220,
        )
        if st.button("Reattach", disabled=head == example.heads[word]):
            heads_given = to_conllu(example.reattached(word, head))
            state.put(parse=f"{heads_given}\n{split_parse(parse)[1]}".strip())
            st.rerun()
