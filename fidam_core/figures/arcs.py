"""Arcs between words, stacked so that none runs through another's label."""

from collections.abc import Sequence

import plotly.graph_objects as go

from fidam_core.example import Example, Link
from fidam_core.figures import style
from fidam_core.figures.canvas import WIDTH, WORD, Canvas, Place
from fidam_core.figures.style import Scale
from fidam_core.metrics.induced import Induced
from fidam_core.results.explanation import Explanation


def levels(links: Sequence[Link]) -> dict[Link, int]:
    """Each arc stands one above every shorter arc that it overlaps."""
    found: dict[Link, int] = {}
    for link in sorted(links, key=lambda link: abs(link[0] - link[1])):
        under = (
            level
            for other, level in found.items()
            if min(other) < max(link) and min(link) < max(other)
        )
        found[link] = 1 + max(under, default=0)
    return found


def arc(canvas: Canvas, link: Link, out: float, gap: float = 0) -> list[list[Place]]:
    """From a word to its head at the height `out`, in two halves around a gap for its label."""
    start, end = (canvas.along[word] for word in link)
    way, side = (1 if end > start else -1), (1 if out > 0 else -1)
    end -= 6 * way  # leaves the middle of the head free for its own arrow
    middle, foot, bend = (start + end) / 2, side * (canvas.row + 3), 4
    return [
        [(x, foot), (x, out - side * bend), (x + w * bend, out), (middle - w * gap, out)]
        for x, w in ((start, way), (end, -way))
    ]


def induced_figure(result: Explanation, induced: Induced, width: float = WIDTH) -> go.Figure:
    """The tree that the scores imply on one side of the words, and the links on the other."""
    canvas, links = _row(result.words, width), {(min(link), max(link)) for link in result.links}
    _draw(canvas, induced.edges, 1, links)
    _draw(canvas, sorted(links), -1, set(induced.edges))
    return canvas.figure()


def links_figure(example: Example, width: float = WIDTH) -> go.Figure:
    canvas = _row(example.words, width)
    _draw(canvas, example.links, 1, set(example.links))
    return canvas.figure()


def _row(words: Sequence[str], width: float) -> Canvas:
    canvas = Canvas(words, width)
    for along, word in zip(canvas.along, words, strict=True):
        canvas.box((along, 0), word, 0, Scale(1), longest=WORD)
    return canvas


def _draw(canvas: Canvas, edges: Sequence[Link], side: int, green: set[Link]) -> None:
    heights = {edge: side * (canvas.row + 6 + 15 * level) for edge, level in levels(edges).items()}
    for solid, colour, dash in ((True, style.GREEN, "solid"), (False, style.GREY, "dot")):
        arcs = [arc(canvas, edge, out) for edge, out in heights.items() if (edge in green) == solid]
        canvas.lines([half for halves in arcs for half in halves], colour, width=2, dash=dash)
