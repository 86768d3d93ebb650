"""A probabilistic context-free grammar, as plain data."""

from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Symbol:
    name: str
    terminal: bool = False
    marked: bool = False  # one mark names a rule's head; two link their head terminals

    def __str__(self) -> str:
        quote = "" if not self.terminal else '"' if "'" in self.name else "'"
        return quote + self.name + quote + "^" * self.marked


@dataclass(frozen=True)
class Rule:
    parent: str
    children: tuple[Symbol, ...]
    probability: float

    def __str__(self) -> str:
        return " ".join([self.parent, "->", *map(str, self.children)])


@dataclass(frozen=True)
class Grammar:
    """The first rule's parent is the start symbol."""

    rules: tuple[Rule, ...]

    @property
    def start(self) -> str:
        return self.rules[0].parent

    @cached_property
    def terminals(self) -> tuple[str, ...]:
        return tuple(sorted({c.name for rule in self.rules for c in rule.children if c.terminal}))

    @cached_property
    def expansions(self) -> dict[str, list[Rule]]:
        found: dict[str, list[Rule]] = {}
        for rule in self.rules:
            found.setdefault(rule.parent, []).append(rule)
        return found

    def __str__(self) -> str:
        """The grammar in NLTK's notation."""
        return "\n".join(f"{rule} [{rule.probability:.6f}".rstrip("0") + "]" for rule in self.rules)
