"""The small nets as models, and the folder format that they are stored in."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save_file
from torch import Tensor

from fidam_core.errors import InputError
from fidam_core.languages.builtin import LANGUAGES
from fidam_core.languages.language import Language
from fidam_core.models import VERDICTS
from fidam_core.models.nets import NETS, Lstm, Net
from fidam_core.models.protocol import Model, Token
from fidam_core.paths import MODELS
from fidam_core.records import CARD, read_record, write_record

WEIGHTS = "weights.safetensors"
UNKNOWN = 0
_WORD = re.compile(r"\w+(?=n't\b)|n't\b|'(?:s|d|m|ll|re|ve)\b|can(?=not\b)|\w+|\S", re.IGNORECASE)


class SmallModel(Model):
    def __init__(self, net: Net, name: str) -> None:
        self.net, self.name, self.smooth = net.eval(), name, net.smooth
        self.weights = sum(p.numel() for p in net.parameters()) - net.embedding.weight.numel()
        self.default_target = self.labels[1]

    def embed(self, ids: Tensor) -> Tensor:
        return self.net.embedding(ids)

    def classify(self, embeddings: Tensor) -> Tensor:
        return _as_logits(self.net(embeddings))

    @property
    def shares_prefixes(self) -> bool:
        return isinstance(self.net, Lstm)

    def every_coalition(self, choices: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
        assert isinstance(self.net, Lstm)
        return _as_logits(self.net.every_coalition(choices))


class FormalModel(SmallModel):
    labels = VERDICTS
    language: Language

    def __init__(self, net: Net, name: str, language: Language) -> None:
        super().__init__(net, name)
        self.language = language

    def tokenize(self, text: str) -> list[Token]:
        string = self.language.read(text)
        spans = self.language.spans(string)
        return [Token(int(symbol), *span) for symbol, span in zip(string, spans, strict=True)]


class WordModel(SmallModel):
    """Reads lower-cased words. Words outside its vocabulary have the zero embedding."""

    max_tokens = 10_000

    def __init__(self, net: Net, name: str, vocabulary: list[str], labels: Sequence[str]) -> None:
        self.labels = labels
        super().__init__(net, name)
        self.ids = {word: i for i, word in enumerate(vocabulary, UNKNOWN + 1)}

    def tokenize(self, text: str) -> list[Token]:
        return [Token(self.ids.get(m[0].lower(), UNKNOWN), *m.span()) for m in _WORD.finditer(text)]


def split_words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def _as_logits(log_odds: Tensor) -> Tensor:
    return torch.stack([torch.zeros_like(log_odds), log_odds], -1)


def save_small(net: Net, folder: Path, command: str, /, **card: Any) -> dict[str, Any]:
    """`card` holds `net` and `sizes`, and either `language`, `grammar` or `vocabulary`."""
    folder.mkdir(parents=True, exist_ok=True)
    save_file(net.state_dict(), folder / WEIGHTS)
    return write_record(folder / CARD, command, **card)


def load_shipped(name: str) -> SmallModel:
    return load_small(MODELS / name, name)


def load_small(folder: Path, name: str) -> SmallModel:
    card = read_record(folder / CARD)
    try:
        weights = (folder / WEIGHTS).read_bytes()
        state = {key: value.float() for key, value in load(weights).items()}
        with torch.device(
            "meta"
        ):  # so that a card cannot ask for more memory than its weights fill
            net = NETS[card["net"]](len(state["embedding.weight"]), **_sizes(card["sizes"]))
        net.load_state_dict(state, assign=True)
        model = _wrap(net.requires_grad_(False), name, card)
    except (OSError, KeyError, TypeError, AttributeError, RuntimeError, SafetensorError) as error:
        raise InputError(f"“{name}” is not a whole model ({error}). Train it again.") from error
    model.revision = hashlib.sha256(weights).hexdigest()[:12]
    return model


def _sizes(sizes: dict[str, Any]) -> dict[str, Any]:
    if not all(0 <= size <= (64 if key == "layers" else 4096) for key, size in sizes.items()):
        raise TypeError("its sizes are out of range")
    return sizes


def _wrap(net: Net, name: str, card: dict[str, Any]) -> SmallModel:
    if "vocabulary" in card:
        symbols = len(vocabulary := card["vocabulary"].split(" ")) + 1
        model: SmallModel = WordModel(net, name, vocabulary, card["labels"])
    else:
        if "grammar" in card:
            from fidam_core.languages.notation import read_language  # NLTK is slow to import

            language = read_language(card["grammar"])
        else:
            language = LANGUAGES[card["language"]]
        symbols, model = len(language.alphabet), FormalModel(net, name, language)
    if symbols != net.embedding.num_embeddings:
        raise TypeError("its weights are for another vocabulary")
    return model
