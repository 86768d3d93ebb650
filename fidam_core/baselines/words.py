"""Replacements for English words, slot for slot: the same spacing and number of sub-words."""

import numpy as np

from fidam_core.arrays import Bools, Floats, Ints, pick
from fidam_core.baselines.books import ATTACHED, OPENS, SPACED, books, spellings
from fidam_core.baselines.removal import Fill
from fidam_core.models.alignment import Aligned


class WordSampler:
    def __init__(self, aligned: Aligned, samples: int, seed: int) -> None:
        self.aligned, self.samples = aligned, samples
        self.rng = np.random.default_rng(seed)
        self.uniforms = self.rng.random((aligned.n, samples))
        self.names, self.spelt = list(books().words), list(spellings(aligned.model))
        self.places = [np.flatnonzero(aligned.owners == i) for i in range(aligned.n)]
        self.frequency = books().counts.sum(0)
        self.lengths = np.array([len(ids) for ids in self.spelt])
        self.lowered = np.array([word.lower() for word in self.names])
        #: For each slot, the book words that can stand in it.
        self.fitting = [self._fitting(i, len(places)) for i, places in enumerate(self.places)]
        self.independent = self._independent(np.tile(self.frequency, (aligned.n, 1)))
        self.offsets = self.rng.permutation(len(books().sample) - aligned.n)
        self.matches: Bools | None = None

    def unigram(self) -> Fill:
        return self._fill(self.independent)

    def positional(self) -> Fill:
        rows = np.minimum(np.arange(self.aligned.n), len(books().counts) - 1)
        return self._fill(self._independent(books().counts[rows] + 1e-9 * self.frequency))

    def joint(self, coalitions: Bools) -> Fill:
        """One stretch of a book. A slot that would leave no stretch to draw is filled alone."""
        sample = books().sample
        if self.matches is None:  # for each slot, at which offsets the book's word fits it
            fits = [np.isin(sample, fitting) for fitting in self.fitting]
            self.matches = np.array([fit[self.offsets + i] for i, fit in enumerate(fits)])
        words = np.tile(self.independent, (len(coalitions), 1, 1))
        for row, kept in zip(words, coalitions, strict=True):
            usable, slots = np.ones(len(self.offsets), dtype=bool), []
            for i in np.flatnonzero(~kept):
                if (narrower := usable & self.matches[i]).any():
                    usable = narrower
                    slots.append(i)
            starts = np.resize(self.offsets[usable.nonzero()[0][: self.samples]], self.samples)
            row[:, slots] = sample[starts[:, None] + np.array(slots, dtype=int)]
        return self._fill(words)

    def observational(self, coalitions: Bools) -> Fill:
        """A masked language model fills each slot, given the kept words."""
        from fidam_core.baselines.masked_lm import masked_lm  # transformers is slow to import

        words = np.tile(self.independent, (len(coalitions), 1, 1))
        for row, i, odds in masked_lm().fills(self.aligned.example.words, coalitions):
            if (weights := odds[self.fitting[i]]).any():
                words[row, :, i] = self.fitting[i][pick(weights, self.uniforms[i])]
        return self._fill(words)

    def _fitting(self, slot: int, pieces: int) -> Ints:
        example = self.aligned.example
        start, end = example.spans[slot]
        spacing = OPENS if start == 0 else SPACED if example.text[start - 1] == " " else ATTACHED
        own = tuple(self.aligned.ids[self.places[slot]])
        found = np.flatnonzero(
            (books().spacings == spacing)
            & (self.lengths == pieces)
            & (self.lowered != example.text[start:end].lower())
        )
        return found[[self.spelt[word] != own for word in found]] if len(found) else found

    def _independent(self, weights: Floats) -> Ints:
        """Shape (draws, slots)."""
        columns = [
            fitting[pick(weights[i, fitting], self.uniforms[i])] if len(fitting) else self._chain(i)
            for i, fitting in enumerate(self.fitting)
        ]
        return np.array(columns).T

    def _chain(self, slot: int) -> Ints:
        """Where no book word has so many sub-words, several short ones stand in."""
        short = self._fitting(slot, 1)
        if not len(short):  # a tokenizer that splits every word
            short = np.flatnonzero(self.lengths > 0)
        size = len(self.places[slot])
        for words in short[pick(self.frequency[short], self.rng.random((self.samples, size)))]:
            self.names.append(" ".join(self.names[word] for word in words))
            self.spelt.append(tuple(id for word in words for id in self.spelt[word])[:size])
        return np.arange(len(self.names) - self.samples, len(self.names))

    def _fill(self, words: Ints) -> Fill:
        ids = np.tile(self.aligned.ids, (*words.shape[:-1], 1))
        for slot, places in enumerate(self.places):
            drawn, where = np.unique(words[..., slot], return_inverse=True)
            ids[..., places] = np.array([self.spelt[word] for word in drawn])[where]
        return Fill(ids, words, self.names)
