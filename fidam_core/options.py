"""Every setting of an explanation, checked once. Pages, commands and Python share these."""

from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any

from fidam_core import limits
from fidam_core.errors import InputError
from fidam_core.tables import look_up

PREDICTED = "predicted"  # as a target: whichever class the model gives the input
SCALES = {
    "log-odds": "The target's logit against all the others.",
    "log-probability": "The log of the target's probability.",
    "probability": "The target's probability, which saturates near 0 and 1.",
}
RANKINGS = {
    "highest": "The most positive score is the strongest.",
    "lowest": "The most negative score is the strongest.",
    "magnitude": "The score furthest from zero is the strongest.",
}
PRECISIONS = {
    "auto": "Estimates may use bfloat16 where the hardware has it.",
    "float32": "Everything is float32.",
}
TREES = {
    "constituency": "Nodes are phrases.",
    "dependency": "Nodes are heads, each with all its descendants.",
}
RANGES = {
    "islands": (0, limits.PAIR_WORDS**2),
    "samples": (2, limits.SAMPLES),
    "seed": (0, 2**32 - 1),
    "budget": (4, 2**limits.EXACT_PLAYERS),
}


@dataclass(frozen=True)
class Options:
    """None means the default for the model and the input."""

    method: str = "sii"
    baseline: str | None = None
    target: str | int | None = None
    foil: str | None = None
    scale: str = "log-odds"
    parser: str | None = None  # a spaCy model, a benepar model, or both with a comma between
    parse: str | None = None  # CoNLL-U or brackets, in place of the parser's
    original: str | None = None  # the well-formed string that a formal input was corrupted from
    rank_by: str | None = None
    both_ways: bool = False  # also rank each link in its other word's row
    islands: int | None = None
    samples: int | None = None
    seed: int = 0
    budget: int | str | None = None
    precision: str = "auto"

    def __post_init__(self) -> None:
        look_up(SCALES, self.scale, "scale")
        look_up(PRECISIONS, self.precision, "precision")
        if self.rank_by is not None:
            look_up(RANKINGS, self.rank_by, "ranking")
        for name in RANGES:
            if (value := getattr(self, name)) is not None or name == "seed":
                object.__setattr__(self, name, whole_number(name, value))

    @classmethod
    def of(cls, **options: Any) -> "Options":
        names = {field.name: field for field in fields(cls)}
        for name in options:
            look_up(names, name, "option")
        return cls(**options)

    def changed(self) -> dict[str, Any]:
        """The settings that are not at their defaults."""
        values = {field: getattr(self, field.name) for field in fields(self)}
        return {field.name: value for field, value in values.items() if value != field.default}


def whole_number(name: str, value: Any) -> Any:
    """A count from Python, a flag or a link. A budget can also be "exact"."""
    if name == "budget" and value == "exact":
        return value
    low, high = RANGES[name]
    if isinstance(value, str) and value.isdecimal() and len(value) < 20:
        value = int(value)
    if name == "budget" and isinstance(value, Integral):
        value = min(int(value), high)  # it is an upper bound, so more than enough is fine
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        other = ", or “exact”" if name == "budget" else ""
        raise InputError(
            f"{name} must be a whole number from {low} to {high:,}{other}, not “{value}”."
        )
    return int(value)
