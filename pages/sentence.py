"""Type or pick a sentence, and see its heatmap, both trees and ARR."""

from dataclasses import replace

import streamlit as st

from fidam_core.examples import SENTENCE_MODELS, SENTENCES, first_input
from fidam_core.figures.style import shorten
from fidam_core.models import ENGLISH_MODELS
from fidam_core.studies import SENTIMENT_MODELS
from pages.parts import explorer, parse_editor, settings, state, text


def use_example() -> None:
    kind, sentence = st.session_state["example"]
    changes = dict.fromkeys(explorer.OF_INPUT) | {"text": sentence}
    current = state.get("model", "sentiment")
    wanted = SENTENCE_MODELS.get(kind, current if current in SENTIMENT_MODELS else "sentiment")
    if wanted != current:
        changes |= dict.fromkeys(settings.OF_MODEL) | {"model": wanted}
    state.put(**changes)


with st.sidebar:
    chosen = settings.model(ENGLISH_MODELS)
    options = settings.options(chosen) if chosen else None

if chosen and options:
    with st.container(horizontal=True):
        default = first_input(chosen.model, chosen.language)
        sentence = state.line(
            "Sentence",
            "text",
            default,
            explorer.OF_INPUT,
            label_visibility="collapsed",
            placeholder="Type a sentence, or paste a review",
        )
        st.menu_button(
            "Examples",
            [(kind, example) for kind, group in SENTENCES.items() for example in group],
            format_func=lambda item: f"**{item[0]}:** {text.plain(shorten(item[1], 50))}",
            key="example",
            on_click=use_example,
        )
    found = explorer.show(sentence, chosen, replace(options, parse=state.get("parse") or None))
    parse_editor.show(found[0].example if found else None)
