"""The table of baselines: what a removed word becomes (Jumelet and Zuidema, section 3.1)."""

from dataclasses import dataclass

from fidam_core.tables import Row

MASKED_LM = "distilbert/distilbert-base-uncased"


@dataclass(frozen=True)
class Baseline(Row):
    """Its code takes (aligned, samples, seed) and returns a `removal.Removal`."""

    symbol: str = ""  # as the paper writes it
    kind: str = "static"
    path: bool = True  # whether each draw is one fixed input, from which a path can start

    @property
    def sampled(self) -> bool:
        return self.kind != "static"


BASELINES: dict[str, Baseline] = {
    "zero": Baseline(
        "Zero", "A removed word becomes the zero vector.", "baselines.static:zero", symbol="0"
    ),
    "pad": Baseline(
        "Pad",
        "A removed word becomes the padding token.",
        "baselines.static:pad",
        needs=frozenset({"pad"}),
    ),
    "mask": Baseline(
        "Mask",
        "A removed word becomes the mask token.",
        "baselines.static:mask",
        needs=frozenset({"mask"}),
    ),
    "delete": Baseline(
        "Delete",
        "A removed word is cut out, and the others close up.",
        "baselines.static:delete",
        path=False,
    ),
    "mapped": Baseline(
        "Mapped",
        "A removed symbol becomes its fixed counterpart, such as the other kind of bracket.",
        "baselines.static:mapped",
        needs=frozenset({"mapping"}),
        symbol="T(x)",
    ),
    "expected-positive": Baseline(
        "Well-formed strings",
        "A removed symbol comes from a sampled well-formed string; the results are averaged.",
        "baselines.strings:expected_positive",
        needs=frozenset({"grammar"}),
        symbol="D+",
        kind="expected",
    ),
    "expected-negative": Baseline(
        "Corrupted strings",
        "A removed symbol comes from a sampled corrupted string; the results are averaged.",
        "baselines.strings:expected_negative",
        needs=frozenset({"grammar"}),
        symbol="D\u2212",
        kind="expected",
    ),
    "unigram": Baseline(
        "Unigram",
        "A removed word becomes another, drawn by frequency.",
        "baselines.sampled:unigram",
        symbol="P(x)",
        kind="interventional",
    ),
    "positional": Baseline(
        "Positional",
        "A removed word becomes another, drawn by its frequency at that position.",
        "baselines.sampled:positional",
        symbol="P(x|i)",
        kind="interventional",
    ),
    "joint": Baseline(
        "Joint",
        "The removed words are drawn together, from one corpus string or one stretch of a book.",
        "baselines.sampled:joint",
        symbol="P(x\u2216S)",
        kind="interventional",
        path=False,
    ),
    "observational": Baseline(
        "Observational",
        "The removed words are drawn to suit the kept ones, by the grammar or a masked model.",
        "baselines.sampled:observational",
        symbol="P(x\u2216S|S)",
        kind="observational",
        path=False,
    ),
}


def default_baseline(offers: frozenset[str]) -> str:
    """The best that a model allows. A user's grammar has no mapping, so it draws strings."""
    order = ("mapped", "expected-positive", "mask", "zero")
    return next(name for name in order if not BASELINES[name].why_not(offers))
