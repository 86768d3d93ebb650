"""The interaction heatmap, and other word-by-word matrices."""

from collections.abc import Callable, Iterable

import numpy as np
import plotly.graph_objects as go

from fidam_core.arrays import Floats
from fidam_core.example import Link
from fidam_core.figures import style
from fidam_core.figures.style import Scale, Spec, literal, number
from fidam_core.metrics.arr import row_ranks, strength
from fidam_core.results.explanation import Explanation

HEIGHT = 500
LABEL = 14  # letters of a word on an axis
SURE = 1.96  # standard errors from zero
WIDTH = 0.84  # the matrix's share; the main effects have the rest


def scale_of(*results: Explanation) -> Scale:
    """One scale for all of these, so that they can be compared."""
    largest = [np.abs(result.matrix).max() for result in results]
    return Scale.of(largest, signed=any(result.method.signed for result in results))


def heatmap(
    result: Explanation,
    scale: Scale | None = None,
    selected: Link | None = None,
    height: int = HEIGHT,
) -> go.Figure:
    """Links are outlined, a dot marks each row's strongest pair, and doubtful cells are faded."""
    scale, matrix, words = scale or scale_of(result), result.matrix, result.words
    towards = _towards(result) if result.method.signed else ("", "strong")
    legend = scale.legend(result.method.score, *towards, x=WIDTH / 2)
    traces = [_cells(matrix, scale, name="scores", colorbar=legend)]
    if (doubtful := np.abs(matrix) < SURE * result.stderr).any():
        traces[0] |= {"opacity": 0.25, "showscale": False}
        traces.append(
            _cells(np.where(doubtful, np.nan, matrix), scale, name="sure", colorbar=legend)
        )
    traces += [
        _outlines(result.links, name="links", line={"color": style.GREEN, "width": 3}),
        _dots(result, scale),
        _main_effects(result),
        _hovers(words, lambda i, j: _describe(result, i, j)),
    ]
    if result.scores.islands:
        blocks = [island for island in result.scores.islands if len(island) > 1]
        numbers = {(word, word): str(k) for k, island in enumerate(blocks, 1) for word in island}
        traces.insert(-1, _written(numbers, len(words), "islands"))
    if selected:
        chosen = {"color": style.GREY, "width": 2, "dash": "2px,2px"}
        traces.insert(-1, _outlines([selected], 0.33, name="selected", line=chosen))
    layout = _square(words, height)
    layout["xaxis"]["domain"] = [0, WIDTH]
    name = result.method.main_effect.replace(" ", "<br>", 1)
    layout["xaxis2"] = style.axis(
        domain=[WIDTH + 0.02, 1],
        anchor="y",
        showticklabels=False,
        zeroline=True,
        zerolinecolor=style.FAINT,
    )
    layout["annotations"] = [
        {"text": name, "x": 1, "xanchor": "right", "y": 0, "yanchor": "top", "showarrow": False}
        | {"xref": "paper", "yref": "paper", "align": "right", "font": {"size": style.FONT - 2}}
    ]
    return style.figure(traces, **layout)


def plain_matrix(
    words: list[str], matrix: Floats, scale: Scale, legend: Spec, height: int = HEIGHT
) -> go.Figure:
    traces = [
        _cells(matrix, scale, name="scores", colorbar=legend),
        _hovers(words, lambda i, j: number(matrix[i, j], scale.signed)),
    ]
    return style.figure(traces, **_square(words, height))


def strengths_figure(result: Explanation) -> go.Figure:
    """Archipelago's first step, which often finds the links that its island scores then blur."""
    assert result.scores.strengths is not None
    scale = Scale.of(result.scores.strengths, signed=False)
    legend = scale.legend("detection strength", positive="strong")
    return plain_matrix(result.words, result.scores.strengths, scale, legend)


def ranks_figure(result: Explanation) -> go.Figure:
    """The paper's Figure 2: each row's ranks, and the relative rank of its link."""
    words, n, agreement = result.words, len(result.words), result.agreement
    ranks, scale = row_ranks(strength(result.matrix, result.rank_by)), Scale(1.7 * n, signed=False)
    digits = {(i, j): f"{rank:g}" for (i, j), rank in np.ndenumerate(ranks) if n <= 32}
    traces = [
        _cells(ranks, scale, name="ranks", showscale=False),
        _written(digits, n, "digits"),
        _outlines(agreement.links, name="links", line={"color": style.GREEN, "width": 3}),
        _hovers(words, lambda i, j: f"rank {ranks[i, j]:g} of {n - 1}"),
    ]
    layout = _square(words, min(HEIGHT, 90 + 34 * n))
    layout["margin"] |= {"r": 84, "b": 4}
    layout["annotations"] = [
        {"text": ", ".join(f"{ranks[i, j]:g}/{n - 1}" for i, j in agreement.links if i == row)}
        | {"x": 1, "xref": "paper", "xanchor": "left", "y": row, "showarrow": False}
        for row in sorted({i for i, _ in agreement.links})
    ]
    return style.figure(traces, **layout)


