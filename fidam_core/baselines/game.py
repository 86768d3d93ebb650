"""Model + baseline + example = a game."""

from copy import copy
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from fidam_core import limits
from fidam_core.arrays import Bools, Floats, Ints
from fidam_core.baselines import Baseline
from fidam_core.baselines.removal import FixedReplacement, Removal
from fidam_core.game import Game
from fidam_core.models import running
from fidam_core.models.alignment import Aligned
from fidam_core.models.readout import Readout

CHEAP_WORK = 3e10  # multiplications that a laptop does in about two seconds
ROWS = 2**15  # inputs built at once


@dataclass
class ModelGame(Game):
    """v(S): the model's output with the words outside S removed."""

    aligned: Aligned
    readout: Readout
    baseline: Baseline
    samples: int
    seed: int
    rounding: float = 2e-6

    def __post_init__(self) -> None:
        self.model = self.aligned.model
        self.removal: Removal = self.baseline.load()(self.aligned, self.samples, self.seed)
        self.n, self.draws = self.aligned.n, self.removal.draws
        self.sampled, self.dear = self.baseline.sampled, not self.model.cheap
        self.averages_matrices = self.baseline.kind == "expected"
        steps = 2 if self._shares_prefixes else len(self.aligned.ids)
        work = 2**self.n * self.draws * steps * max(self.model.weights, 20_000)
        if self.n <= limits.EXACT_PLAYERS and work <= CHEAP_WORK * (1 + self._shares_prefixes):
            self.default_budget = max(2**self.n, 512)
        else:
            self.default_budget = 1024 if self.model.cheap else 512

    def values(self, coalitions: Bools) -> Floats:
        parts = np.array_split(coalitions, max(1, len(coalitions) * self.draws // ROWS))
        found = [running.logits(self.model, self.removal.inputs(part)) for part in parts]
        return self.readout.of(np.concatenate(found)).reshape(-1, self.draws)

    def table(self) -> Floats:
        if not self.model.cheap:  # its rows are remembered one by one
            return super().table()
        example, readout = self.aligned.example, self.readout
        key = example.text, example.spans, self.baseline, self.draws, self.seed
        compute = self._table_by_prefixes if self._shares_prefixes else super().table
        return running.remembered(self.model, (key, readout.target, readout.scale), compute)

    def rough(self) -> "ModelGame":
        game = copy(self)
        game.model = self.model.rough()
        return game

    @property
    def _shares_prefixes(self) -> bool:
        return self.model.shares_prefixes and isinstance(self.removal, FixedReplacement)

    @torch.no_grad()
    def _table_by_prefixes(self) -> Floats:
        places = [self.aligned.owners == i for i in range(self.n)]
        columns, kept = [], self.embeddings
        for start in self.starts:
            found = self.model.every_coalition([(start[at], kept[at]) for at in places])
            columns.append(self.readout(found.double()).numpy())
        return np.stack(columns, 1)

    # Gradient methods see the same function, from embeddings.

    def output(self, embeddings: Tensor) -> Tensor:
        return self.readout(self.model.classify(embeddings))

    @property
    def embeddings(self) -> Tensor:
        """x, with shape (tokens, width)."""
        return running.embed(self.model, self.aligned.ids)

    @property
    def starts(self) -> Tensor:
        """x' for each draw, with shape (draws, tokens, width)."""
        rows: Ints = np.asarray(self.removal.inputs(np.zeros((1, self.n), dtype=bool)))
        return running.embed(self.model, rows)

    @property
    def membership(self) -> Tensor:
        """1 where a token (column) belongs to a word (row). Special tokens belong to none."""
        owners = self.aligned.owners
        return torch.tensor(owners == np.arange(self.n)[:, None]).to(self.embeddings)
