"""The languages of Jumelet and Zuidema (2023), sections 6.1 and 6.2 and appendix A."""

from collections.abc import Iterable

from fidam_core.languages.grammar import Grammar, Rule, Symbol
from fidam_core.languages.language import Language

LETTERS = "abcdefghij"
DYCK_DEPTH = 4


def _rules(parent: str, options: Iterable[str]) -> list[Rule]:
    """Equally likely rules. A child is a terminal unless it begins with S, P or R."""
    rows = [option.split() for option in options]
    return [
        Rule(parent, tuple(Symbol(name, name[0] not in "SPR") for name in row), 1 / len(rows))
        for row in rows
    ]


def _brackets(level: str, inner: str | None) -> list[Rule]:
    """A sequence of bracketed pairs. Unlike the paper's `S -> S S`, it is unambiguous."""
    filled = [f"( S{inner} )", f"[ S{inner} ]"] if inner is not None else []
    return [
        *_rules(f"S{level}", [f"P{level}", f"P{level} S{level}"]),
        *_rules(f"P{level}", ["( )", "[ ]", *filled]),
    ]


def _shift(*alphabets: str) -> dict[str, str]:
    return {a[i]: a[(i + 1) % len(a)] for a in alphabets for i in range(len(a))}


IDENTITY = Language(
    "Identity",
    Grammar(
        (
            *_rules("S", [f"{x} {x}{rest}" for rest in ("", " R") for x in "abc"]),
            *_rules("R", [f"{x}{rest}" for rest in ("", " R") for x in "abc"]),
        )
    ),
    longest=20,
    mapping=_shift("abc"),
)
DYCK = Language(
    "Dyck-2",
    Grammar(tuple(_brackets("", ""))),
    longest=20,
    mapping=_shift("([", ")]"),
    shallow=Grammar(
        tuple(
            rule
            for level in range(1, DYCK_DEPTH + 1)
            for rule in _brackets(str(level), str(level + 1) if level < DYCK_DEPTH else None)
        )
    ),
)
PALINDROME = Language(
    "Palindrome",
    Grammar(tuple(_rules("S", [f"{x}{s} {x.upper()}" for s in (" S", "") for x in LETTERS]))),
    longest=18,
    mapping=_shift(LETTERS, LETTERS.upper()),
)
MARKED_PALINDROME = Language(
    "Marked palindrome",
    Grammar(tuple(_rules("S", [*(f"{x} S {x.upper()}" for x in LETTERS), "#"]))),
    longest=19,
    mapping=_shift(LETTERS, LETTERS.upper(), "#"),
)

LANGUAGES = {
    "identity": IDENTITY,
    "dyck": DYCK,
    "palindrome": PALINDROME,
    "marked-palindrome": MARKED_PALINDROME,
}
