"""The masked language model behind the observational baseline for sentences."""

from collections.abc import Iterator

import numpy as np
import torch
import transformers

from fidam_core import progress
from fidam_core.arrays import Bools, Floats
from fidam_core.baselines import MASKED_LM
from fidam_core.baselines.books import books
from fidam_core.downloads import fetch
from fidam_core.errors import InputError
from fidam_core.models.hub import read_net, read_tokenizer
from fidam_core.once import once

BATCH_TOKENS = 400


class MaskedLm:
    """Chooses among the book words, so that every fill is a whole word and none is a slur."""

    def __init__(self) -> None:
        folder = fetch(MASKED_LM)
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
        pieces = self.tokenizer(words, add_special_tokens=False)["input_ids"]
        longest = sum(max(1, len(ids)) for ids in pieces) + 2
        if longest > self.tokenizer.model_max_length:
            raise InputError("The text is too long for the masked language model. Shorten it.")
        mask, step = self.tokenizer.mask_token_id, max(1, BATCH_TOKENS // longest)
        for start in range(0, len(coalitions), step):
            batch = coalitions[start : start + step]
            rows = [
                [
                    self.tokenizer.cls_token_id,
                    *(
                        id
                        for ids, k in zip(pieces, kept, strict=True)
                        for id in (ids if k else [mask])
                    ),
                    self.tokenizer.sep_token_id,
                ]
                for kept in batch
            ]
            inputs = self.tokenizer.pad({"input_ids": rows}, return_tensors="pt")
            states = self.net(**inputs).logits[inputs["input_ids"] == mask]
            odds = (states @ self.weight.T + self.bias).softmax(1).double().numpy()
            for (row, slot), found in zip(np.argwhere(~batch), odds, strict=True):
                yield start + row, slot, found[self.token_of] * self.share
            progress.advance()


@once(keep=1)
def masked_lm() -> MaskedLm:
    return MaskedLm()
