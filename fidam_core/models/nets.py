"""The small networks. Each turns a batch of equally long embeddings into log-odds."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from fidam_core import progress

State = tuple[Tensor, Tensor]


class Net(nn.Module):
    smooth = True  # whether second derivatives see its interactions

    def __init__(self, symbols: int, width: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(symbols, width)

    def read(self, embeddings: Tensor) -> tuple[Tensor, Tensor]:
        """The output, and the state after each position, in nets that read left to right."""
        raise NotImplementedError


class BagOfWords(Net):
    """Logistic regression on word counts: each embedding is that word's coefficient."""

    def __init__(self, symbols: int) -> None:
        super().__init__(symbols, 1)
        self.bias = nn.Parameter(torch.zeros(()))

    def forward(self, embeddings: Tensor) -> Tensor:
        return embeddings.sum((1, 2)) + self.bias


class Cnn(Net):
    smooth = False

    def __init__(self, symbols: int, width: int, filters: int, dropout: float = 0) -> None:
        super().__init__(symbols, width)
        self.filters = nn.Conv1d(width, filters, 3)
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Linear(filters, 1)

    def forward(self, embeddings: Tensor) -> Tensor:
        padded = nn.functional.pad(self.dropout(embeddings).transpose(1, 2), (2, 2))
        return self.head(self.dropout(self.filters(padded).amax(2).relu()))[:, 0]


class Lstm(Net):
    BLOCK = 2**18  # numbers in one block of states: about what the caches hold

    def __init__(self, symbols: int, width: int, hidden: int, dropout: float = 0) -> None:
        super().__init__(symbols, width)
        self.lstm = nn.LSTM(width, hidden, batch_first=True)
        self.dropout = nn.Dropout(dropout)
        self.head = nn.Linear(hidden, 1)

    def read(self, embeddings: Tensor) -> tuple[Tensor, Tensor]:
        states = self.lstm(self.dropout(embeddings))[0]
        return self.head(self.dropout(states[:, -1]))[:, 0], states

    def forward(self, embeddings: Tensor) -> Tensor:
        if embeddings.shape[1] and (self.training or not embeddings.requires_grad):
            return self.read(embeddings)[0]
        # The fused kernels have no second derivative, and refuse an empty input.
        hidden, _ = self._steps(self._start(len(embeddings)), embeddings.permute(1, 2, 0))
        return self.head(hidden.T)[:, 0]

    def every_coalition(self, choices: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
        """The output for each way to read every word's (removed, kept) embeddings.

        Bit i of an output's index is set where word i is kept. Coalitions share prefixes, so the
        states double at each word: about 2 steps a coalition, not n.
        """

        def branch(state: State, words: list[Tensor]) -> Tensor:
            count = state[0].shape[1]
            if not words:
                progress.advance(count)
                return self.head(state[0].T).T
            if state[0].numel() > self.BLOCK // 2:  # depth first, to stay in the cache
                halves = zip(state[0].chunk(2, 1), state[1].chunk(2, 1), strict=True)
                return torch.cat([branch(half, words) for half in halves], 1)
            state = state[0][:, None], state[1][:, None]
            hidden, cell = (part.expand(-1, 2, -1) for part in self._steps(state, words[0]))
            return branch((hidden.flatten(1), cell.flatten(1)), words[1:]).reshape(-1, count)

        return branch(self._start(1), [torch.stack(pair, 2)[..., None] for pair in choices])[:, 0]

    def _start(self, batch: int) -> State:
        zeros = self.head.weight.new_zeros(self.lstm.hidden_size, batch)
        return zeros, zeros

    def _steps(self, state: State, steps: Tensor) -> State:
        """Units come first, so that each gate is one block of memory. Later axes broadcast."""
        w_in, w_hidden, b_in, b_hidden = self.lstm.parameters()
        hidden, cell = state
        for step in steps:
            read = torch.addmm((b_in + b_hidden)[:, None], w_in, step.flatten(1))
            recalled = w_hidden @ hidden.flatten(1)
            gates = read.unflatten(1, step.shape[1:]) + recalled.unflatten(1, hidden.shape[1:])
            # tanh x = 2 sigmoid(2x) - 1, and on a processor the sigmoid is several times quicker.
            gates[2 * len(cell) : 3 * len(cell)] *= 2
            enter, keep, new, leave = gates.sigmoid_().chunk(4)
            cell = (keep * cell).addcmul_(enter, new, value=2).sub_(enter)
            hidden = (-leave).addcmul_(leave, (2 * cell).sigmoid_(), value=2)
        return hidden, cell


class Transformer(Net):
    """A position attends to earlier ones, by their distance from it and from its mirror image.

    Every position is scored for faults, and the string is as good as its worst position.
    """

    REACH = 24  # distances beyond this are all alike

    def __init__(self, symbols: int, width: int, layers: int, heads: int) -> None:
        super().__init__(symbols, width)
        self.ends = nn.Parameter(torch.randn(2, width))
        self.blocks = nn.ModuleList(_Block(width, heads, self.REACH) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.head = nn.Linear(width, 1)

    def read(self, embeddings: Tensor) -> tuple[Tensor, Tensor]:
        first, last = self.ends[:, None, None].expand(-1, len(embeddings), 1, -1)
        states = torch.cat([first, embeddings, last], 1)
        at = torch.arange(states.shape[1], device=states.device)
        offsets = torch.stack([at - at[:, None], at - at.flip(0)[:, None]])
        for block in self.blocks:
            states = block(states, offsets.clamp(-self.REACH, self.REACH))
        states = self.norm(states)
        return -self.head(states)[..., 0].logsumexp(1), states[:, 1:-1]

    def forward(self, embeddings: Tensor) -> Tensor:
        return self.read(embeddings)[0]


class _Block(nn.Module):
    GAIN = 8  # the few position weights must grow large, so they learn faster

    def __init__(self, width: int, heads: int, reach: int) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.merge = nn.Linear(width, width)
        self.nearness = nn.Parameter(torch.zeros(2, heads, 2 * reach + 1))
        self.mix = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.SiLU(), nn.Linear(2 * width, width)
        )

    def forward(self, states: Tensor, offsets: Tensor) -> Tensor:
        query, key, value = (
            self.project(states).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        )
        bias = self.GAIN * (self.nearness[0][:, offsets[0]] + self.nearness[1][:, offsets[1]])
        bias = bias.masked_fill(offsets[0] > 0, -1e4)
        if states.requires_grad:  # fused attention has no second derivative
            read = (query @ key.mT / query.shape[-1] ** 0.5 + bias).softmax(-1) @ value
        else:
            read = nn.functional.scaled_dot_product_attention(query, key, value, bias[None])
        states = states + self.merge(read.transpose(1, 2).flatten(2))
        return states + self.mix(states)


NETS: dict[str, type[Net]] = {
    "bow": BagOfWords,
    "cnn": Cnn,
    "lstm": Lstm,
    "transformer": Transformer,
}
