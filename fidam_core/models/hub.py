"""Models from transformers: sequence classifiers, and causal models asked about the next word."""

import copy
import threading
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

from fidam_core import paths
from fidam_core.downloads import fetch
from fidam_core.errors import InputError
from fidam_core.models import MODELS
from fidam_core.models.protocol import Model, Token

#: In these encoders only the first position reaches the classifier. The last layer's
#: feed-forward block, which follows the module named here, need not run on the others.
LAST_NORM = {
    "bert": "encoder.layer.{}.attention.output.LayerNorm",
    "roberta": "encoder.layer.{}.attention.output.LayerNorm",
    "xlm-roberta": "encoder.layer.{}.attention.output.LayerNorm",
    "distilbert": "transformer.layer.{}.sa_layer_norm",
}
PROBE = "Nobody said that it would be easy."


class HubModel(Model):
    def __init__(self, net: Any, tokenizer: Any, name: str, revision: str) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.net = net.eval().requires_grad_(False).to(self.device)
        self.tokenizer, self.name, self.revision = tokenizer, name, revision
        self.weights = net.num_parameters(exclude_embeddings=True)
        positions = getattr(net.config, "max_position_embeddings", 512)
        offset = getattr(getattr(net.base_model, "embeddings", None), "padding_idx", -1) + 1
        self.max_tokens = min(tokenizer.model_max_length, positions - offset)
        self._tokenizing = threading.Lock()

    def tokenize(self, text: str) -> list[Token]:
        with self._tokenizing:
            found = self.tokenizer(
                text, return_offsets_mapping=True, return_special_tokens_mask=True
            )
        rows = zip(
            *(found[k] for k in ("input_ids", "offset_mapping", "special_tokens_mask")), strict=True
        )
        tokens = [Token(id) if special else Token(id, *span) for id, span, special in rows]
        # With every word deleted, a model with no special tokens reads its mark between documents.
        return tokens or [Token(self.tokenizer.eos_token_id or 0)]

    def embed(self, ids: Tensor) -> Tensor:
        return self.net.get_input_embeddings()(ids)

    def rough(self) -> Model:
        return self._bfloat16 if native_bfloat16(self.device) else self

    @cached_property
    def _bfloat16(self) -> Model:
        return Bfloat16(self)


class Classifier(HubModel):
    def __init__(self, net: Any, tokenizer: Any, name: str, revision: str) -> None:
        super().__init__(net, tokenizer, name, revision)
        config = net.config
        self.labels = [str(config.id2label[i]).lower() for i in range(config.num_labels)]
        self.independent_labels = config.problem_type == "multi_label_classification"
        self.pad_id, self.mask_id = tokenizer.pad_token_id, tokenizer.mask_token_id
        if config.pad_token_id is None:  # a decoder refuses batches without one, padded or not
            config.pad_token_id = -1
        ids = torch.tensor([[token.id for token in self.tokenize(PROBE)]], device=self.device)
        plain = net(ids).logits
        if path := LAST_NORM.get(config.model_type):
            norm = net.base_model.get_submodule(path.format(config.num_hidden_layers - 1))
            norm.register_forward_hook(lambda _module, _inputs, states: states[:, :1])
        try:
            same = torch.allclose(self.classify(self.embed(ids)), plain, atol=1e-3)
        except (ValueError, TypeError, NotImplementedError):
            same = False
        if not same:
            raise InputError(
                f"“{name}” cannot be run from word embeddings alone, so its words cannot be "
                "replaced. Choose an encoder such as BERT or RoBERTa, or a causal model."
            )

    def classify(self, embeddings: Tensor) -> Tensor:
        return self.net(inputs_embeds=embeddings).logits.float()


class Causal(HubModel):
    """Has no labels until it is aimed at a next word."""

    labels: tuple[str, ...] = ()
    words: tuple[tuple[int, ...], ...] = ()  # the tokens of the foil, if any, and of the target

    def classify(self, embeddings: Tensor) -> Tensor:
        """The log-probability of the foil, or else of any other word, and that of the target."""
        tails = {word[:-1] for word in self.words}
        scores = {tail: self._next_tokens(embeddings, tail) for tail in tails}
        *foil, target = (scores[w[:-1]][:, range(len(w)), w].sum(1) for w in self.words)
        return torch.stack([*(foil or [(-target.clamp(max=-1e-7).expm1()).log()]), target], 1)

    def _next_tokens(self, embeddings: Tensor, tail: tuple[int, ...]) -> Tensor:
        more = self.embed(torch.tensor(tail, dtype=torch.long, device=self.device))
        whole = torch.cat([embeddings, more.expand(len(embeddings), -1, -1)], 1)
        found = self.net(inputs_embeds=whole, logits_to_keep=len(tail) + 1, use_cache=False)
        return found.logits[:, -len(tail) - 1 :].float().log_softmax(-1)

    @lru_cache(maxsize=64)  # noqa: B019 - the same words must give the same object, for the cache
    def aimed(self, target: str | int | None, foil: str | None) -> Model:
        target, foil = str(target or "").strip(), (foil or "").strip()
        if not target or target == foil:
            raise InputError(
                f"{self.name} predicts the next word. Give a target word, and a different foil "
                "to set against it: “are” and “is”, say."
            )
        aimed = copy.copy(self)
        aimed.labels, aimed.default_target = (foil or f"not {target}", target), target
        aimed.words = tuple(
            tuple(token.id for token in self.tokenize(" " + word) if token.start is not None)
            for word in (foil, target)
            if word
        )
        longest = max(map(len, aimed.words))
        if longest > 8:
            raise InputError("The target and the foil can have at most 8 sub-words each.")
        aimed.max_tokens -= longest
        return aimed


