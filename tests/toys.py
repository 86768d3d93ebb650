"""Models whose answers are known, and small untrained copies of the Hub architectures."""

import torch
import transformers

import fidam_core as fidam
from fidam_core.downloads import fetch
from fidam_core.models import MODELS


class Toy(fidam.Model):
    """Word k of "a b c d" has the embedding TABLE[k]. `function` maps a batch to log-odds."""

    labels = ("no", "yes")
    default_target = "yes"
    weights = 10
    TABLE = torch.tensor([[0.5, -1.0], [1.5, 0.25], [-0.75, 1.0], [1.0, 2.0]])

    def __init__(self, function):
        self.function = function

    def tokenize(self, text):
        return [fidam.Token(ord(c) - ord("a"), i, i + 1) for i, c in enumerate(text) if c != " "]

    def embed(self, ids):
        return self.TABLE[ids]

    def classify(self, embeddings):
        value = self.function(embeddings)
        return torch.stack([torch.zeros_like(value), value], 1)


def chain(text):
    """A parse in which each word depends on the one before, so that no parser is needed."""
    return "\n".join(f"{i + 1} {word} _ _ _ _ {i} dep" for i, word in enumerate(text.split()))


def explain_toy(function, method, text="a b c d", **options):
    return fidam.explain(text, Toy(function), method, parse=chain(text), **options)


def tiny(kind, folder, head="AutoModelForSequenceClassification", **settings):
    """Saves a two-layer model with the real tokenizer of its kind, and returns the folder."""
    source = {"bert": "sentiment", "roberta": "acceptability", "gpt2": "gpt2"}[kind]
    tokenizer = transformers.AutoTokenizer.from_pretrained(fetch(MODELS[source].hub))
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes |= {} if kind == "gpt2" else {"intermediate_size": 32}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), initializer_range=0.3, **sizes, **settings
    )
    torch.manual_seed(0)
    getattr(transformers, head).from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@torch.no_grad()
def plain_logits(folder, text, head="AutoModelForSequenceClassification", change=lambda ids: ids):
    """The unwrapped model, as transformers loads and runs it."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
    ids = change(tokenizer(text, return_tensors="pt")["input_ids"])
    return getattr(transformers, head).from_pretrained(folder)(ids).logits[0]
