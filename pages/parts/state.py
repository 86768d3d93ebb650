"""The URL holds each page's whole state. These widgets read it, check it and write it.

Streamlit's own binding drops a bad value silently, and puts menus' labels in the link, not names.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from fidam_core.errors import InputError
from fidam_core.options import whole_number
from pages.parts.text import plain


def begin(page: str) -> None:
    """The browser's URL is read on arrival, and after Back or Forward.

    At other times it may lag behind quick changes, and believing it would undo them.
    """
    context, given = get_script_run_ctx(), st.query_params.to_dict()
    if st.session_state.get("page") != page or (context and context.is_history_navigation):
        st.session_state.update(page=page, url=given, arrived_at=given)
    elif not given == st.session_state["url"] == st.session_state["arrived_at"]:
        put()  # again, since an interrupted redraw loses its messages to the browser
    st.session_state["notices"] = st.container()
    if get("presenting") == "1":
        st.session_state["presenting"] = True


def get(name: str, default: str = "") -> str:
    value: str = st.session_state["url"].get(name, default)
    return value


def put(**values: object) -> None:
    """Set these in the URL, or remove them if None."""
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


def bound(
    name: str, value: Any, clears: Sequence[str] = (), store: Callable[[Any], Any] = lambda v: v
) -> dict[str, Any]:
    """The key and callback for a widget whose default is `value`.

    A change also removes from the URL what it `clears`. Where the URL has moved on without the
    widget, the widget gets a new key: a value pushed to the old one is lost if two redraws merge.
    """
    editions: dict[str, int] = st.session_state.setdefault("editions", {})
    if st.session_state.get(f"widget-{name}-{editions.setdefault(name, 0)}", value) != value:
        editions[name] += 1
    edition, drawn_for = editions[name], get(name)
    key = f"widget-{name}-{edition}"

    def changed() -> None:
        # A late poll can bring back a widget that has gone, and Streamlit calls that a change.
        now = st.session_state[key]
        if editions[name] == edition and (now, get(name)) != (value, drawn_for):
            put(**dict.fromkeys(clears) | {name: store(now)})

    return {"key": key, "on_change": changed}


def select(
    label: str,
    name: str,
    options: Mapping[str, str],
    default: str | None = None,
    clears: Sequence[str] = (),
    why: str | None = None,
    widget: Callable[..., Any] = st.selectbox,
    **settings: Any,
) -> str:
    value = one_of(name, list(options), next(iter(options)) if default is None else default, why)
    index, binding = list(options).index(value), bound(name, value, clears)
    widget(label, options, index, options.__getitem__, **binding, **settings)
    return value


def segments(
    label: str, name: str, options: Mapping[str, str], clears: Sequence[str] = (), **settings: Any
) -> str:
    value = one_of(name, list(options), next(iter(options)))
    binding = bound(name, value, clears)
    st.segmented_control(
        label,
        options,
        default=value,
        format_func=options.__getitem__,
        required=True,
        **binding,
        **settings,
    )
    return value


def line(
    label: str, name: str, default: str = "", clears: Sequence[str] = (), **settings: Any
) -> str:
    value = get(name, default)
    st.text_input(label, value, autocomplete="off", **bound(name, value, clears), **settings)
    return value


def switch(label: str, name: str, **settings: Any) -> bool:
    on = get(name) == "1"
    st.toggle(label, on, **bound(name, on, store=lambda value: 1 if value else None), **settings)
    return on


def number(label: str, name: str, kind: str, **settings: Any) -> Any:
    """A whole number of a kind in `options.RANGES`, or None for the default."""
    typed = line(label, name, placeholder="default", **settings).strip()
    try:
        return whole_number(kind, typed) if typed else None
    except InputError as error:
        notice(f"The {error} The default is shown.")
        return None


def slider(label: str, name: str, options: Sequence[int], default: int, **settings: Any) -> int:
    value = int(one_of(name, [str(option) for option in options], str(default)))
    if len(options) > 1:
        st.select_slider(label, options, value, **bound(name, value), **settings)
    return value


def section(label: str, name: str) -> Any:
    """An expander whose contents need computing only while it is `.open`."""
    binding = bound(name, get(name) == "1", store=lambda value: 1 if value else None)
    return st.expander(label, get(name) == "1", **binding)
