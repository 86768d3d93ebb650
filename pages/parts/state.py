"""The URL holds each page's whole state. These widgets read it, check it and write it.

Streamlit's own binding drops a bad value silently, and puts menus' labels in the link, not names.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from fidam_core.errors import InputError
from fidam_core.options import RANGES, whole_number
from pages.parts.text import plain


def begin() -> None:
    st.session_state["url"] = st.query_params.to_dict()
    st.session_state["notices"] = st.container()
    if get("presenting") == "1":
        st.session_state["presenting"] = True


def get(name: str, default: str = "") -> str:
    value: str = st.session_state["url"].get(name, default)
    return value


def put(**values: object) -> None:
    """Set these in the URL, or remove them if None.

    It builds on the last state seen here, since a quick second change can outrun the browser's URL.
    """
    merged = st.session_state.get("url", {}) | values
    st.session_state["url"] = {
        name: str(value) for name, value in merged.items() if value is not None
    }
    st.query_params.from_dict(st.session_state["url"])


def presenting() -> bool:
    return bool(st.session_state.get("presenting"))


def present(on: bool) -> None:
    """Unlike the rest, this lasts from page to page."""
    st.session_state["presenting"] = on
    put(presenting=1 if on else None)


def notice(message: str) -> None:
    st.session_state["notices"].warning(plain(message), icon=":material/link:")


def one_of(name: str, options: Sequence[str], default: str, why: str | None = None) -> str:
    value = get(name, default)
    if value in options:
        return value
    cause = (
        why
        or f"The link asks for an unknown {name.split('-')[-1].replace('_', ' ')}, “{value[:40]}”."
    )
    notice(f"{cause} The default is shown.")
    return default


def count(name: str, kind: str) -> Any:
    """A whole number of a kind in `options.RANGES`, or None."""
    try:
        return whole_number(kind, get(name)) if get(name) else None
    except InputError as error:
        notice(f"In the link, {error} The default is shown.")
        return None


def bound(
    name: str, value: Any, clears: Sequence[str] = (), store: Callable[[Any], Any] = lambda v: v
) -> dict[str, Any]:
    """A widget's key and callback. A change also removes from the URL what it `clears`."""
    key = f"widget-{name}"
    if key not in st.session_state or st.session_state[key] != value:  # or it would undo typing
        st.session_state[key] = value
    return {
        "key": key,
        "on_change": lambda: put(**dict.fromkeys(clears) | {name: store(st.session_state[key])}),
    }


def select(
    label: str,
    name: str,
    options: Mapping[str, str],
    default: str | None = None,
    clears: Sequence[str] = (),
    why: str | None = None,
    **settings: Any,
) -> str:
    value = one_of(name, list(options), next(iter(options)) if default is None else default, why)
    st.selectbox(
        label, options, format_func=options.__getitem__, **bound(name, value, clears), **settings
    )
    return value


def segments(
    label: str, name: str, options: Mapping[str, str], clears: Sequence[str] = (), **settings: Any
) -> str:
    value = one_of(name, list(options), next(iter(options)))
    binding = bound(name, value, clears)
    st.segmented_control(
        label, options, format_func=options.__getitem__, required=True, **binding, **settings
    )
    return value


def line(
    label: str, name: str, default: str = "", clears: Sequence[str] = (), **settings: Any
) -> str:
    st.text_input(label, autocomplete="off", **bound(name, get(name, default), clears), **settings)
    return get(name, default)


def switch(label: str, name: str, **settings: Any) -> bool:
    on = get(name) == "1"
    st.toggle(label, **bound(name, on, store=lambda value: 1 if value else None), **settings)
    return on


def number(label: str, name: str, kind: str, **settings: Any) -> Any:
    value = count(name, kind)
    low, high = RANGES[kind]
    shown = high if value == "exact" else value
    st.number_input(
        label, low, high, value=None, placeholder="default", **bound(name, shown), **settings
    )
    return value


def slider(label: str, name: str, options: Sequence[int], default: int, **settings: Any) -> int:
    value = int(one_of(name, [str(option) for option in options], str(default)))
    if len(options) > 1:
        st.select_slider(label, options, **bound(name, value), **settings)
    return value


def section(label: str, name: str) -> Any:
    """An expander whose contents need computing only while it is `.open`."""
    binding = bound(name, get(name) == "1", store=lambda value: 1 if value else None)
    return st.expander(label, **binding)