class Bfloat16(Model):
    """Runs a Hub model's matrix products in bfloat16. Sums and norms stay in float32."""

    def __init__(self, exact: HubModel) -> None:
        self.inner, self.labels = copy.copy(exact), exact.labels
        self.inner.net = _halved(exact.net)
        self.weights, self.device = exact.weights, exact.device

    def tokenize(self, text: str) -> list[Token]:
        return self.inner.tokenize(text)

    def embed(self, ids: Tensor) -> Tensor:
        return self.inner.embed(ids)

    def classify(self, embeddings: Tensor) -> Tensor:
        with torch.autocast(self.device.type, torch.bfloat16):
            return self.inner.classify(embeddings)


@lru_cache(maxsize=4)
def _halved(net: Any) -> Any:
    """A copy whose matrices are stored as bfloat16, so that no call has to convert them."""
    embeddings = net.get_input_embeddings().weight
    halved = copy.deepcopy(net, {id(embeddings): embeddings})
    for weight in halved.parameters():
        if weight.dim() == 2 and weight is not embeddings:
            weight.data = weight.data.bfloat16()
    return halved


def native_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))


def load_built_in(name: str) -> HubModel:
    model = load_folder(fetch(str(MODELS[name].hub)), name)
    model.default_target = "positive" if "positive" in model.labels else None
    return model


def load_adapted(name: str) -> HubModel:
    """A Hub encoder with the shipped adapter and head merged into it."""
    from peft import PeftModel  # slow to import

    folder = fetch(str(MODELS[name].hub))
    labels = dict(enumerate(MODELS[name].labels))
    base, _ = read_net(transformers.AutoModelForSequenceClassification, folder, id2label=labels)
    net = PeftModel.from_pretrained(base, paths.MODELS / name).merge_and_unload()
    model = Classifier(net, read_tokenizer(folder), name, folder.name[:12])
    model.default_target = labels[1]
    return model


def load_folder(folder: Path, name: str) -> HubModel:
    try:
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        causal = any(a.endswith(("CausalLM", "LMHeadModel")) for a in config.architectures or [])
        auto = "AutoModelForCausalLM" if causal else "AutoModelForSequenceClassification"
        net, missing = read_net(getattr(transformers, auto), folder)
        tokenizer = read_tokenizer(folder)
    except Exception as error:  # transformers has no one error for a damaged or foreign folder
        reason = str(error).splitlines()[0] if str(error) else type(error).__name__
        raise InputError(
            f"“{name}” could not be loaded as a text classifier or a causal model: {reason} "
            "If its files are damaged, delete them and download it again."
        ) from error
    if missing:
        raise InputError(
            f"“{name}” has no trained classification head, so its output would be random. "
            "Choose a fine-tuned classifier."
        )
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(
            f"“{name}” has no tokenizer that gives character offsets. Save one with it."
        )
    revision = folder.name[:12] if folder.parent.name == "snapshots" else _stamp(folder)
    return (Causal if causal else Classifier)(net, tokenizer, name, revision)


def _stamp(folder: Path) -> str:
    return f"saved {max(int(file.stat().st_mtime) for file in folder.iterdir())}"


def read_net(auto: Any, folder: Path, **settings: Any) -> tuple[Any, set[str]]:
    """The net, with eager attention so that it has second derivatives, and the weights it lacks."""
    quiet()
    net, report = auto.from_pretrained(
        folder,
        attn_implementation="eager",
        dtype=torch.float32,
        trust_remote_code=False,
        weights_only=True,
        output_loading_info=True,
        **settings,
    )
    return net, set(report["missing_keys"])


def read_tokenizer(folder: Path) -> Any:
    """A tokenizer that reads a typed [SEP] or <mask> as text."""
    return transformers.AutoTokenizer.from_pretrained(
        folder, split_special_tokens=True, trust_remote_code=False
    )


def quiet() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