def _towards(result: Explanation) -> tuple[str, str]:
    verdict = result.verdict
    return (
        f"towards {style.shorten(verdict.opposite, 18)}",
        f"towards {style.shorten(verdict.target, 18)}",
    )


def _square(words: list[str], height: int) -> Spec:
    labels, n = [literal(word, LABEL) for word in words], len(words)
    font = {"size": style.FONT + 1 if n <= 16 else style.FONT - 1 if n <= 28 else style.FONT - 3}
    angle = 0 if max(map(len, words)) <= 2 else -45 if n <= 20 else -90
    return {
        "height": max(height, 150 + 12 * n),
        "xaxis": style.labelled_axis(labels, side="top", tickangle=angle, tickfont=font),
        "yaxis": style.labelled_axis(labels, backwards=True, tickfont=font, ticklabelstandoff=4),
        "margin": {"l": 4, "r": 4, "t": 4, "b": 62},
        "hoverdistance": 60,
    }


def _cells(matrix: Floats, scale: Scale, **more: object) -> Spec:
    gap = 2 if len(matrix) <= 24 else 1
    return {
        "type": "heatmap",
        "z": [[None if np.isnan(value) else value for value in row] for row in matrix.tolist()],
        "zmin": scale.low,
        "zmax": scale.limit,
        "colorscale": scale.stops,
        "xgap": gap,
        "ygap": gap,
        "hoverinfo": "skip",
        **more,
    }


def _outlines(cells: Iterable[Link], half: float = 0.46, **more: object) -> Spec:
    x: list[float | None] = []
    y: list[float | None] = []
    for i, j in cells:
        x += [j - half, j + half, j + half, j - half, j - half, None]
        y += [i - half, i - half, i + half, i + half, i - half, None]
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "hoverinfo": "skip", **more}


def _written(texts: dict[Link, str], n: int, name: str) -> Spec:
    """Text in cells, in the page's own colour. A heatmap's own text is dark on any page."""
    return {"type": "scatter", "mode": "text", "name": name, "hoverinfo": "skip"} | {
        "x": [j for _, j in texts],
        "y": [i for i, _ in texts],
        "text": list(texts.values()),
        "textfont": {"size": style.FONT if n <= 20 else 9},
    }


def _dots(result: Explanation, scale: Scale) -> Spec:
    strengths = strength(result.matrix, result.rank_by).copy()
    np.fill_diagonal(strengths, -np.inf)
    best = strengths == strengths.max(1, keepdims=True)
    rows, columns = np.nonzero(best & (best.sum(1) == 1)[:, None] & (len(best) > 2))
    inks = [scale.ink(value).get("color", style.GREY) for value in result.matrix[rows, columns]]
    marker = {"size": 6 if len(best) <= 28 else 4, "color": inks}
    return {"type": "scatter", "mode": "markers", "name": "strongest", "marker": marker} | {
        "x": columns.tolist(),
        "y": rows.tolist(),
        "hoverinfo": "skip",
        "unselected": {"marker": {"opacity": 1}},
    }


def _main_effects(result: Explanation) -> Spec:
    effects, signed = result.main_effects.tolist(), result.method.signed
    hues = [style.hue(effect, signed) for effect in effects]
    return {
        "type": "bar",
        "name": "main effects",
        "orientation": "h",
        "xaxis": "x2",
        "x": effects,
        "y": list(range(len(effects))),
        "width": 0.55,
        "marker": {"color": hues},
        "unselected": {"marker": {"opacity": 1}},
        "hoverinfo": "text",
        "hovertext": [
            f"<b>{literal(word)}</b><br>{result.method.main_effect} {number(effect, signed)}"
            for word, effect in zip(result.words, effects, strict=True)
        ],
    }


def _hovers(words: list[str], describe: Callable[[int, int], str]) -> Spec:
    names = [literal(word, 40) for word in words]
    cells = [(i, j) for i in range(len(words)) for j in range(len(words))]
    texts = [f"<b>{names[i]} \u00d7 {names[j]}</b><br>{describe(i, j)}" for i, j in cells]
    return style.hover_layer([j for _, j in cells], [i for i, _ in cells], texts, 4, name="cells")


def _describe(result: Explanation, i: int, j: int) -> str:
    error = result.stderr[i, j]
    margin = f" \u00b1 {number(SURE * error, signed=False)}" if error else ""
    return f"{result.method.score} {number(result.matrix[i, j], result.method.signed)}{margin}"
