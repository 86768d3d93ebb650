"""A surface for drawing trees, in pixels, so that no label can overlap another.

A place is (along, out): along the row of words, and outwards from it. The words run left to right
where they fit in the width, and otherwise down the page, where there is always room.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import plotly.graph_objects as go

from fidam_core.figures import style
from fidam_core.figures.style import Scale, Spec, literal, shorten, text_width

WIDTH = 980
WORD, LABEL = 18, 9  # the most letters drawn
LEAST = 26  # the narrowest box
BOX = 24  # a box's height
LEGEND = 58
Place = tuple[float, float]


def box_width(text: str, longest: int = LABEL) -> float:
    return text_width(shorten(text, longest)) + 12


@dataclass
class Canvas:
    words: Sequence[str]
    width: float = WIDTH
    between: Sequence[float] = ()  # the least distance from each word to the next
    traces: list[Spec] = field(default_factory=list)
    boxes: list[Spec] = field(default_factory=list)
    hovers: list[tuple[float, float, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        widths = [max(box_width(word, WORD), 38) + 5 for word in self.words]
        gaps = [(a + b) / 2 for a, b in pairwise(widths)]
        gaps = [max(pair) for pair in zip(gaps, self.between or gaps, strict=True)]
        natural = sum(gaps) + (widths[0] + widths[-1]) / 2 + 16
        self.upright = natural <= self.width
        if self.upright:
            stretch = min(1.6, self.width / natural)
            self.along = list(
                accumulate((gap * stretch for gap in gaps), initial=widths[0] / 2 + 8)
            )
            self.length = self.along[-1] + widths[-1] / 2 + 8
        else:
            self.along = [(i + 0.5) * (BOX + 3) for i in range(len(self.words))]
            self.length = (BOX + 3) * len(self.words)
        #: How far the row of words reaches to each side.
        self.row = BOX / 2 if self.upright else max(widths) / 2
        self.reach = [-self.row, self.row]

    def half(self, text: str, longest: int = LABEL) -> float:
        """How far a box reaches outwards from its centre."""
        return BOX / 2 if self.upright else max(LEAST + 6, box_width(text, longest)) / 2

    def step(self, labels: Iterable[str], gap: float) -> float:
        """The distance between two levels of such labels."""
        return 2 * max(map(self.half, labels), default=0) + gap

    def box(
        self,
        place: Place,
        text: str,
        value: float | None,
        scale: Scale,
        hover: str = "",
        longest: int = LABEL,
    ) -> None:
        """A label, on the colour of its `value` if it has one."""
        x, y = self._xy(place, self.half(text, longest))
        box: Spec = {"x": x, "y": y, "text": literal(text, longest), "showarrow": False}
        box["font"] = {"size": style.FONT - 2}
        if value is not None:
            box |= {"bgcolor": scale.colour(value), "bordercolor": style.FAINT, "borderpad": 2}
            box |= {"width": LEAST} if box_width(text, longest) < LEAST else {}
            box["font"] = {"size": style.FONT, **scale.ink(value)}
        self.boxes.append(box)
        if hover:
            self.hovers.append((x, y, hover))

    def lines(
        self, paths: Iterable[Sequence[Place]], colour: str = style.FAINT, **line: object
    ) -> None:
        points = [p for path in paths for p in [*map(self._xy, path), (None, None)]]
        self.traces.append(
            {"type": "scatter", "mode": "lines", "hoverinfo": "skip"}
            | {"x": [x for x, _ in points], "y": [y for _, y in points]}
            | {"line": {"color": colour, "width": 1.4, **line}}
        )

    def arrows(self, tips: Sequence[Place], colours: Sequence[str]) -> None:
        """Heads that point at the words."""
        points = [self._xy(tip) for tip in tips]
        symbol = "triangle-down" if self.upright else "triangle-right"
        self.traces.append(
            {"type": "scatter", "mode": "markers", "hoverinfo": "skip"}
            | {"x": [x for x, _ in points], "y": [y for _, y in points]}
            | {"marker": {"symbol": symbol, "size": 8, "color": list(colours)}}
        )

    def figure(self, legends: Sequence[tuple[Scale, str, str, str]] = ()) -> go.Figure:
        """Each legend is a scale, its title, and the names of its two ends."""
        low, high = self.reach[0] - 4, self.reach[1] + 4
        across, down = (
            ([0, self.length], [low, high]) if self.upright else ([-high, -low], [self.length, 0])
        )
        width = max(across[1] - across[0], min(self.width, 250 * len(legends)))
        middle = sum(across) / 2
        stacked = width < 240 * len(legends)  # side by side, their words would touch
        below = LEGEND * (len(legends) if stacked else bool(legends))
        height = max(40, abs(down[1] - down[0]) + below)
        bars = [
            {"type": "scatter", "mode": "markers", "x": [None], "y": [None], "hoverinfo": "skip"}
            | {
                "marker": {
                    "color": [0],
                    "cmin": scale.low,
                    "cmax": scale.limit,
                    "colorscale": scale.stops,
                    "showscale": True,
                    "colorbar": scale.legend(
                        *names,
                        x=0.5 if stacked else (k + 0.5) / len(legends),
                        y=stacked * (len(legends) - 1 - k) * LEGEND / height,
                        len=min(200, 0.55 * width / (1 if stacked else len(legends))),
                        lenmode="pixels",
                    ),
                }
            }
            for k, (scale, *names) in enumerate(legends)
        ]
        x, y = [x for x, _, _ in self.hovers], [y for _, y, _ in self.hovers]
        texts = [text for _, _, text in self.hovers]
        return style.figure(
            [*self.traces, *bars, style.hover_layer(x, y, texts, BOX, name="nodes")],
            height=height,
            width=round(width),
            xaxis=style.axis(visible=False, range=[middle - width / 2, middle + width / 2]),
            yaxis=style.axis(visible=False, range=down),
            annotations=self.boxes,
            margin={"l": 0, "r": 0, "t": 0, "b": below, "autoexpand": False},
        )

    def _xy(self, place: Place, half: float = 0) -> tuple[float, float]:
        along, out = place
        self.reach = [min(self.reach[0], out - half), max(self.reach[1], out + half)]
        return (along, out) if self.upright else (-out, along)
