"""FIDAM Explorer: navigation and page set-up. Run it with `streamlit run app.py`, or `fidam`."""

import streamlit as st

from pages.parts import frame

PAGES = [
    ("start", "Start"),
    ("sentence", "Sentence"),
    ("formal", "Formal languages"),
    ("compare", "Compare"),
    ("corpus", "Corpus"),
    ("experiments", "Experiments"),
    ("learn", "Learn"),
    ("grammar", "Grammar lab"),
    ("open", "Open"),
]


def main() -> None:
    st.set_page_config("FIDAM Explorer", frame.ICON, "wide", initial_sidebar_state=270)
    st.logo(frame.ICON)
    pages = [st.Page(f"pages/{file}.py", title=title) for file, title in PAGES]
    page = st.navigation(pages, position="top")
    with frame.around_page(page.title):
        page.run()


# Declaring the app keeps a fresh server from running a deep link's page without this file.
app = st.App(main, lifespan=frame.lifespan)
