"""2,000 real sentences through both trees and a heatmap, with each output checked against the plain
model's. Every third uses `sentiment`; the rest use two-layer nets with BERT's and RoBERTa's
tokenizers, since alignment is what can go wrong. FIDAM_DATA names the data folder."""

import os
import random
import tempfile
from collections import Counter
from pathlib import Path

import torch
import transformers

import fidam_core as fidam
from fidam_core.downloads import fetch
from fidam_core.models import MODELS
from fidam_core.models.hub import quiet
from fidam_core.studies.sentences import public_sentences
from fidam_core.training.data import read_lines
from tests.toys import tiny


def run():
    quiet()
    data = Path(os.environ["FIDAM_DATA"])
    treebank = [
        line[9:]
        for line in read_lines(data, "ud/en_ewt-ud-dev.conllu.gz")
        if line.startswith("# text = ")
    ]
    corpora = {
        "UD": (treebank, 800),
        "SST": (public_sentences(data, "SST"), 600),
        "IMDB": (public_sentences(data, "IMDB"), 600),
    }
    with tempfile.TemporaryDirectory() as scratch:
        folders = [tiny(kind, Path(scratch) / kind) for kind in ("bert", "roberta")]
        folders.append(str(fetch(MODELS["sentiment"].hub)))
        tokenizers = [
            transformers.AutoTokenizer.from_pretrained(f, split_special_tokens=True)
            for f in folders
        ]
        nets = [transformers.AutoModelForSequenceClassification.from_pretrained(f) for f in folders]
        for name, (texts, count) in corpora.items():
            tally, worst = Counter(), 0.0
            for k, text in enumerate(random.Random(0).sample(texts, count)):
                which = k % 3
                try:
                    results = [
                        fidam.ls_tree(text, folders[which], tree, target=1)
                        for tree in ("constituency", "dependency")
                    ]
                    method, least = (
                        ("sii", 2 * len(results[0].words) + 2)
                        if which == 2
                        else ("group-ablation", None)
                    )
                    results.append(
                        fidam.explain(text, folders[which], method, target=1, budget=least)
                    )
                except fidam.InputError as error:
                    assert "limit" in str(error), error
                    tally["past a limit"] += 1
                    continue
                with torch.no_grad():
                    plain = nets[which](
                        **tokenizers[which](results[0].example.text, return_tensors="pt")
                    ).logits[0]
                assert all(
                    result.words == results[0].words and result.figure() for result in results
                )
                worst = max(
                    worst, *(abs(result.output - plain.diff().item()) for result in results)
                )
                tally["explained"] += 1
            yield {
                "corpus": name,
                "explained": tally["explained"],
                "past a limit": tally["past a limit"],
                "largest difference": worst,
            }
