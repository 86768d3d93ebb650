"""Tables as heatmaps, lines and bars, for corpora, studies and lessons."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from fidam_core.arrays import Floats
from fidam_core.figures import style
from fidam_core.figures.style import Scale, Spec, literal

Cell = tuple[float | None, str, str]  # what colours it, what is written in it, and its hover
CONTROLS = {
    "chance": (style.GREY, "dot"),
    "nearness": (style.GREEN, "dash"),
    "5%": (style.GREY, "dot"),
}


def table_figure(
    rows: Sequence[str], columns: Sequence[str], cells: Mapping[tuple[int, int], Cell], scale: Scale
) -> go.Figure:
    """A table with coloured cells that can be clicked. Labels break at a newline."""
    values = [
        [cells.get((i, j), (None,))[0] for j in range(len(columns))] for i in range(len(rows))
    ]
    x, y = [j for _, j in cells], [i for i, _ in cells]
    lines = max((text.count("\n") + 1 for _, text, _ in cells.values()), default=1)
    traces: list[Spec] = [
        {"type": "heatmap", "name": "table", "z": values, "zmin": scale.low, "zmax": scale.limit}
        | {
            "colorscale": scale.stops,
            "showscale": False,
            "xgap": 3,
            "ygap": 3,
            "hoverinfo": "skip",
        },
        style.hover_layer(
            list(x), list(y), [_lines(hover) for *_, hover in cells.values()], 4, name="cells"
        ),
    ]
    return style.figure(
        traces,
        height=50 + (14 + 18 * lines) * len(rows),
        meta={"least_width": 130 + 62 * len(columns)},
        hoverdistance=60,
        xaxis=style.labelled_axis(
            list(map(_lines, columns)), side="top", tickangle=0, tickfont={"size": style.FONT - 1}
        ),
        yaxis=style.labelled_axis(list(map(_lines, rows)), backwards=True, ticklabelstandoff=4),
        annotations=[
            {
                "x": j,
                "y": i,
                "text": _lines(text),
                "showarrow": False,
                "font": scale.ink(value or 0),
            }
            for (i, j), (value, text, _) in cells.items()
        ],
    )


def series_figure(
    x: Sequence[Any],
    series: Mapping[str, Sequence[float | None]],
    titles: tuple[str, str],
    kind: str = "lines",
    height: int = 300,
    **y_axis: Any,
) -> go.Figure:
    """`kind` is "lines", "markers" or "bars". Controls always look the same."""
    named = any(isinstance(value, str) for value in x)
    places = list(range(len(x))) if named else list(x)
    traces: list[Spec] = []
    for k, (name, values) in enumerate(series.items()):
        colour, dash = CONTROLS.get(name, (style.SERIES[k % len(style.SERIES)], "solid"))
        trace: Spec = {
            "name": literal(name),
            "x": places,
            "y": list(values),
            "marker": {"color": colour},
        }
        if kind == "bars":
            if len(series) == 1:
                trace["marker"] = {"color": [style.hue(value or 0) for value in values]}
            traces.append(trace | {"type": "bar"})
        else:
            mode = "lines+markers" if kind == "lines" else kind
            traces.append(
                trace | {"type": "scatter", "mode": mode, "line": {"color": colour, "dash": dash}}
            )
    along = style.labelled_axis([literal(v, 24) for v in x]) if named else style.axis()
    grid = {"showgrid": True, "gridcolor": "rgba(134,140,152,0.2)", "hoverformat": ".3g"}
    return style.figure(
        traces,
        height=height,
        showlegend=len(series) > 1,
        legend={"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        xaxis=along | {"title": {"text": literal(titles[0])}},
        yaxis=style.axis(title={"text": literal(titles[1])}, **grid, **y_axis),
        margin={"l": 4, "r": 8, "t": 30, "b": 4},
    )


def scatter_with_fits(x: Floats, y: Floats, whole: Floats, rest: Floats) -> go.Figure:
    """Points, the last of them picked out, and the lines fitted with and without it."""
    ends = [int(x.argmin()), int(x.argmax())]
    fits = {"without the point": rest[ends].tolist(), "with it": whole[ends].tolist()}
    figure = series_figure(x[ends].tolist(), fits, ("", ""), height=290, range=[-0.7, 12.7])
    colours = [style.GREY] * (len(x) - 1) + [style.ORANGE]
    marker = {"color": colours, "size": [8] * (len(x) - 1) + [15]}
    figure.update_traces(mode="lines").update_xaxes(range=[-0.5, 12.5])
    return figure.add_scatter(
        x=x.tolist(), y=y.tolist(), mode="markers", marker=marker, showlegend=False
    )


def _lines(text: str) -> str:
    return literal(text).replace("\n", "<br>")
