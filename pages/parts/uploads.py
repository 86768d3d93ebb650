"""Files from the visitor. They stay in this visitor's session, in memory."""

import streamlit as st

from fidam_core.corpus.reading import SUFFIXES
from fidam_core.files import decode


def corpus(label: str, key: str) -> tuple[str, str] | None:
    """The text and name of an uploaded corpus."""
    file = st.file_uploader(label, list(SUFFIXES), key=f"upload-{key}")
    if file is None:
        return None
    known = st.session_state.get(f"text-{key}")
    if not known or known[0] != file.file_id:  # decoded once, since it can be 20 MB
        known = st.session_state[f"text-{key}"] = file.file_id, decode(file.getvalue(), file.name)
    return known[1], file.name
