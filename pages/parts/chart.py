"""Drawing a figure, with its Export menu."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

# Plotly uses these if they are in sys.modules, and fails if a job is midway through importing one.
import pandas  # noqa: F401
import PIL.Image  # noqa: F401
import plotly.graph_objects as go
import streamlit as st

from fidam_core.figures import canvas, export, style
from fidam_core.results.explanation import Explanation
from fidam_core.results.tree import TreeScores
from pages.parts import state

LARGER = 1.25
PHONE = 360  # pixels


@dataclass(frozen=True)
class Source:
    """What stands behind a figure."""

    caption: str
    rows: Callable[[], Sequence[Mapping[str, Any]]]
    json: Callable[[], str] | None = None  # by default, the rows
    code: str = ""
    printed: Callable[[], go.Figure] | None = None  # if it differs on paper

    @classmethod
    def of(
        cls,
        result: Explanation | TreeScores,
        printed: Callable[[], go.Figure] | None = None,
        **view: Any,
    ) -> "Source":
        return cls(result.caption(), result.rows, result.to_json, result.python(**view), printed)


def tree_width() -> float:
    if "Mobi" in st.context.headers.get("User-Agent", ""):  # the server is told no window size
        return PHONE
    return canvas.WIDTH / LARGER if state.presenting() else canvas.WIDTH


def show(
    figure: go.Figure,
    name: str,
    source: Source | None = None,
    on_click: Callable[[int, int], None] | None = None,
) -> None:
    """`on_click` gets a cell's row and column. A figure too wide for the screen scrolls."""
    drawn = style.enlarged(figure, LARGER) if state.presenting() else figure
    layout = drawn.to_dict()["layout"]
    least = layout.get("width") or layout.get("meta", {}).get("least_width")
    if least:
        st.html(f"<style>.st-key-{name} {{ min-width: {least}px; }}</style>")

    def clicked() -> None:
        points = [
            p
            for p in st.session_state[name].selection.points
            if p["x"] == int(p["x"]) and "label" not in p
        ]
        if points and on_click:
            on_click(int(points[0]["y"]), int(points[0]["x"]))

    with st.container(key=f"scroll-{name}"):
        st.plotly_chart(
            drawn,
            key=name,
            on_select=clicked if on_click else "ignore",
            selection_mode="points",
            config={"displayModeBar": False},
            alt=source.caption if source else None,
        )
    if source:
        export_menu(figure, name, source)


def export_menu(figure: go.Figure | None, name: str, source: Source) -> None:
    if state.presenting():
        return
    menu = st.popover(
        "Export",
        type="tertiary",
        icon=":material/download:",
        key=f"export-{name}",
        on_change="rerun",
    )
    body = menu.container(width=520, height=340, border=False)  # sized, so that it opens in view
    if not menu.open:
        return

    def picture(kind: str) -> bytes:
        chosen = source.printed() if source.printed and kind != "html" else figure
        return export.figure_bytes(chosen, kind, source.caption)

    files: dict[str, tuple[Callable[[], Any], str]] = {
        kind: (partial(picture, kind), mime)
        for kind, mime in export.FIGURE_FORMATS.items()
        if figure
    }
    files["csv"] = lambda: export.csv_bytes(source.rows()), "text/csv"
    files["json"] = source.json or (lambda: json.dumps(source.rows())), "application/json"
    with body:
        printable = export.can_print()
        with st.container(horizontal=True):
            for kind, (content, mime) in files.items():
                off = kind in ("svg", "png") and not printable
                st.download_button(
                    kind.upper(),
                    content,
                    f"{name}.{kind}",
                    mime,
                    key=f"{kind}-{name}",
                    on_click="ignore",
                    disabled=off,
                )
        if not printable:
            st.caption(export.NO_CHROME)
        st.caption("Caption")
        st.code(source.caption, language=None, wrap_lines=True)
        if source.code:
            st.caption("To make it again")
            st.code(
                source.code,
                "bash" if source.code.startswith("fidam") else "python",
                wrap_lines=True,
            )
