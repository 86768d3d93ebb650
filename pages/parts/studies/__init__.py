"""The sections of the Experiments page. Each has `draw(record)` and `plan()` for a live rerun."""

import streamlit as st

from fidam_core.errors import InputError
from fidam_core.studies import STUDIES, Plan, Record, shipped
from pages.parts import access, state, text, work
from pages.parts.studies import adversative, nonlinearity, overfitting, tables, while_sense

SECTIONS = {
    "adversative": adversative,
    "while": while_sense,
    "nonlinearity": nonlinearity,
    "overfitting": overfitting,
}


def show(name: str) -> None:
    section = SECTIONS.get(name, tables)
    top, body = st.container(), st.container()
    with st.container(border=True):
        st.markdown("**Run it yourself**")
        try:
            if not access.rights().may_train:
                raise InputError("The host has not let visitors start studies.")
            plan = section.plan(name)
        except InputError as error:  # the shipped result is still worth showing
            plan = None
            text.caption(str(error))
        # A link cannot start a study: only this button can.
        if plan and st.button("Rerun a small sample", icon=":material/play_arrow:", type="primary"):
            st.session_state["study"] = name, plan
        live = st.session_state.get("study") == (name, plan)
        record = work.result(_run, name, plan) if live else None
    with top:
        if record:
            views = {"live": "Your run", "shipped": "Shipped"}
            record = (
                record
                if state.segments("Results", "live", views, label_visibility="collapsed") == "live"
                else None
            )
    with body:
        record = record or shipped(name)
        section.draw(record)
        models = ", ".join(
            f"{model} ({revision})" for model, revision in record.get("models", {}).items()
        )
        text.caption(f"Made by: {record['command']}." + f" Models: {models}." * bool(models))


def draw_saved(record: Record) -> None:
    try:
        SECTIONS.get(record["study"], tables).draw(record)
    except (KeyError, TypeError, ValueError, IndexError, AttributeError, StopIteration) as error:
        raise InputError("This study's file is damaged. Run the study again.") from error


def _run(name: str, plan: Plan) -> Record:
    command = (
        f"fidam study {name}" + f" --size {plan.size}" * bool(plan.size) + f" --seed {plan.seed}"
    )
    own = " --file FILE" * bool(plan.texts) + " --held-out FILE" * bool(plan.held_out)
    own += f" --model {plan.model}" * bool(plan.model)
    return {
        "study": name,
        "command": command + own,
        "texts": plan.texts,
        **STUDIES[name].load()(plan),
    }
