"""Figures and numbers as files."""

import csv
import html
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import plotly.graph_objects as go

from fidam_core.errors import InputError

#: At 3.3 inches, one column of a two-column paper, 13-pixel text is then 7.7 points.
COLUMN = 400
FIGURE_FORMATS = {"svg": "image/svg+xml", "png": "image/png", "html": "text/html"}


def for_print(figure: go.Figure) -> go.Figure:
    """On white. A heatmap is one column wide, or wider where its words need the room."""
    printed = go.Figure(figure.to_dict())
    layout = printed.layout
    if not layout.width:
        columns = len(layout.xaxis.tickvals or ())
        least = (layout.meta or {}).get("least_width")
        layout.width = least or max(COLUMN, 130 + 14 * columns)
        layout.height = layout.height if least else min(layout.height, layout.width + 20)
    layout.update(
        template="none", paper_bgcolor="white", font={"color": "#1a1d24", "family": "Arial"}
    )
    return printed


def figure_bytes(figure: go.Figure, kind: str, caption: str = "") -> bytes:
    if kind == "html":
        chart = figure.to_html(
            full_html=False, include_plotlyjs=True, config={"displaylogo": False}
        )
        page = (
            '<!doctype html><meta charset="utf-8"><title>FIDAM Explorer</title>'
            '<body style="font-family:sans-serif;max-width:62em;margin:2em auto">'
            f"<figure>{chart}<figcaption>{html.escape(caption)}</figcaption></figure>"
        )
        return page.encode()
    import kaleido  # slow to import
    from kaleido.errors import ChromeNotFoundError

    printed = for_print(figure)
    size = {"width": printed.layout.width, "height": printed.layout.height}
    options = {"format": kind, "scale": 3 if kind == "png" else 1, **size}
    try:
        return bytes(kaleido.calc_fig_sync(printed, opts=options, kopts={"mathjax": False}))
    except ChromeNotFoundError as error:
        raise InputError(NO_CHROME) from error


NO_CHROME = (
    "SVG and PNG are drawn by Chrome, Chromium or Edge, and none was found. "
    "Install one, or run plotly_get_chrome. HTML needs no browser."
)


def can_print() -> bool:
    from choreographer.browsers import Chromium

    return Chromium.find_browser(skip_local=False) is not None


def csv_bytes(rows: Sequence[Mapping[str, Any]]) -> bytes:
    """For spreadsheets. Text that one would run as a formula gains a leading apostrophe."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows({name: _as_text(value) for name, value in row.items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _as_text(value: Any) -> Any:
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return "'" + value if risky else value


def check_suffix(path: Path) -> str:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in (*FIGURE_FORMATS, "csv", "json"):
        raise InputError(f"{path.name} must end in .svg, .png, .html, .csv or .json.")
    return kind


def save_figure(result: Any, path: str | Path) -> None:
    """Save what `explain` or `ls_tree` returned. The ending chooses the format."""
    kind = check_suffix(path := Path(path))
    if kind in FIGURE_FORMATS:
        content = figure_bytes(result.figure(), kind, result.caption())
    else:
        content = csv_bytes(result.rows()) if kind == "csv" else result.to_json().encode()
    try:
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error
