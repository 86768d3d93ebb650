"""Putting text on a page. Whatever a user typed passes through here, and stays text."""

import html
import re

import streamlit as st

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit turns these into emoji, arrows and links even when they are escaped.
_REWRITTEN = re.compile(r"(:(?=[\w+/-]+:|//)|[<>~-](?=[-=>])|www(?=\.)|\w(?=@\w))")


def plain(text: object) -> str:
    """Markdown that shows exactly this text."""
    return _PUNCTUATION.sub(r"\\\g<0>", _REWRITTEN.sub("\\1\u2060", str(text)))


def tag(name: str, content: object, css: str = "", **attributes: str) -> str:
    """HTML for an element that holds text."""
    return wrap(name, html.escape(str(content)), css, **attributes)


def wrap(name: str, inner: str, css: str = "", **attributes: str) -> str:
    """HTML for an element that holds other elements."""
    pairs = {"class": css, **attributes}.items()
    return f"<{name}{''.join(f' {k}={_quoted(v)}' for k, v in pairs if v)}>{inner}</{name}>"


def _quoted(value: str) -> str:
    return f'"{html.escape(value)}"'


def error(message: str) -> None:
    st.error(plain(message), icon=":material/error:")


def note(message: str) -> None:
    st.info(plain(message), icon=":material/info:")


def caption(message: str) -> None:
    st.caption(plain(message))
