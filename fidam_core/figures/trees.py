"""Constituency and dependency trees, coloured by Cook score."""

from dataclasses import dataclass

import plotly.graph_objects as go

from fidam_core.example import ROOT
from fidam_core.figures import style
from fidam_core.figures.arcs import arc, levels
from fidam_core.figures.canvas import BOX, WIDTH, WORD, Canvas, box_width
from fidam_core.figures.heatmap import scale_of
from fidam_core.figures.style import Scale, literal, number
from fidam_core.methods.ls_tree import Node
from fidam_core.results.explanation import Explanation
from fidam_core.results.tree import TreeScores
from fidam_core.tables import look_up

SCORES = {
    "signed": "How much a phrase adds beyond its parts, and towards which class.",
    "absolute": "How far a phrase moves the word values, in any direction.",
}


def scales_of(score: str, *results: TreeScores) -> tuple[Scale, Scale]:
    """For phrases and for words. Words often score far higher, and would wash the phrases out."""
    nodes = [node for result in results for node in result.nodes]
    phrases, words = (
        Scale.of(
            [getattr(n, score) for n in nodes if (len(n.words) == 1) == leaf], score == "signed"
        )
        for leaf in (False, True)
    )
    return phrases, words


def tree_figure(
    result: TreeScores,
    score: str = "signed",
    sentence: int | None = None,
    pairs: Explanation | None = None,
    scales: tuple[Scale, Scale] | None = None,
    width: float = WIDTH,
) -> go.Figure:
    """With `pairs`, a dependency tree's arcs take the colour of their two words' interaction."""
    look_up(SCORES, score, "score")
    words = range(len(result.words)) if sentence is None else result.trees[sentence]
    drawing = _Drawing(result, score, words, *(scales or scales_of(score, result)))
    verdict = result.verdict
    ends = [f"towards {style.shorten(name, 14)}" for name in (verdict.opposite, verdict.target)]
    low, high = ends if score == "signed" else ("", "strong")
    legends = [
        (drawing.phrase_scale, "phrases", low, high),
        (drawing.word_scale, "words", low, high),
    ]
    if result.tree == "constituency":
        return drawing.phrases(width).figure(legends)
    if pairs:
        low, high = ends if pairs.method.signed else ("", "strong")
        legends[0] = scale_of(pairs), "arcs", low, high
    return drawing.arcs(width, pairs).figure(legends)


@dataclass
class _Drawing:
    result: TreeScores
    score: str
    words: range
    phrase_scale: Scale
    word_scale: Scale

    def __post_init__(self) -> None:
        self.nodes = {k: n for k, n in enumerate(self.result.nodes) if n.words[0] in self.words}
        self.text = self.result.words[self.words.start : self.words.stop]

    def phrases(self, width: float) -> Canvas:
        canvas = self._with_words(Canvas(self.text, width))
        labels = {k: n.label or "\u00b7" for k, n in self.nodes.items() if len(n.words) > 1}
        step = canvas.step(labels.values(), 20)
        # Narrowest first. Each child hands its parent its place, its level and its outer edge.
        children: dict[int | None, list[tuple[float, int, float]]] = {}
        paths = []
        for k, node in reversed(self.nodes.items()):
            if k in labels:
                below = children[k]
                first, last = min(below)[0], max(below)[0]
                along, level = (first + last) / 2, 1 + max(level for _, level, _ in below)
                out, half = canvas.row + (level - 0.5) * step + 10, canvas.half(labels[k])
                bar = out - step / 2
                paths += [[(along, out - half), (along, bar)], [(first, bar), (last, bar)]]
                paths += [[(at, bar), (at, edge)] for at, _, edge in below]
                self._box(canvas, along, out, labels[k], node)
                place = along, level, out + half
            else:
                i = node.words[0] - self.words.start
                place = canvas.along[i], 0, canvas.half(self.text[i], WORD)
            children.setdefault(node.parent, []).append(place)
        canvas.lines(paths)
        return canvas

    def arcs(self, width: float, pairs: Explanation | None) -> Canvas:
        """Each arc's label stands for the dependent with everything below it."""
        example, first = self.result.example, self.words.start
        labels = [example.relations[i] or "\u00b7" for i in self.words]
        heads = [ROOT if example.heads[i] == ROOT else example.heads[i] - first for i in self.words]
        links = [(i, head) for i, head in enumerate(heads) if head != ROOT]
        between = [0.0] * (len(labels) - 1)
        for i, head in links:
            if abs(i - head) == 1:
                between[min(i, head)] = box_width(labels[i]) + 18
        canvas = self._with_words(Canvas(self.text, width, between))
        step, level = canvas.step(labels, 4), levels(links)
        headed = {
            min(n.words, key=lambda i: len(example.lineage(i))) - first: n
            for n in self.nodes.values()
            if len(n.words) > 1
        }
        paths = []
        for i, head in enumerate(heads):
            height = level.get((i, head), 1 + max(level.values(), default=0))
            out = canvas.row + (height - 0.5) * step + 10
            if head == ROOT:
                along = canvas.along[i]
                paths.append([(along, canvas.row + 3), (along, out - canvas.half(labels[i]))])
            else:
                gap = box_width(labels[i]) / 2 - 3 if canvas.upright else min(BOX / 2, 8)
                halves = arc(canvas, (i, head), out, gap)
                along = (halves[0][0][0] + halves[1][0][0]) / 2
                paths += halves
            if pairs and head != ROOT:
                value, scale = pairs.matrix[i + first, head + first], scale_of(pairs)
                names = literal(f"{self.text[i]} \u00d7 {self.text[head]}")
                hover = f"<b>{names}</b><br>{pairs.method.score} {number(value, scale.signed)}"
                canvas.box((along, out), labels[i], value, scale, hover)
            elif i in headed and not pairs:
                self._box(canvas, along, out, labels[i], headed[i])
            else:
                canvas.box((along, out), labels[i], None, self.phrase_scale)
        canvas.lines(paths, style.GREY)
        canvas.arrows(
            [(along, canvas.row + 5) for along in canvas.along], [style.GREY] * len(heads)
        )
        return canvas

    def _with_words(self, canvas: Canvas) -> Canvas:
        """The words on their own scores, each with its word value beside it."""
        for node in self.nodes.values():
            if len(node.words) == 1:
                word = node.words[0]
                along, text = (
                    canvas.along[word - self.words.start],
                    self.text[word - self.words.start],
                )
                hover = self._describe(node) + f"<br>word value {number(self.result.values[word])}"
                canvas.box(
                    (along, 0), text, getattr(node, self.score), self.word_scale, hover, WORD
                )
                value = f"{self.result.values[word]:+.2f}".replace("-", "\u2212")
                canvas.box(
                    (along, -canvas.row - canvas.half("+00.00")), value, None, self.word_scale
                )
        return canvas

    def _box(self, canvas: Canvas, along: float, out: float, label: str, node: Node) -> None:
        canvas.box(
            (along, out), label, getattr(node, self.score), self.phrase_scale, self._describe(node)
        )

    def _describe(self, node: Node) -> str:
        return (
            f"<b>{literal(self.result.phrase(node), 70)}</b> {literal(node.label)}"
            f"<br>response {number(node.response)}<br>signed score {number(node.signed)}"
            f"<br>absolute score {number(node.absolute, signed=False)}"
        )
