"""benepar's chart parser on transformers 5, and the compact format of the embedded model."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nltk
import torch
import torch_struct
from benepar import nkutil, parse_chart, retokenization
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoTokenizer

WEIGHTS = "benepar_model.safetensors"
SCALE = ":scale"

torch_struct.TreeCRF.arg_constraints = {}  # or torch warns on every parse


@dataclass
class Sentence:
    """What benepar reads: words, their spacing and tags, and for training a tree."""

    words: list[str]
    space_after: list[bool]
    tags: list[str]
    tree: nltk.Tree | None = None

    def pos(self) -> list[tuple[str, str]]:
        return list(zip(self.words, self.tags, strict=True))


class Retokenizer(retokenization.Retokenizer):
    """Finds the start and stop positions without the method that transformers 5 dropped."""

    def __init__(self, source: str) -> None:
        super().__init__(source, retain_start_stop=False)
        self.tokenizer = AutoTokenizer.from_pretrained(source, split_special_tokens=True)
        special = self.tokenizer("a", return_special_tokens_mask=True)["special_tokens_mask"]
        before = special.index(0) + self.is_t5  # T5's decoder input gains a leading pad
        after = special[::-1].index(0)
        self.start_token_idx = before - 1 if before else -1
        self.stop_token_idx = -after if after else 0
        self.retain_start_stop = True

    def __call__(self, words: list[str], space_after: list[bool], **options: Any) -> Any:
        # A word that yields no sub-word, such as a lone variation selector, has no features.
        pieces = self.tokenizer(words, add_special_tokens=False)["input_ids"]
        readable = [word if ids else "*" for word, ids in zip(words, pieces, strict=True)]
        return super().__call__(readable, space_after, **options)


class ChartParser(parse_chart.ChartParser):
    """benepar's parser around an encoder that the caller has loaded."""

    def __init__(self, settings: dict[str, Any], encoder: Any, tokenizer_source: str) -> None:
        hparams = {"force_root_constituent": True, **settings["hparams"], "use_pretrained": False}
        super().__init__(
            settings["tag_vocab"], settings["label_vocab"], None, nkutil.HParams(**hparams)
        )
        self.settings = settings
        self.retokenizer = Retokenizer(tokenizer_source)
        self.pretrained_model = encoder
        width = hparams["d_model"] // 2 if hparams["use_encoder"] else hparams["d_model"]
        self.project_pretrained = torch.nn.Linear(encoder.config.hidden_size, width, bias=False)


def load_parser(folder: Path) -> ChartParser:
    """Load the embedded model, or a folder in benepar's release layout such as benepar_en3."""
    config = AutoConfig.from_pretrained(folder)
    parser = ChartParser(config.benepar, AutoModel.from_config(config), str(folder))
    if (folder / WEIGHTS).exists():
        stored = load_file(folder / WEIGHTS)
        state = {
            name: value * stored[name + SCALE] if name + SCALE in stored else value
            for name, value in stored.items()
            if not name.endswith(SCALE)
        }
    else:
        state = torch.load(folder / "benepar_model.bin", map_location="cpu", weights_only=True)
    parser.load_state_dict({k: v for k, v in state.items() if not k.endswith("position_ids")})
    return parser.eval().requires_grad_(False)


def save_parser(parser: ChartParser, folder: Path) -> None:
    """Store each matrix as 8-bit integers with one scale a row: a quarter of the size."""
    stored = {}
    for name, value in parser.state_dict().items():
        if value.dim() == 2:
            scale = value.abs().amax(1, keepdim=True).clamp_min(1e-8) / 127
            stored[name], stored[name + SCALE] = (value / scale).round().to(torch.int8), scale
        else:
            stored[name] = value.contiguous()
    folder.mkdir(parents=True, exist_ok=True)
    save_file(stored, folder / WEIGHTS)
    parser.pretrained_model.config.benepar = parser.settings
    parser.pretrained_model.config.save_pretrained(folder)
    parser.retokenizer.tokenizer.save_pretrained(folder)
