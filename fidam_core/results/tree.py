"""LS-Tree scores for one input."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from fidam_core.arrays import Floats
from fidam_core.baselines import BASELINES
from fidam_core.methods.ls_tree import Node, tree_nodes
from fidam_core.results.base import Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, repr=False)
class TreeScores(Result):
    tree: str
    values: Floats
    nodes: list[Node]  # sentence by sentence: its phrases, widest first, and then its words
    evaluations: int

    @property
    def source(self) -> str:
        """Who made the tree."""
        example = self.example
        return example.link_source if self.tree == "dependency" else example.phrase_source

    @property
    def exact(self) -> bool:
        return not BASELINES[self.options.baseline or "delete"].sampled

    @property
    def trees(self) -> list[range]:
        """The words of each tree in the forest."""
        return [words for words, _ in tree_nodes(self.example, self.tree)]

    def phrase(self, node: Node) -> str:
        return self.example.rejoin(node.words)

    def figure(self, score: str = "signed", sentence: int | None = None) -> "Figure":
        """`score` is "signed" or "absolute". Without a `sentence`, the whole forest is drawn."""
        from fidam_core.figures.trees import tree_figure

        return tree_figure(self, score, sentence)

    def caption(self) -> str:
        parts = [*self._described(), f"{self.tree} tree from {self.source}"]
        parts += [f"{self.evaluations:,} coalitions", f"seed {self.options.seed}"]
        return f"LS-Tree Cook scores for “{self.example.text}”: {'; '.join(parts)}."

    def python(self, **view: Any) -> str:
        shown = ", ".join(f"{name}={value!r}" for name, value in view.items())
        call = self._call("ls_tree", tree=self.tree, **self.options.changed())
        return f"{call}result.figure({shown}).show()\n"

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "phrase": self.phrase(node),
                "label": node.label,
                "words": " ".join(map(str, node.words)),
                "response": node.response,
                "signed": node.signed,
                "absolute": node.absolute,
                "word_value": float(self.values[node.words[0]]) if len(node.words) == 1 else None,
            }
            for node in self.nodes
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": "tree",
            **super().to_dict(),
            "tree": self.tree,
            "values": self.values.tolist(),
            "nodes": [asdict(node) for node in self.nodes],
            "exact": self.exact,
            "evaluations": self.evaluations,
        }

    def __repr__(self) -> str:
        return f"<{self.caption()}>"
