"""Replacements drawn from a formal language. A replacement always differs from its symbol."""

from dataclasses import dataclass

import numpy as np

from fidam_core.arrays import Bools, Floats, Ints, pick
from fidam_core.baselines.removal import Fill, FixedReplacement, Removal
from fidam_core.errors import InputError
from fidam_core.languages.chart import Chart
from fidam_core.languages.language import Language
from fidam_core.models.alignment import Aligned

#: The weight of keeping a symbol that should change. It is so small that it happens only where
#: no string differs everywhere, and then the strings with the least overlap are drawn.
OVERLAP = 1e-9


def language_of(aligned: Aligned) -> Language:
    assert aligned.model.language is not None
    return aligned.model.language


def symbols(aligned: Aligned, strings: Ints) -> Fill:
    return Fill(strings, strings, language_of(aligned).alphabet)


@dataclass
class StringSampler:
    aligned: Aligned
    samples: int
    seed: int

    def __post_init__(self) -> None:
        self.language = language_of(self.aligned)
        self.same = self.language.chart.spell(self.aligned.ids)

    def unigram(self) -> Fill:
        return self._independent(self.language.symbol_counts.sum(0))

    def positional(self) -> Fill:
        counts = self.language.symbol_counts
        # Overall frequency decides only where the position has never held another symbol.
        return self._independent(counts[: self.aligned.n] + OVERLAP * counts.sum(0))

    def joint(self, coalitions: Bools) -> Fill:
        """A corpus string that differs at the removed positions, whatever it has at the kept."""
        patterns = np.where(coalitions[..., None], 1.0, 1 - self.same * (1 - OVERLAP))
        return symbols(self.aligned, self._corpus.draw(patterns, self.samples, self.seed)[0])

    def observational(self, coalitions: Bools) -> Fill:
        """A string of the language that equals the input on the coalition and nowhere else."""
        patterns = np.where(coalitions[..., None], self.same, 1 - self.same)
        strings, possible = self.language.chart.draw(patterns, self.samples, self.seed)
        return symbols(self.aligned, np.where(possible[:, None, None], strings, self.unigram().ids))

    def well_formed(self) -> Ints:
        strings: Ints = self.joint(np.zeros((1, self.aligned.n), dtype=bool)).ids[0]
        return strings

    def _independent(self, counts: Floats) -> Fill:
        uniforms = np.random.default_rng(self.seed).random((self.samples, self.aligned.n))
        return symbols(self.aligned, pick((counts + OVERLAP**2) * (1 - self.same), uniforms))

    @property
    def _corpus(self) -> Chart:
        n, language = self.aligned.n, self.language
        free = np.ones((1, *self.same.shape))
        count, own = language.chart.inside(np.concatenate([free, self.same[None]]))[n][0, 0]
        if count <= own * (1 + 1e-12):
            raise InputError(
                f"This baseline draws other well-formed strings of {n} symbols, and "
                f"{language.name} has none. Choose another baseline."
            )
        return language.corpus


def expected_positive(aligned: Aligned, samples: int, seed: int) -> Removal:
    """Equation 4, over well-formed strings."""
    strings = StringSampler(aligned, samples, seed).well_formed()
    return FixedReplacement(aligned, symbols(aligned, strings))


def expected_negative(aligned: Aligned, samples: int, seed: int) -> Removal:
    """Equation 4, over strings with one symbol flipped, as in the paper."""
    strings = StringSampler(aligned, 8 * samples, seed).well_formed()
    broken, found = language_of(aligned).corrupt(strings, np.random.default_rng([seed, 1]), 1, 0.0)
    if not found.any():
        raise InputError("No string of this length can be corrupted. Choose another baseline.")
    overlap = (broken[found] == aligned.ids).sum(1)
    least = broken[found][overlap == overlap.min()]
    return FixedReplacement(aligned, symbols(aligned, np.resize(least, (samples, aligned.n))))
