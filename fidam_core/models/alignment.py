"""Matching a model's sub-words to words, by character offsets."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

import numpy as np

from fidam_core.arrays import Ints
from fidam_core.errors import InputError
from fidam_core.example import Example
from fidam_core.models.protocol import Model

SPECIAL = -1


@dataclass(frozen=True)
class Aligned:
    """An example whose words are the players, as one model reads it."""

    model: Model
    example: Example
    ids: Ints
    owners: Ints  # each token's player, or SPECIAL

    @property
    def n(self) -> int:
        return len(self.example)

    def part(self, words: range) -> "Aligned":
        """These consecutive words alone, with the special tokens."""
        special = self.owners == SPECIAL
        kept = special | np.isin(self.owners, words)
        owners = np.where(special, SPECIAL, self.owners - words.start)
        return Aligned(self.model, self.example.part(words), self.ids[kept], owners[kept])


def align(model: Model, example: Example) -> Aligned:
    """Words that share a token become one player, and a word with no token joins the one before."""
    tokens = model.tokenize(example.text)
    starts, ends = zip(*example.spans, strict=True)
    last = len(example) - 1
    words, joined, read = [], np.zeros(len(example), dtype=bool), np.zeros(len(example), dtype=bool)
    for _, start, end in tokens:
        if start is None or end is None:
            words.append(SPECIAL)
            continue
        first = min(bisect_right(ends, start), last)  # a space or an empty token: the next word
        final = max(first, bisect_left(starts, end) - 1)
        words.append(first)
        joined[first + 1 : final + 1] = True
        read[first : final + 1] = True
    if not read.any():
        raise InputError(f"{model.name} finds nothing that it can read in this text.")
    opens = read & ~joined
    player = np.maximum(opens.cumsum() - 1, 0)
    owners = np.array([SPECIAL if word == SPECIAL else player[word] for word in words])
    ids = np.array([token.id for token in tokens])
    return Aligned(model, example.merged(player.tolist()), ids, owners)


def token_ids(model: Model, text: str) -> Ints:
    ids = np.array([token.id for token in model.tokenize(text)], dtype=np.int64)
    check_fits(model, ids)
    return ids


def check_fits(model: Model, ids: Ints) -> None:
    if len(ids) > model.max_tokens:
        raise InputError(
            f"That is {len(ids):,} sub-words at once, and the limit of {model.name} is "
            f"{model.max_tokens:,}. Shorten it, or split it into sentences."
        )
