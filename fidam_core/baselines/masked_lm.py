"""The masked language model behind the observational baseline for sentences."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import torch
import transformers
from cachetools import LRUCache

from fidam_core import limits, progress
from fidam_core.arrays import Bools, Floats
from fidam_core.baselines import MASKED_LM
from fidam_core.baselines.books import books
from fidam_core.downloads import fetch
from fidam_core.errors import InputError
from fidam_core.models.hub import read_net, read_tokenizer
from fidam_core.once import once

BATCH_TOKENS = 400
Row = tuple[int, ...]


class MaskedLm:
    """Chooses among the book words, so that every fill is a whole word and none is a slur."""

    def __init__(self) -> None:
        folder = fetch(MASKED_LM)
        self.known: LRUCache[Row, torch.Tensor] = LRUCache(
            limits.CACHE_BYTES // 4, lambda states: states.nbytes + 1000
        )
        self.tokenizer = read_tokenizer(folder)
        self.net = read_net(transformers.AutoModelForMaskedLM, folder)[0].requires_grad_(False)
        spelt = self.tokenizer(books().words, add_special_tokens=False)["input_ids"]
        tokens, self.token_of = np.unique(
            [ids[0] if ids else 0 for ids in spelt], return_inverse=True
        )
        output = self.net.vocab_projector
        self.weight, self.bias = output.weight[tokens], output.bias[tokens]
        self.net.vocab_projector = torch.nn.Identity()
        # The model is uncased, so "The" and "the" share a token's probability by their counts.
        counts = books().counts.sum(0) * [len(ids) == 1 for ids in spelt]
        group = self.token_of * 3 + books().spacings
        self.share = counts / np.maximum(np.bincount(group, counts), 1)[group]

    def fills(self, words: list[str], coalitions: Bools) -> Iterator[tuple[int, int, Floats]]:
        """For each removed word of each coalition: its row, its slot, and each book word's odds."""
        tokenizer = self.tokenizer
        pieces = tokenizer(words, add_special_tokens=False)["input_ids"]
        longest = sum(max(1, len(ids)) for ids in pieces) + 2
        if longest > tokenizer.model_max_length:
            raise InputError("The text is too long for the masked language model. Shorten it.")

        def masked(kept: Bools) -> Row:
            parts = (
                ids if k else [tokenizer.mask_token_id] for ids, k in zip(pieces, kept, strict=True)
            )
            return tokenizer.cls_token_id, *chain(*parts), tokenizer.sep_token_id

        step = max(1, BATCH_TOKENS // longest)
        for start in range(0, len(coalitions), step):
            batch = coalitions[start : start + step]
            states = self._states([masked(kept) for kept in batch])
            odds = (states @ self.weight.T + self.bias).softmax(1).double().numpy()
            for (row, slot), found in zip(np.argwhere(~batch), odds, strict=True):
                yield start + row, slot, found[self.token_of] * self.share
            progress.advance()

    def _states(self, rows: list[Row]) -> torch.Tensor:
        """The last state at each mask, row by row. Every method asks for the same rows."""
        found = {row: self.known.get(row) for row in rows}
        if new := [row for row, states in found.items() if states is None]:
            inputs = self.tokenizer.pad({"input_ids": list(map(list, new))}, return_tensors="pt")
            masks = inputs["input_ids"] == self.tokenizer.mask_token_id
            for row, states, at in zip(new, self.net(**inputs).logits, masks, strict=True):
                found[row] = self.known[row] = states[at]
        return torch.cat([states for row in rows if (states := found[row]) is not None])


@once(keep=1)
def masked_lm() -> MaskedLm:
    return MaskedLm()
