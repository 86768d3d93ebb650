"""Run a file, sort and filter it, and open any row."""

import streamlit as st

from fidam_core.corpus.live import run_live
from fidam_core.files import read_text
from fidam_core.models import MODELS
from fidam_core.paths import EXAMPLES
from pages.parts import corpus_table, settings, state, text, uploads, work

SAMPLE = EXAMPLES / "ud-pud-sample.conllu"

with st.sidebar:
    chosen = settings.model(list(MODELS))
    options = settings.options(chosen, method="group-ablation") if chosen else None

left, right = st.columns([3, 1], vertical_alignment="bottom")
with left:
    upload = uploads.corpus(
        "Your corpus: one input a line or row. CoNLL-U brings its own trees.", "corpus"
    )
with right:
    column = state.line(
        "Column", "column", placeholder="found by its name", help="A name, or a number from 1."
    )
if upload is None:
    text.caption(
        "Until you give a file, this is a sample of English PUD (Universal Dependencies, CC "
        "BY-SA 3.0)."
    )

if chosen and options:
    content, name = upload or (read_text(SAMPLE), SAMPLE.name)
    request = content, name, column or None, chosen.model, options
    seen = work.look(work.start(("corpus", *request), lambda: run_live(*request)))
    with st.container():
        seen.follow(every=1)
    if seen.result:
        corpus_table.show(seen.result, name)
