"""The `acceptability` model: a LoRA adapter for RoBERTa-base, trained on CoLA."""

import logging
import random
import time
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save_file
from sklearn.metrics import matthews_corrcoef
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from fidam_core.records import CARD, write_record
from fidam_core.training.data import read_cola
from fidam_core.training.loop import Stepper, length_batches

log = logging.getLogger(__name__)

BASE = "FacebookAI/roberta-base"
EPOCHS, BATCH, RATE, RANK = 5, 32, 4e-4, 16


def train_acceptability(_name: str, data: Path, output: Path, seed: int = 0) -> dict[str, Any]:
    """Train for a fixed number of epochs and keep the last: the dev sets choose nothing."""
    started = time.monotonic()
    texts, labels = read_cola(data, "in_domain_train")
    torch.manual_seed(seed)
    rng = random.Random(seed)
    tokenizer = AutoTokenizer.from_pretrained(BASE)
    lora = LoraConfig(
        task_type="SEQ_CLS",
        r=RANK,
        lora_alpha=2 * RANK,
        # Every linear layer but those of the lowest two blocks, whose backward pass is saved.
        target_modules=r".*layer\.([2-9]|1[01])\..*(query|key|value|dense)",
    )
    base = AutoModelForSequenceClassification.from_pretrained(BASE, num_labels=2)
    model = get_peft_model(base, lora)

    lengths = [len(ids) for ids in tokenizer(texts)["input_ids"]]
    batches = [b for _ in range(EPOCHS) for b in length_batches(lengths, BATCH, rng)]
    trained = [p for p in model.parameters() if p.requires_grad]
    stepper = Stepper([{"params": trained, "lr": RATE, "weight_decay": 0.1}], len(batches))
    gold = torch.tensor(labels)
    balance = len(gold) / (2 * gold.bincount())
    model.train()
    for step, batch in enumerate(batches):
        inputs = tokenizer([texts[i] for i in batch], padding=True, return_tensors="pt")
        logits = model(**inputs).logits
        loss = stepper.step(torch.nn.functional.cross_entropy(logits, gold[batch], balance))
        if step % 50 == 0:
            log.info("step %d of %d: loss %.3f", step, len(batches), loss)

    for weight in trained:  # stored at half precision, so scored at half precision
        weight.data = weight.data.half().float()
    _save_adapter(model, output)
    model.eval()
    return write_record(
        output / CARD,
        f"fidam train acceptability --data DATA --seed {seed}",
        base=BASE,
        settings={"epochs": EPOCHS, "batch": BATCH, "rate": RATE, "rank": RANK},
        scores={
            f"{split}_mcc": _mcc(model, tokenizer, *read_cola(data, split))
            for split in ("in_domain_dev", "out_of_domain_dev")
        },
        seconds=round(time.monotonic() - started),
    )


def _save_adapter(model: Any, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    model.peft_config["default"].save_pretrained(str(output))
    weights = {name: value.half() for name, value in get_peft_model_state_dict(model).items()}
    save_file(weights, output / "adapter_model.safetensors")


@torch.no_grad()
def _mcc(model: Any, tokenizer: Any, texts: list[str], labels: list[int]) -> float:
    guesses: list[int] = []
    for start in range(0, len(texts), BATCH):
        inputs = tokenizer(texts[start : start + BATCH], padding=True, return_tensors="pt")
        guesses += model(**inputs).logits.argmax(-1).tolist()
    return round(float(matthews_corrcoef(labels, guesses)), 4)
