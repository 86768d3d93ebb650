"""Generate, corrupt or type a string, and see it against its grammar."""

from dataclasses import replace

import streamlit as st

from fidam_core.examples import STRINGS
from fidam_core.languages.builtin import LANGUAGES
from fidam_core.models import FORMAL_MODELS
from pages.parts import explorer, settings, strings

with st.sidebar:
    chosen = settings.model(FORMAL_MODELS)
    assert chosen and chosen.language
    options = settings.options(chosen)

language = LANGUAGES[chosen.language]
string, original = strings.choose(language, STRINGS[chosen.language])
explorer.show(string, chosen, replace(options, original=original))
with st.expander(f"The {language.name} grammar"):
    st.code(str(language.grammar), language=None)
