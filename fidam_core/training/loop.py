"""What the training loops share: batches of similar length, and the rate schedule."""

import random
from collections.abc import Sequence

import torch


def length_batches(lengths: Sequence[int], size: int, rng: random.Random) -> list[list[int]]:
    """Shuffled batches of indices, each of similar lengths so that little is padding."""
    order = sorted(range(len(lengths)), key=lambda i: lengths[i] * rng.uniform(0.93, 1.07))
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    rng.shuffle(batches)
    return batches


class Stepper:
    """AdamW with clipping, a short warm-up and a linear decay to zero over `steps`."""

    def __init__(self, groups: list[dict[str, object]], steps: int, warmup: float = 0.06) -> None:
        self.optimiser = torch.optim.AdamW(groups, fused=True)
        rise = max(1.0, warmup * steps)
        self.schedule = torch.optim.lr_scheduler.LambdaLR(
            self.optimiser, lambda step: max(0.0, min((step + 1) / rise, (steps - step) / steps))
        )
        self.weights = [p for group in self.optimiser.param_groups for p in group["params"]]

    def step(self, loss: torch.Tensor) -> float:
        self.optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.weights, 1.0)
        self.optimiser.step()
        self.schedule.step()
        return loss.item()
