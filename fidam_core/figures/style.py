"""Colours, text and layout that every figure shares.

Weak scores are drawn nearly transparent, not white, so one scale serves light and dark pages.
"""

import html
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

Spec = dict[str, Any]

BLUE, ORANGE, PURPLE, GREEN = "#1c6ccc", "#cc5200", "#8046c8", "#00b07c"
GREY, FAINT = "#868c98", "rgba(134,140,152,0.45)"
SERIES = (BLUE, ORANGE, GREEN, PURPLE, GREY)
FONT = 13
_RGB = {BLUE: (28, 108, 204), ORANGE: (204, 82, 0), PURPLE: (128, 70, 200)}
_NEUTRAL = (134, 140, 152)


@dataclass(frozen=True)
class Scale:
    """Blue above zero and orange below, which colour-blind readers can tell apart; or purple."""

    limit: float
    signed: bool = True

    @classmethod
    def of(cls, values: Any, signed: bool = True) -> "Scale":
        return cls(float(np.abs(np.asarray(values, dtype=float)).max(initial=0)) or 1.0, signed)

    @property
    def low(self) -> float:
        return -self.limit if self.signed else 0.0

    def strength(self, value: float) -> float:
        return min(1.0, abs(value) / self.limit)

    def colour(self, value: float) -> str:
        share = self.strength(value)
        red, green, blue = (
            round(grey + (full - grey) * min(1, 10 * share))
            for grey, full in zip(_NEUTRAL, _RGB[hue(value, self.signed)], strict=True)
        )
        return f"rgba({red},{green},{blue},{0.07 + 0.93 * share:.3f})"

    def ink(self, value: float) -> Spec:
        """Text on a strong colour is white. On a weak one it is the page's own."""
        return {"color": "white"} if self.strength(value) > 0.62 else {}

    @property
    def stops(self) -> list[tuple[float, str]]:
        places = (0, 0.45, 0.5, 0.55, 1) if self.signed else (0, 0.1, 1)
        return [(at, self.colour(self.low + at * (self.limit - self.low))) for at in places]

    def legend(self, title: str, negative: str = "", positive: str = "", **place: Any) -> Spec:
        """A colour bar whose ends are named in words."""
        ends = [(self.low, negative if self.signed else ""), (self.limit, positive)]
        low, high = (
            number(v, self.signed) + f"<br>{literal(name)}" * bool(name) for v, name in ends
        )
        return {
            "orientation": "h",
            "tickvals": [self.low, (self.low + self.limit) / 2, self.limit],
            "ticktext": [low, literal(title), high],
            "tickangle": 0,
            "tickfont": {"size": FONT - 1},
            "thickness": 9,
            "outlinewidth": 0,
            "len": 0.55,
            "xanchor": "center",
            "yref": "container",
            "y": 0,
            "yanchor": "bottom",
            "ypad": 4,
            **place,
        }


def hue(value: float, signed: bool = True) -> str:
    return PURPLE if not signed else BLUE if value > 0 else ORANGE


def literal(text: object, longest: int | None = None) -> str:
    """Escapes text so that Plotly draws it as typed. Every label passes through here."""
    return html.escape(shorten(str(text), longest), quote=False).replace("$", "&#36;")


def shorten(text: str, longest: int | None) -> str:
    return text if longest is None or len(text) <= longest else text[: longest - 1] + "\u2026"


def number(value: float, signed: bool = True) -> str:
    size = abs(value)
    digits = (
        f"{size:.2g}"
        if not 0.01 <= size < 1e5
        else f"{size:.{2 if size < 10 else 1 if size < 100 else 0}f}"
    )
    return ("\u2212" if value < 0 else "+" if signed and value > 0 else "") + digits


def text_width(text: str, size: float = FONT) -> float:
    """A generous guess in pixels, since the font is the reader's."""

    def ems(letter: str) -> float:
        if unicodedata.east_asian_width(letter) in "WF":
            return 1.3
        if letter in "mwMW@%":
            return 0.92
        return 0.34 if letter in "iljtfr.,:;'!|()[] " else 0.7 if letter.isupper() else 0.58

    return size * sum(map(ems, text))


def axis(**settings: Any) -> Spec:
    """An axis with no lines of its own, that dragging cannot zoom."""
    bare = {"showgrid": False, "zeroline": False, "showline": False, "ticks": ""}
    return {**bare, "fixedrange": True, "automargin": True, **settings}


def labelled_axis(labels: list[str], backwards: bool = False, **settings: Any) -> Spec:
    """Numbers with tick text. Plotly would merge repeated labels on a category axis."""
    extent = [-0.5, len(labels) - 0.5]
    return axis(
        tickmode="array",
        tickvals=list(range(len(labels))),
        ticktext=labels,
        range=extent[::-1] if backwards else extent,
        **settings,
    )


def hover_layer(x: list[float], y: list[float], texts: list[str], size: float, **more: Any) -> Spec:
    """Invisible markers that carry the hover text, and deliver clicks as a heatmap cannot."""
    clear = {"marker": {"opacity": 0}}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "hovertext": texts,
        "hoverinfo": "text",
        "marker": {"size": size, "symbol": "square", "opacity": 0, "color": GREY},
        "selected": clear,
        "unselected": clear,
        **more,
    }


def figure(traces: list[Spec], height: float, **layout: Any) -> go.Figure:
    """Plotly's validation costs more than the rest of a redraw, so the tests do it instead."""
    settings = {
        "height": round(height),
        "font": {"size": FONT},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "showlegend": False,
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
        "dragmode": False,
        "margin": {"l": 4, "r": 4, "t": 4, "b": 4},
        **layout,
    }
    return go.Figure({"data": traces, "layout": settings}, _validate=False)


def enlarged(original: go.Figure, factor: float) -> go.Figure:
    """The figure with larger type, for a projector. One laid out in pixels grows as a whole."""

    def grow(item: Any, in_font: bool = False) -> Any:
        if isinstance(item, list | tuple):
            return [grow(part) for part in item]
        if not isinstance(item, dict):
            return item
        return {
            key: value * factor if in_font and key == "size" else grow(value, key.endswith("font"))
            for key, value in item.items()
        }

    spec = grow(original.to_dict())
    layout = spec["layout"]
    layout["margin"]["b"] *= factor
    if "width" in layout:
        layout |= {side: round(layout[side] * factor) for side in ("width", "height")}
    return go.Figure(spec, _validate=False)
