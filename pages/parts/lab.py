"""Training in the Grammar lab, and explaining the result."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np
import streamlit as st

from fidam_core.figures.charts import series_figure
from pages.parts import access, chart, explorer, settings, strings, text, work

if TYPE_CHECKING:
    from fidam_core.models.small import FormalModel
    from fidam_core.training.lab import Trained

NETS = {"lstm": "LSTM", "transformer": "Transformer"}


def _lab() -> Any:
    """It loads torch and NLTK, so only jobs call this."""
    return import_module("fidam_core.training.lab")


def preview(source: str) -> Any:
    return _lab().preview(source)


def _unpack(archive: bytes) -> "Trained":
    return _lab().unpack(archive)


def training(source: str | None) -> "Trained | None":
    """The controls and the curve. Returns the model for this grammar, or the loaded one."""
    if not access.rights().may_train:
        st.info("The host has not let visitors train models. `fidam --allow-training` does.")
        return None
    file = st.sidebar.file_uploader("Load a saved model", "zip")
    if file:
        loaded = work.result(_unpack, file.getvalue())
        if loaded:
            text.note(
                f"Explaining the model in {file.name}, with its own grammar. Remove the file to "
                "train another."
            )
        return loaded
    row = st.container(horizontal=True, vertical_alignment="center")
    net = row.segmented_control(
        "Net",
        NETS,
        default="lstm",
        required=True,
        format_func=NETS.__getitem__,
        label_visibility="collapsed",
    )
    if row.button("Train", type="primary", icon=":material/play_arrow:", disabled=source is None):
        st.session_state["training"] = source, net, threading.Event()
    wanted, kind, stop = st.session_state.get("training", ("", None, None))
    if wanted != source:
        return None

    def rounds() -> Iterator["Trained"]:
        return _lab().train(source, kind, 0, stop)

    seen = work.look(work.start(("training", stop), rounds))
    if not seen.done:
        row.button("Stop", icon=":material/stop:", on_click=stop.set, key="stop-training")
    with st.container():
        seen.follow(every=0.5)
    if seen.result:
        _report(seen.result, row)
    return seen.result


def _report(trained: "Trained", row: Any) -> None:
    if trained.scores:
        row.download_button(
            "Model", trained.archive, "my-model.zip", icon=":material/download:", on_click="ignore"
        )
        scores = trained.scores
        perfect = scores["train"] == scores.get("test", 1) == 1
        held_out = f", {scores['test']:.2%} on held-out strings" if "test" in scores else ""
        figures = (
            f"{scores['train']:.2%} on training strings{held_out} and {scores['fresh']:.2%} on "
            "fresh ones."
        )
        if perfect:
            st.success(f"Perfect: {figures}")
        else:
            st.warning(f"Not perfect, so its explanations may show its mistakes: {figures}")
    series = {
        name: [point[key] for point in trained.curve]
        for name, key in (("training", "train"), ("held out", "test"))
    }
    figure = series_figure(
        [point["seconds"] for point in trained.curve],
        series,
        ("seconds", "accuracy"),
        height=200,
        tickformat=".0%",
    )
    source = chart.Source(
        "Accuracy while training.", lambda: trained.curve, code="fidam train --grammar FILE"
    )
    chart.show(figure, "curve", source)


def explain(model: "FormalModel") -> None:
    language, chosen = model.language, settings.Chosen(model, model.offers, tuple(model.labels))
    with st.sidebar:
        options = settings.options(chosen)
    length = min(language.lengths, key=lambda n: abs(n - 8))
    first = language.write(language.generate(length, 1, np.random.default_rng(0))[0])
    st.subheader("Explain your model", anchor=False)
    string, original = strings.choose(language, first)
    explorer.show(string, chosen, replace(options, original=original))
