"""Labelled strings of a formal language, for training and testing."""

from dataclasses import dataclass

import numpy as np

from fidam_core.arrays import Bools, Ints
from fidam_core.errors import InputError
from fidam_core.languages.language import Language

HELD_OUT_FROM = 20  # a length with fewer distinct strings than this is all kept for training


@dataclass
class Batch:
    """Strings of one length."""

    strings: Ints
    well_formed: Bools

    def __len__(self) -> int:
        return len(self.strings)

    def __getitem__(self, rows: Ints | Bools) -> "Batch":
        return Batch(self.strings[rows], self.well_formed[rows])

    def __add__(self, other: "Batch") -> "Batch":
        strings = np.concatenate([self.strings, other.strings])
        return Batch(strings, np.append(self.well_formed, other.well_formed))

    def outside(self, known: set[bytes]) -> "Batch":
        return self[np.array([row.tobytes() not in known for row in self.strings], dtype=bool)]


def balanced(language: Language, strings: Ints, rng: np.random.Generator, shortcut: bool) -> Batch:
    """Each string beside a corruption of it. With `shortcut`, the paper's single flips."""
    broken, found = language.corrupt(strings, rng, *((1, 0.0) if shortcut else ()))
    return Batch(
        np.concatenate([strings[found], broken[found]]), np.repeat([True, False], found.sum())
    )


def resized(language: Language, strings: Ints, rng: np.random.Generator) -> list[Batch]:
    """Ill-formed strings with a symbol dropped or added: removal by `delete` produces them."""
    count, n = strings.shape
    at = rng.integers(n, size=(count, 1))
    shorter = strings[np.arange(n) != at].reshape(count, n - 1)
    place = np.arange(n + 1) == rng.integers(n + 1, size=(count, 1))
    longer = rng.integers(len(language.alphabet), size=(count, n + 1))
    longer[~place] = strings.ravel()
    return [
        Batch(rows, np.zeros(count, dtype=bool))[~language.chart.accepts(rows)]
        for rows in (shorter, longer)
        if rows.shape[1]
    ]


def split_corpus(
    language: Language, size: int, shortcut: bool = False
) -> tuple[list[Batch], list[Batch]]:
    """About `size` distinct strings, spread evenly over lengths and split 80/20.

    The split is the same for every training seed, so all models share their held-out strings.
    """
    rng = np.random.default_rng(0)
    train, test = [], []
    for n in language.lengths:
        drawn = language.generate(n, size // (2 * len(language.lengths)) + 1, rng)
        strings = rng.permutation(np.unique(drawn, axis=0))
        cut = len(strings) // 5 if len(strings) >= HELD_OUT_FROM else 0
        test.append(balanced(language, strings[:cut], rng, shortcut))
        train.append(balanced(language, strings[cut:], rng, shortcut).outside(rows_of(test[-1:])))
    if not any(map(len, train)):
        raise InputError(
            "This grammar accepts every string, so there is nothing to tell apart. "
            "Add a rule that some order of its terminals would break."
        )
    return [batch for batch in train if len(batch)], [batch for batch in test if len(batch)]


def rows_of(batches: list[Batch]) -> set[bytes]:
    return {row.tobytes() for batch in batches for row in batch.strings}
