"""Short lessons on live examples. Every number in them is computed."""

import streamlit as st

from pages.parts import state, text
from pages.parts.lessons import LESSONS

fresh = dict.fromkeys(name for name in st.session_state["url"] if name != "presenting")
with st.sidebar:
    titles = {str(k): text.plain(f"{k}. {lesson.title}") for k, lesson in enumerate(LESSONS, 1)}
    number = int(state.select("Lessons", "lesson", titles, clears=list(fresh), widget=st.radio))
lesson = LESSONS[number - 1]

# It runs when its text changes, so a new lesson opens at its top.
st.html(
    f"<script>/* {number} */ document.querySelector('.stMain').scrollTo(0, 0)</script>",
    unsafe_allow_javascript=True,
)
st.header(f"{number}. {lesson.title}", anchor=False)
st.markdown(lesson.idea)
st.markdown(f":blue-badge[Try it] {lesson.task}")
with st.container():
    page, link = lesson.show()
with st.container(horizontal=True, vertical_alignment="center"):
    if number > 1:
        st.button("Back", on_click=state.put, kwargs=fresh | {"lesson": number - 1})
    if number < len(LESSONS):
        st.button(
            "Next lesson", type="primary", on_click=state.put, kwargs=fresh | {"lesson": number + 1}
        )
    st.page_link(
        f"pages/{page}.py",
        label="Take this further in the explorer",
        icon=":material/open_in_new:",
        query_params=link,
    )
