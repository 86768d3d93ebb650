"""Short lessons on live examples. Every number in them is computed."""

import streamlit as st

from pages.parts import state, text
from pages.parts.lessons import LESSONS

names = [str(k) for k in range(1, len(LESSONS) + 1)]
number = int(state.one_of("lesson", names, "1"))
lesson = LESSONS[number - 1]
fresh = dict.fromkeys(name for name in st.session_state["url"] if name != "presenting")

with st.sidebar:
    st.radio(
        "Lessons",
        names,
        format_func=lambda k: text.plain(f"{k}. {LESSONS[int(k) - 1].title}"),
        **state.bound("lesson", str(number), clears=list(fresh)),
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
