"""Typing, generating and corrupting a string of a formal language."""

import numpy as np
import streamlit as st

from fidam_core.errors import InputError
from fidam_core.languages.language import Language
from pages.parts import explorer, state


def line(label: str, default: str, placeholder: str | None = None, shown: bool = False) -> str:
    """A box for symbols, set wide so that brackets can be counted."""
    with st.container(key="symbols"):
        visibility = "visible" if shown else "collapsed"
        settings = {"label_visibility": visibility, "placeholder": placeholder}
        return state.line(label, "text", default, explorer.OF_INPUT, **settings)


def choose(language: Language, default: str) -> tuple[str, str | None]:
    """The string, and the well-formed one that it was corrupted from."""
    with st.container(horizontal=True, vertical_alignment="center"):
        string = line("String", default, placeholder=f"Symbols: {' '.join(language.alphabet)}")
        lengths = {str(n): f"{n} symbols" for n in language.lengths}
        usual = str(min(language.lengths, key=lambda n: abs(n - 10)))
        length = int(
            state.select(
                "Length", "length", lengths, usual, label_visibility="collapsed", width=135
            )
        )
        st.button("Generate", icon=":material/casino:", on_click=_generate, args=(language, length))
        original = state.get("original") or None
        st.button(
            "Corrupt",
            icon=":material/bolt:",
            on_click=_corrupt,
            args=(language, original or string),
            disabled=not _well_formed(language, original or string),
            help="Flip or swap symbols of a well-formed string.",
        )
    return string, original


def _well_formed(language: Language, string: str) -> bool:
    try:
        return bool(string.strip()) and language.accepts(string)
    except InputError:
        return False


def _generate(language: Language, length: int) -> None:
    string = language.generate(length, 1, np.random.default_rng())[0]
    state.put(**dict.fromkeys(explorer.OF_INPUT) | {"text": language.write(string)})


def _corrupt(language: Language, original: str) -> None:
    broken, found = language.corrupt(
        language.read(original)[None], np.random.default_rng(), flips=1
    )
    if found[0]:
        state.put(
            **dict.fromkeys(explorer.OF_INPUT)
            | {"text": language.write(broken[0]), "original": original}
        )
