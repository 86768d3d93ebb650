"""Single model calls, for the cell inspector and the lessons."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Call:
    """One coalition as the model saw it."""

    kept: tuple[bool, ...]
    inputs: list[list[str]]  # the words, for each draw
    output: float  # the mean over draws
