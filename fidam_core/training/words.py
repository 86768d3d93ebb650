"""The small sentiment models: a bag of words, a CNN and an LSTM, on SST or a user's file."""

import logging
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from fidam_core import progress
from fidam_core.corpus.reading import read_labelled
from fidam_core.errors import InputError
from fidam_core.models import running
from fidam_core.models.alignment import token_ids
from fidam_core.models.nets import NETS, BagOfWords
from fidam_core.models.small import UNKNOWN, WordModel, save_small, split_words
from fidam_core.training.data import SENTIMENTS, Labelled, read_sst

log = logging.getLogger(__name__)

SIZES: dict[str, dict[str, Any]] = {
    "bow": {},
    "cnn": {"width": 48, "filters": 128, "dropout": 0.4},
    "lstm": {"width": 48, "hidden": 64, "dropout": 0.4},
    "transformer": {"width": 32, "layers": 2, "heads": 2},
}
VOCABULARY, BATCH, RATE = 20_000, 64, 2e-3
EPOCHS, LEAST_STEPS = 3, 600  # a small file is read more often


@dataclass
class WordTrainer:
    kind: str
    data: Labelled
    seed: int = 0
    rate: float = RATE

    def __post_init__(self) -> None:
        counts = Counter(word for text in self.data.texts for word in split_words(text))
        self.vocabulary = [word for word, _ in counts.most_common(VOCABULARY)]
        torch.manual_seed(self.seed)
        self.net = NETS[self.kind](len(self.vocabulary) + 1, **SIZES[self.kind])
        self.net.embedding.weight.data.mul_(0.1)[UNKNOWN] = 0
        self.net.embedding.padding_idx = UNKNOWN
        self.rows = [token_ids(self.model(), text) for text in self.data.texts]

    def model(self) -> WordModel:
        """A new model each time, so that no output of an earlier epoch is remembered for it."""
        return WordModel(self.net, self.kind, self.vocabulary, self.data.names)

    def fit(self) -> None:
        if isinstance(self.net, BagOfWords):
            counter = CountVectorizer(analyzer=split_words, vocabulary=self.vocabulary)
            fitted = LogisticRegression(C=0.5, max_iter=1000)
            fitted.fit(counter.transform(self.data.texts), self.data.labels)
            self.net.embedding.weight.data[1:] = torch.tensor(fitted.coef_.T)
            self.net.bias.data.fill_(fitted.intercept_[0])
        else:
            for epoch in self.epochs(
                max(EPOCHS, LEAST_STEPS // len(self._batches(random.Random(0))))
            ):
                log.info("epoch %d", epoch)

    def epochs(self, count: int) -> Iterator[int]:
        rng, labels = random.Random(self.seed), torch.tensor(self.data.labels).float()
        optimiser = torch.optim.Adam(self.net.parameters(), self.rate, fused=True)
        for epoch in range(1, count + 1):
            self.net.train()
            batches = self._batches(rng)
            for groups in batches:
                progress.advance()
                optimiser.zero_grad()
                for group in groups:
                    ids = torch.tensor(np.array([self.rows[i] for i in group]))
                    outputs = self.net(self.net.embedding(ids))
                    (cross_entropy(outputs, labels[group], reduction="sum") / BATCH).backward()
                optimiser.step()
            yield epoch

    def _batches(self, rng: random.Random) -> list[list[list[int]]]:
        """Each batch is one or more groups of equally long texts, so that nothing is padded."""
        order = sorted(range(len(self.rows)), key=lambda i: (len(self.rows[i]), rng.random()))
        batches = []
        for start in range(0, len(order), BATCH):
            groups: dict[int, list[int]] = {}
            for i in order[start : start + BATCH]:
                groups.setdefault(len(self.rows[i]), []).append(i)
            batches.append(list(groups.values()))
        rng.shuffle(batches)
        return batches


def margins(model: WordModel, data: Labelled) -> np.ndarray:
    """The log-odds of each text's right label."""
    outputs = running.logits(model, [token_ids(model, text) for text in data.texts])[:, 1]
    return np.where(data.labels, outputs, -outputs)


def train_words(name: str, data: Path, output: Path, seed: int = 0) -> dict[str, Any]:
    """`data` is the folder that holds SST, or a file of texts with two labels."""
    if data.is_dir():
        train, test = read_sst(data, "glue-train"), read_sst(data, "sentences-test")
    else:
        train, test = _split(*read_labelled(data), seed)
    kind = name.removeprefix("sst-")
    trainer = WordTrainer(kind, train, seed)
    trainer.fit()
    for weight in trainer.net.parameters():  # stored at half precision, so scored at half precision
        weight.data = weight.data.half().float()
    accuracy = float((margins(trainer.model(), test) > 0).mean())
    return save_small(
        trainer.net.half(),
        output,
        f"fidam train {name} --data {'DATA' if data.is_dir() else data.name} --seed {seed}",
        net=kind,
        sizes=SIZES[kind],
        texts={"train": len(train.texts), "test": len(test.texts)},
        scores={"test": round(accuracy, 4)},
        labels=train.names,
        vocabulary=" ".join(trainer.vocabulary),
    )


def _split(texts: list[str], labels: list[str], seed: int) -> tuple[Labelled, Labelled]:
    """Hold out a tenth. Labels 0 and 1 are read as negative and positive."""
    names = sorted(set(labels))
    if len(names) != 2 or min(map(labels.count, names)) < 5:
        raise InputError(
            "The file needs two labels, each on at least 5 rows. "
            f"It has {len(names)}: {', '.join(names[:6])}."
        )
    order = random.Random(seed).sample(range(len(texts)), len(texts))
    shown = SENTIMENTS if names == ["0", "1"] else tuple(names)
    train, test = (
        Labelled([texts[i] for i in part], [names.index(labels[i]) for i in part], shown)
        for part in (order[len(order) // 10 :], order[: len(order) // 10])
    )
    return train, test
