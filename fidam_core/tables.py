"""What the tables of models, baselines and methods share.

Rows name their code as text, so that menus and `--help` never wait for torch to load.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, TypeVar

from fidam_core.errors import InputError

#: What a row can need from the model or the baseline, and what to say where it is missing.
REASONS = {
    "mask": "this model has no mask token",
    "pad": "this model has no padding token",
    "mapping": "only the built-in formal languages have a fixed mapping of symbols",
    "grammar": "it draws strings from a grammar, and this model reads English",
    "curvature": "a net of ReLUs and max-pooling has a zero Hessian even where its words interact",
    "path": "it follows a straight path from the baseline to the input, and this baseline "
    "has no fixed point to start from",
}


@dataclass(frozen=True)
class Row:
    label: str
    explanation: str
    code: str  # "module:function", below fidam_core
    needs: frozenset[str] = frozenset()

    def load(self) -> Any:
        return resolve_name(f"fidam_core.{self.code}")

    def why_not(self, offers: frozenset[str]) -> str | None:
        missing = sorted(self.needs - offers)
        return f"{self.label} is not available because {REASONS[missing[0]]}." if missing else None


T = TypeVar("T")


def look_up(table: Mapping[str, T], name: str, kind: str) -> T:
    if not isinstance(name, str) or name not in table:
        raise InputError(f"There is no {kind} “{name}”. Choose one of: {', '.join(table)}.")
    return table[name]
