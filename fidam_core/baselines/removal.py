"""The three ways to turn a coalition into model inputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fidam_core.arrays import Bools, Ints
from fidam_core.models.alignment import Aligned, token_ids


@dataclass
class Fill:
    """What stands in for each token and, to show the user, for each word.

    `ids` has shape (..., draws, tokens) and `words` (..., draws, players). The words are numbers
    into `names`.
    """

    ids: Ints
    words: Ints
    names: Sequence[str]


@dataclass
class Removal:
    aligned: Aligned

    @property
    def draws(self) -> int:
        return 1

    def inputs(self, coalitions: Bools) -> Ints | list[Ints]:
        """One row of token ids for each draw of each coalition."""
        raise NotImplementedError

    def shown(self, coalition: Bools) -> list[list[str]]:
        """The words that the model reads, for each draw."""
        raise NotImplementedError


class Deletion(Removal):
    def inputs(self, coalitions: Bools) -> list[Ints]:
        model, example = self.aligned.model, self.aligned.example
        kept = [np.flatnonzero(row).tolist() for row in coalitions]
        if model.language:  # a symbol is a token, whatever its neighbours are
            return [self.aligned.ids[words] for words in kept]
        return [token_ids(model, example.rejoin(words)) for words in kept]

    def shown(self, coalition: Bools) -> list[list[str]]:
        return [
            [w * int(kept) for w, kept in zip(self.aligned.example.words, coalition, strict=True)]
        ]


@dataclass
class Replacement(Removal):
    """Each coalition has replacements of its own. Positions never move."""

    fill: Callable[[Bools], Fill]
    samples: int

    @property
    def draws(self) -> int:
        return self.samples

    def inputs(self, coalitions: Bools) -> Ints:
        kept = np.pad(coalitions, ((0, 0), (0, 1)), constant_values=True)[:, self.aligned.owners]
        rows = np.where(kept[:, None], self.aligned.ids, self.fill(coalitions).ids)
        return rows.reshape(-1, len(self.aligned.ids))

    def shown(self, coalition: Bools) -> list[list[str]]:
        fill, words = self.fill(coalition[None]), self.aligned.example.words
        return [
            [words[i] if coalition[i] else fill.names[name] for i, name in enumerate(draw)]
            for draw in fill.words.reshape(self.draws, -1)
        ]


class FixedReplacement(Replacement):
    """Every coalition shares the same replacements, so each draw is one fixed input."""

    def __init__(self, aligned: Aligned, fixed: Fill) -> None:
        super().__init__(aligned, lambda _: fixed, len(fixed.ids))
        self.fixed = fixed
