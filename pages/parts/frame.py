"""What surrounds every page: its style, the presenting switch, and settling its jobs."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from importlib import import_module
from pathlib import Path

import streamlit as st

from fidam_core.errors import InputError
from fidam_core.jobs import Job
from fidam_core.paths import ASSETS
from pages.parts import access, state, text, work

STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")
ICON = (ASSETS / "icon.svg").read_text(encoding="utf-8")
LARGE = """html { font-size: 19px !important; }
.stSidebar :is(input, p) { font-size: 15px; }
[data-testid="stSidebarContent"] { padding-inline: 4px; }"""


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    """Import torch while the browser is still starting."""
    Job(lambda: [import_module("fidam_core.pipeline")])
    yield


@contextmanager
def around_page(page: str) -> Iterator[None]:
    access.check_presenter()
    state.begin(page)
    work.begin()
    st.html(f"<style>{STYLE}{LARGE * state.presenting()}</style>")
    try:
        yield
    except InputError as error:
        text.error(str(error))
    with st.sidebar:
        st.toggle(
            "Presenting",
            state.presenting(),
            key="presenting-switch",
            on_change=lambda: state.present(st.session_state["presenting-switch"]),
            help="Large type and few controls.",
        )
    work.settle()
