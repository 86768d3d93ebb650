"""Open a saved result again. No model is needed."""

import streamlit as st

from fidam_core.files import decode
from fidam_core.results.explanation import Explanation
from fidam_core.results.saved import from_json
from fidam_core.studies.saved import read_study
from pages.parts import explorer, pairs, state, studies, text, trees

st.subheader("Open a saved result", anchor=False)
file = st.file_uploader(
    "A result saved by Export, or by `fidam explain`, `tree`, `run` or `study`", ["json", "jsonl"]
)
if file is None:
    text.note(
        "Every figure's Export menu saves its numbers as JSON. Open such a file here to see it "
        "again."
    )
else:
    content = decode(file.getvalue(), file.name)
    if file.name.endswith(".jsonl") and (lines := content.strip().split("\n")):
        content = lines[state.slider("Result", "row", range(1, len(lines) + 1), 1) - 1]
    if study := read_study(content):
        studies.draw_saved(study)
    elif isinstance(result := from_json(content), Explanation):
        text.caption(result.caption())
        pairs.headline(result)
        pairs.notes(result)
        explorer.pair_scores(result, model=None)
    else:
        text.caption(result.caption())
        trees.draw(result, trees.View(trees.score_control(), trees.which_sentences(result)))
