"""What a model must provide. Every method sees a model through this, and nothing else."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from fidam_core.errors import InputError
from fidam_core.languages.language import Language


class Token(NamedTuple):
    """A sub-word and its characters in the text. Special tokens have none, and always stay."""

    id: int
    start: int | None = None
    end: int | None = None


class Model(ABC):
    """Provide `labels` and three methods. The other attributes have defaults."""

    labels: Sequence[str]
    name = "custom"
    revision = ""
    default_target: str | None = None  # otherwise the predicted class
    independent_labels = False  # a multi-label model: each logit is its own log-odds
    pad_id: int | None = None
    mask_id: int | None = None
    max_tokens = 512
    smooth = True  # whether second derivatives see its interactions
    language: Language | None = None  # the formal language that it reads, if not English
    weights = 50_000_000  # multiplications for each token: sets batch sizes and default budgets
    device = torch.device("cpu")

    @abstractmethod
    def tokenize(self, text: str) -> Sequence[Token]:
        """The tokens of a text, special ones included."""

    @abstractmethod
    def embed(self, ids: Tensor) -> Tensor:
        """Word embeddings, without positions: (batch, tokens) to (batch, tokens, width)."""

    @abstractmethod
    def classify(self, embeddings: Tensor) -> Tensor:
        """Logits: (batch, tokens, width) to (batch, labels). There is never any padding."""

    def aimed(self, target: str | int | None, foil: str | None) -> "Model":
        """The model whose labels include `target`. Only next-word models need to change."""
        if foil is not None:
            raise InputError("A foil is for next-word models such as gpt2. Leave it out here.")
        return self

    def rough(self) -> "Model":
        """A quicker, less precise version for estimates, where there is one."""
        return self

    def every_coalition(self, choices: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
        """Logits for all 2^n ways to read each word's (removed, kept) embeddings."""
        raise NotImplementedError

    @property
    def shares_prefixes(self) -> bool:
        """Whether it has `every_coalition`."""
        return False

    @property
    def cheap(self) -> bool:
        """Whether a call costs about as little as looking it up."""
        return self.weights < 1_000_000

    @property
    def offers(self) -> frozenset[str]:
        """Which of the needs in `tables.REASONS` it meets."""
        met = {
            "mask": self.mask_id is not None,
            "pad": self.pad_id is not None,
            "curvature": self.smooth,
            "grammar": self.language is not None,
            "mapping": self.language is not None and bool(self.language.mapping),
        }
        return frozenset(need for need, has in met.items() if has)


class Adopted(Model):
    """Gives the defaults to an object that has the protocol's methods without inheriting them."""

    def __init__(self, inner: Any) -> None:
        missing = [n for n in ("labels", "tokenize", "embed", "classify") if not hasattr(inner, n)]
        if missing:
            raise InputError(
                "A model is a built-in name, a Hub id, a folder, or an object that meets the "
                f"model protocol. This {type(inner).__name__} lacks {', '.join(missing)}."
            )
        self.inner, self.labels, self.name = inner, inner.labels, type(inner).__name__
        for name, default in vars(Model).items():
            if not (name.startswith("_") or callable(default) or isinstance(default, property)):
                setattr(self, name, getattr(inner, name, getattr(self, name)))

    def tokenize(self, text: str) -> Sequence[Token]:
        return [Token(*token) for token in self.inner.tokenize(text)]

    def embed(self, ids: Tensor) -> Tensor:
        return self.inner.embed(ids)

    def classify(self, embeddings: Tensor) -> Tensor:
        return self.inner.classify(embeddings)
