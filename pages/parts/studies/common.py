"""What the sections share."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from fidam_core.corpus.reading import read_sentences
from fidam_core.files import read_text
from fidam_core.models import MODELS
from fidam_core.paths import EXAMPLES
from fidam_core.studies import SENTIMENT_MODELS, Record
from pages.parts import access, chart, settings, state, uploads


def source(record: Record, caption: str, rows: Sequence[Mapping[str, Any]]) -> chart.Source:
    return chart.Source(
        f"{caption} Made by: {record['command']}.", lambda: rows, code=record["command"]
    )


def uploaded(label: str, key: str) -> tuple[str, ...]:
    found = uploads.corpus(label, key)
    return read_sentences(*found) if found else ()


def sentences() -> tuple[str, ...]:
    """The visitor's file, or else the shipped examples."""
    own = uploaded("Your sentences. Without a file, 30 short reviews of our own are used.", "study")
    return own or read_sentences(read_text(EXAMPLES / "reviews.txt"), "reviews.txt")


def own_model(
    usual: Sequence[str], label: str = "Your own model, in place of the usual"
) -> str | None:
    """Typed here, never taken from a link."""
    rights = access.rights()
    offered = [
        m for m in rights.models if m not in MODELS or (MODELS[m].labels and not MODELS[m].language)
    ]
    hint = "A built-in name, a Hub id or a folder" if rights.own_machine else None
    model = st.selectbox(
        label, offered, None, accept_new_options=rights.own_machine, placeholder=hint, width=420
    )
    for needed in () if model else usual:
        settings.listed(needed)
    return model


def model_label(model: str) -> str:
    return SENTIMENT_MODELS.get(model, model)


def corpus(record: Record) -> str:
    return (
        state.segments(
            "Corpus",
            "corpus",
            {name: name for name in record["corpora"]},
            ("pick",),
            label_visibility="collapsed",
        )
        if len(record["corpora"]) > 1
        else next(iter(record["corpora"]))
    )
