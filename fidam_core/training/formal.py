"""Training a small network to perfection on a formal language."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import torch
from torch.nn import functional

from fidam_core import progress
from fidam_core.languages.language import Language
from fidam_core.models.nets import NETS, Net
from fidam_core.training.strings import Batch, balanced, resized, rows_of, split_corpus

BATCH = 64
ROUND = 16_000  # fresh strings in a round
EASY_SHARE = 0.05
RARE = 0.002  # training goes on while a larger share of a round's strings is wrong
FRESH = 10_000  # strings in the final check


@dataclass(frozen=True)
class Recipe:
    net: str
    sizes: dict[str, int]
    rate: float
    corpus: int = 10_000
    rounds: int = 200  # at most
    guessing: float = 2.0  # the weight of the next-symbol loss
    drills: int = 0  # extra showings of each doubtful string, once few are wrong
    shortcut: bool = False  # corrupt by single flips only, as the paper does


@dataclass
class Trainer:
    """Trains on a fixed set and on fresh strings, never on the test set, until both are perfect."""

    language: Language
    recipe: Recipe
    seed: int = 0
    curve: list[dict[str, float]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.rng = np.random.default_rng([self.seed, 1])
        self.train, self.test = split_corpus(
            self.language, self.recipe.corpus, self.recipe.shortcut
        )
        self.held_out = rows_of(self.test)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self.seed)
            self.net: Net = NETS[self.recipe.net](len(self.language.alphabet), **self.recipe.sizes)
            self.guesser = torch.nn.LazyLinear(len(self.language.alphabet))
            self.guesser(self.net.read(self.net.embedding.weight[None])[1])
        weights = [*self.net.parameters(), *self.guesser.parameters()]
        self.optimiser = torch.optim.AdamW(weights, self.recipe.rate, fused=True)

    @property
    def perfect(self) -> bool:
        return bool(self.curve) and self.curve[-1]["train"] == self.curve[-1]["test"] == 1

    def rounds(self) -> Iterator[dict[str, float]]:
        """Train, giving the newest point of the curve after each round."""
        started, lengths = time.monotonic(), self.language.lengths
        reach, error = max(1, len(lengths) // 4), 1.0
        while (error > RARE or not self.perfect) and len(self.curve) < self.recipe.rounds:
            # Steps shrink as errors grow rare, and longer strings wait for shorter ones.
            for group in self.optimiser.param_groups:
                group["lr"] = self.recipe.rate * min(1.0, max(0.05, (error / 0.05) ** 0.5))
            loss, missed = self._learn(lengths[:reach])
            test = accuracy(self.net, self.test or self.train)
            # The training set is four times the size, so a sample will do until the end.
            train = accuracy(
                self.net, [b[np.arange(0, len(b), 1 if test == 1 else 8)] for b in self.train]
            )
            error = missed if reach >= len(lengths) else 1.0
            if missed < 0.12 or len(self.curve) > self.recipe.rounds // 3:
                reach += max(1, len(lengths) // 8)
            seconds = time.monotonic() - started
            self.curve.append({"seconds": seconds, "loss": loss, "train": train, "test": test})
            yield self.curve[-1]

    def scores(self) -> dict[str, float]:
        """Accuracies. `fresh` is on new strings with flips and swaps, and decides nothing."""
        rng, lengths = np.random.default_rng([self.seed, 2]), self.language.lengths
        drawn = [self.language.generate(n, FRESH // (2 * len(lengths)), rng) for n in lengths]
        fresh = [balanced(self.language, strings, rng, shortcut=False) for strings in drawn]
        sets = {"train": self.train, "test": self.test, "fresh": fresh}
        return {name: accuracy(self.net, batches) for name, batches in sets.items() if batches}

    def _learn(self, lengths: list[int]) -> tuple[float, float]:
        """One round: the mean loss, and the share of strings that the net had wrong before it."""
        pools = self._fresh(lengths)
        known = [margins(self.net, pool) for pool in pools]
        missed = float(np.mean(np.concatenate(known) <= 0))
        drills, steps = self.recipe.drills * (missed < 0.01), []
        for pool, margin in zip(pools, known, strict=True):
            # Strings that are already easy teach little, so most of them are skipped.
            wanted = self.rng.random(len(pool)) < EASY_SHARE + np.exp(1 - margin.clip(min=0) / 2)
            times = wanted + drills * (margin <= 1)
            rows = self.rng.permutation(np.arange(len(pool)).repeat(times))
            steps += [pool[rows[start : start + BATCH]] for start in range(0, len(rows), BATCH)]
        self.net.train()
        losses = [self._step(steps[i]) for i in self.rng.permutation(len(steps))]
        return float(np.mean(losses)), missed

    def _fresh(self, lengths: list[int]) -> list[Batch]:
        """The training set and new strings, by length."""
        pools = {b.strings.shape[1]: b for b in self.train if b.strings.shape[1] in lengths}
        for n in lengths:
            strings = self.language.generate(n, ROUND // (2 * len(self.language.lengths)), self.rng)
            # A test string's corruptions go too: seen without it, they would count against it.
            strings = strings[[row.tobytes() not in self.held_out for row in strings]]
            found = [balanced(self.language, strings, self.rng, self.recipe.shortcut)]
            found += resized(self.language, strings[: len(strings) // 8], self.rng)
            for batch in found:
                size = batch.strings.shape[1]
                pools[size] = pools[size] + batch if size in pools else batch
        return [kept for pool in pools.values() if len(kept := pool.outside(self.held_out))]

    def _step(self, batch: Batch) -> float:
        progress.advance()
        strings, good = torch.from_numpy(batch.strings), torch.from_numpy(batch.well_formed)
        outputs, states = self.net.read(self.net.embedding(strings))
        loss = functional.binary_cross_entropy_with_logits(outputs, good.float())
        # One verdict a string is a faint signal. Guessing each next symbol of the well-formed
        # strings teaches the same grammar at every position. That head is thrown away.
        guesses = self.guesser(states[good, :-1]).flatten(0, 1)
        missed = functional.cross_entropy(guesses, strings[good, 1:].flatten(), reduction="sum")
        total = loss + self.recipe.guessing * missed / strings.numel()
        self.optimiser.zero_grad()
        total.backward()
        torch.nn.utils.clip_grad_norm_(self.net.parameters(), 1.0)
        self.optimiser.step()
        return loss.item()


@torch.no_grad()
def margins(net: Net, batch: Batch) -> np.ndarray:
    """The log-odds of each string's right answer."""
    progress.advance()
    outputs = net.eval()(net.embedding(torch.from_numpy(batch.strings))).numpy()
    return np.where(batch.well_formed, outputs, -outputs)


def accuracy(net: Net, batches: list[Batch]) -> float:
    return float(np.mean(np.concatenate([margins(net, b) for b in batches if len(b)]) > 0))
