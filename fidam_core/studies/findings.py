"""The paper's findings on formal languages, each checked against our own figures."""

from dataclasses import dataclass
from itertools import product

from fidam_core.studies import Record

GAMES = ("group-ablation", "sii", "stii")
SHAPLEY = ("sii", "stii")


@dataclass(frozen=True)
class Finding:
    claim: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    low: float = 0.0
    high: float = 1.0

    def check(self, cells: list[Record]) -> tuple[bool, float, float] | None:
        """Whether it holds in every cell that it speaks of, and their lowest and highest ARR."""
        wanted = set(product(self.rows, self.columns))
        means = [cell["mean"] for cell in cells if (cell["row"], cell["column"]) in wanted]
        if not means:
            return None
        return self.low <= min(means) and max(means) <= self.high, min(means), max(means)


_POOR = Finding(
    "`zero` is poor: at most 0.75 for Group Ablation, SII and STII", GAMES, ("zero",), high=0.75
)
FINDINGS = {
    "table-1": [
        Finding(
            "Sampled strings find the link: at least 0.99 for SII and STII with D+ and D−",
            SHAPLEY,
            ("expected-positive", "expected-negative"),
            0.99,
        ),
        Finding(
            "`zero` is imperfect: under 0.99 for Group Ablation, SII and STII",
            GAMES,
            ("zero",),
            high=0.99,
        ),
    ],
    "table-2": [
        Finding(
            "`mapped` finds the grammar: at least 0.99 for Group Ablation, SII and STII",
            GAMES,
            ("mapped",),
            0.99,
        ),
        Finding(
            "`observational` comes close: at least 0.95 for SII", ("sii",), ("observational",), 0.95
        ),
        _POOR,
    ],
    "table-4": [
        Finding(
            "D+ and `joint` are near 1: at least 0.97 for Group Ablation, SII and STII",
            GAMES,
            ("expected-positive", "joint"),
            0.97,
        ),
        _POOR,
    ],
}
