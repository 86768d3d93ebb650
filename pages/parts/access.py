"""What this visitor may use."""

import os
import secrets
from pathlib import Path

import streamlit as st

from fidam_core import serving


def check_presenter() -> None:
    """The presenter's key leaves the address bar at once, so that a projector does not show it."""
    if (given := st.query_params.pop("presenter", None)) and (
        key := os.environ.get(serving.PRESENTER)
    ):
        st.session_state["presenter"] = secrets.compare_digest(given.encode(), key.encode())


def rights() -> serving.Rights:
    return serving.rights(st.get_option("server.address"), bool(st.session_state.get("presenter")))


def data_folder() -> Path | None:
    """The public corpora, if the host named their folder."""
    return Path(folder) if (folder := os.environ.get(serving.DATA)) else None
