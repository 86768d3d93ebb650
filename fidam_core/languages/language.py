"""A formal language: reading, recognising, generating and corrupting its strings."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fidam_core import limits
from fidam_core.arrays import Bools, Floats, Ints
from fidam_core.errors import InputError
from fidam_core.example import Example, nested
from fidam_core.languages.chart import Chart
from fidam_core.languages.derivation import Node, derive, structure
from fidam_core.languages.grammar import Grammar, Symbol
from fidam_core.text import check_length

TRIES = 60


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    grammar: Grammar
    longest: int  # the longest string that models are trained on
    spaced: bool = False  # whether spaces separate terminals, or are ignored
    mapping: dict[str, str] = field(default_factory=dict)  # the paper's T(x)
    shallow: Grammar | None = None  # the part of the language that corpora are drawn from

    @property
    def alphabet(self) -> tuple[str, ...]:
        return self.grammar.terminals

    @cached_property
    def chart(self) -> Chart:
        """The whole language, with every string equally likely."""
        return Chart(self.grammar, uniform=True)

    @cached_property
    def corpus(self) -> Chart:
        """Strings as likely as the rules make them."""
        return Chart(self.shallow or self.grammar)

    @cached_property
    def lengths(self) -> list[int]:
        """The lengths, up to `longest`, that well-formed strings have."""
        return [n for n in range(1, self.longest + 1) if self.corpus.fits(n)[0]]

    @cached_property
    def symbol_counts(self) -> Floats:
        """How often each symbol (column) stands at each position (row) of a corpus."""
        counts = np.zeros((limits.PAIR_WORDS, len(self.alphabet)))
        for n in self.lengths:
            strings = self.generate(n, 300, np.random.default_rng(n))
            counts[:n] += self.chart.spell(strings).sum(0)
        return counts

    def read(self, text: str) -> Ints:
        symbols = text.split() if self.spaced else list("".join(text.split()))
        check_length(len(symbols), limits.PAIR_WORDS, "symbols")
        for symbol in symbols:
            if symbol not in self.alphabet:
                raise InputError(
                    f"“{symbol}” is not a symbol of {self.name}. Its alphabet is "
                    f"{' '.join(self.alphabet)}" + (", with spaces between." * self.spaced)
                )
        return np.array([self.alphabet.index(symbol) for symbol in symbols], dtype=np.int64)

    def write(self, string: Iterable[int]) -> str:
        return (" " * self.spaced).join(self.alphabet[i] for i in string)

    def spans(self, string: Ints) -> list[tuple[int, int]]:
        """Where each symbol stands in `write(string)`."""
        widths = [len(self.alphabet[i]) for i in string]
        ends = np.cumsum([width + self.spaced for width in widths]) - self.spaced
        return [(int(end) - width, int(end)) for end, width in zip(ends, widths, strict=True)]

    def accepts(self, text: str) -> bool:
        return bool(self.chart.accepts(self.read(text)[None])[0])

    def generate(self, length: int, count: int, rng: np.random.Generator) -> Ints:
        """Well-formed strings of one length, as rows."""
        if not self.corpus.fits(length)[0]:
            raise InputError(f"{self.name} has no well-formed string of {length} symbols.")
        free = np.ones((1, length, len(self.alphabet)))
        return self.corpus.draw(free, count, int(rng.integers(2**32)))[0][0]

    def corrupt(
        self, strings: Ints, rng: np.random.Generator, flips: int = 3, swaps: float = 0.3
    ) -> tuple[Ints, Bools]:
        """Ill-formed copies, and for which rows one was found.

        A share `swaps` of the rows has two symbols exchanged, and the others have up to `flips`
        replaced. A single flip always unbalances the counts, which a model can learn instead of
        the grammar. The recogniser checks every copy.
        """
        broken, pending = strings.copy(), np.arange(len(strings))
        size, n = len(self.alphabet), strings.shape[1]
        for _ in range(TRIES if size > 1 else 0):
            copies, rows = strings[pending], np.arange(len(pending))
            swapped = rng.random(len(rows)) < swaps
            i, j = rng.integers(n, size=(2, len(rows)))
            j = np.where(swapped, j, i)
            copies[rows, i], copies[rows, j] = copies[rows, j], copies[rows, i]
            wanted = np.where(swapped, 0, rng.integers(1, flips + 1, len(rows)))
            flipped = rng.random(copies.shape).argsort(1) < wanted[:, None]
            copies = (copies + flipped * rng.integers(1, size, copies.shape)) % size
            broken[pending] = copies
            pending = pending[self.chart.accepts(copies)]
            if not len(pending):
                break
        return broken, ~np.isin(np.arange(len(strings)), pending)

    def example(self, text: str, original: str | None = None) -> Example:
        """The string with its gold structure, or that of the `original` it was corrupted from."""
        string = self.read(text)
        tree, notes = derive(self.grammar, self.chart, string), []
        if tree is None:
            notes.append(self._fault(string))
            tree = self._borrowed(original, len(string)) if original else None
            notes.append(
                f"The links and trees are those of {original}, which it was corrupted from."
                if tree
                else "It has no gold links, so it has no ARR, and its tree is flat."
            )
        elif len(string) > self.longest:
            notes.append(f"This string is longer than any in training ({self.longest} symbols).")
        elif not self.corpus.accepts(string[None])[0]:
            notes.append("This string is nested deeper than any in training.")
        leaves = [Node(Symbol("", terminal=True), i, i + 1) for i in range(len(string))]
        found = structure(tree or Node(Symbol("?"), 0, len(string), leaves))
        named = self.name if self.name.endswith("grammar") else f"the {self.name} grammar"
        source = named if tree else "no grammar"
        return Example(
            text=self.write(string),
            spans=tuple(self.spans(string)),
            tags=tuple(found.tags),
            heads=tuple(found.heads),
            relations=tuple(found.relations),
            links=tuple(found.links) if tree else (),
            link_source=source,
            link_name="gold links",
            phrases=nested(found.phrases),
            phrase_source=source,
            notes=tuple(notes),
        )

    def _fault(self, string: Ints) -> str:
        read = self.chart.viable_prefix(string)
        if read == len(string):
            return "This string is ill-formed: it ends too soon."
        symbol = self.alphabet[string[read]]
        return f"This string is ill-formed: it breaks at symbol {read + 1}, “{symbol}”."

    def _borrowed(self, original: str, length: int) -> Node:
        string = self.read(original)
        tree = derive(self.grammar, self.chart, string) if len(string) == length else None
        if tree is None:
            raise InputError(f"The original must be a well-formed string of {length} symbols.")
        return tree
