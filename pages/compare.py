"""Two sentences, models, methods or baselines side by side; or the whole grid at once."""

import streamlit as st

from pages.parts import method_grid, sides, state

with st.sidebar:
    views = {"sides": "Two sides", "grid": "Whole grid"}
    view = state.segments("Compare", "view", views, width="stretch")

if view == "sides":
    sides.show()
else:
    method_grid.show()
