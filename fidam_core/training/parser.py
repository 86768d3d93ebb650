"""The embedded constituency parser: MiniLM fine-tuned inside benepar's chart parser."""

import logging
import random
import time
from collections import Counter
from pathlib import Path
from typing import Any

import torch
from benepar.decode_chart import get_labeled_spans
from torch.nn.functional import cross_entropy
from transformers import AutoModel

from fidam_core.parsing.chart import ChartParser, Sentence, load_parser, save_parser
from fidam_core.records import CARD, write_record
from fidam_core.training.loop import Stepper, length_batches
from fidam_core.training.treebanks import labelled_f1, read_treebank, split_masc

log = logging.getLogger(__name__)

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS, BATCH, LONGEST = 6, 16, 60
CRAFT_SHARE = 0.12  # of each epoch's words: it is biomedical, and users' text is not
HPARAMS = {
    "d_model": 512,
    "d_label_hidden": 256,
    "d_tag_hidden": 256,
    "tag_loss_scale": 0.5,
    "predict_tags": True,
    "use_chars_lstm": False,
    "use_encoder": False,
}


def train_parser(_name: str, data: Path, output: Path, seed: int = 0) -> dict[str, Any]:
    started = time.monotonic()
    torch.manual_seed(seed)
    rng = random.Random(seed)
    general, held_out, documents = split_masc(data)
    general += [
        s for part in ("train", "dev", "test") for _, s in read_treebank(data, f"gum-{part}")
    ]
    general = [s for s in general if len(s.words) <= LONGEST]
    craft = [s for _, s in read_treebank(data, "craft-train", check_licence=False)]
    craft = [s for s in craft if len(s.words) <= 35 and s.tree and s.tree[0].label() == "S"]
    share = CRAFT_SHARE / (1 - CRAFT_SHARE) * _words(general) / _words(craft)
    epochs = [general + rng.sample(craft, int(share * len(craft))) for _ in range(EPOCHS)]
    batches = [
        [epoch[i] for i in batch]
        for epoch in epochs
        for batch in length_batches([len(s.words) for s in epoch], BATCH, rng)
    ]

    encoder = AutoModel.from_pretrained(ENCODER, attention_probs_dropout_prob=0.0)
    encoder.get_input_embeddings().requires_grad_(False)
    parser = ChartParser(_settings([s for e in epochs for s in e]), encoder, ENCODER).train()
    head = [p for name, p in parser.named_parameters() if not name.startswith("pretrained_model")]
    body = [p for p in encoder.parameters() if p.requires_grad]
    stepper = Stepper([{"params": body, "lr": 3e-4}, {"params": head, "lr": 2e-3}], len(batches))
    for step, batch in enumerate(batches):
        loss = stepper.step(_loss(parser, batch))
        if step % 100 == 0:
            log.info("step %d of %d: loss %.3f", step, len(batches), loss)

    save_parser(parser, output)
    guesses = load_parser(output).parse(held_out, subbatch_max_tokens=500)
    return write_record(
        output / CARD,
        f"fidam train parser --data DATA --seed {seed}",
        base=ENCODER,
        settings={"epochs": EPOCHS, "batch": BATCH, "words_an_epoch": _words(epochs[0])},
        held_out={"documents": documents, "sentences": len(held_out)},
        scores={"masc_labelled_f1": round(labelled_f1(held_out, guesses), 2)},
        seconds=round(time.monotonic() - started),
    )


def _words(sentences: list[Sentence]) -> int:
    return sum(len(sentence.words) for sentence in sentences)


def _settings(sentences: list[Sentence]) -> dict[str, Any]:
    labels = Counter(label for s in sentences for *_, label in get_labeled_spans(s.tree) if label)
    common = sorted(label for label, count in labels.items() if count >= 3 * EPOCHS)
    tags = sorted({tag for sentence in sentences for tag in sentence.tags})
    return {
        "label_vocab": {label: i for i, label in enumerate(["", *common])},
        "tag_vocab": {tag: i for i, tag in enumerate(tags)},
        "hparams": HPARAMS,
    }


def _loss(parser: ChartParser, sentences: list[Sentence]) -> torch.Tensor:
    """Cross-entropy on every span, plus half the tagging loss, for each word of the batch.

    This is ChartParser.forward with the label head's first layer moved before the subtraction
    of fenceposts and only real spans scored, which saves most of its cost.
    """
    batch = parser.pad_encoded([parser.encode(sentence) for sentence in sentences])
    states = parser.pretrained_model(batch["input_ids"], batch["attention_mask"]).last_hidden_state
    rows = torch.arange(len(states))[:, None]
    words = parser.project_pretrained(states[rows, batch["words_from_tokens"].relu()])
    ahead, behind = words.chunk(2, -1)
    first = parser.f_label[0]
    posts = torch.cat([ahead[:, :-1], behind[:, 1:]], -1) @ first.weight.T
    real = batch["span_labels"] != -100
    scores = parser.f_label[1:]((posts[:, None, 1:] - posts[:, :-1, None])[real] + first.bias)
    spans = cross_entropy(
        torch.nn.functional.pad(scores, (1, 0)), batch["span_labels"][real], reduction="sum"
    )
    tags = cross_entropy(parser.f_tag(words).transpose(1, 2), batch["tag_labels"], reduction="sum")
    return (spans + parser.tag_loss_scale * tags) / _words(sentences)
