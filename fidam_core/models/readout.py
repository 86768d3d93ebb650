"""The one number that is explained: the target class's log-odds, on the scale asked for."""

from dataclasses import dataclass

import torch
from torch import Tensor

from fidam_core.arrays import Floats
from fidam_core.errors import InputError
from fidam_core.models.protocol import Model
from fidam_core.options import PREDICTED


@dataclass(frozen=True)
class Readout:
    model: Model
    target: int
    scale: str = "log-odds"

    def __call__(self, logits: Tensor) -> Tensor:
        value = logits[..., self.target]
        if logits.shape[-1] > 1 and not self.model.independent_labels:
            others = [i for i in range(logits.shape[-1]) if i != self.target]
            value = value - logits[..., others].logsumexp(-1)
        if self.scale == "log-odds":
            return value
        return (
            value.sigmoid()
            if self.scale == "probability"
            else torch.nn.functional.logsigmoid(value)
        )

    def of(self, logits: Floats) -> Floats:
        return self(torch.from_numpy(logits)).numpy()

    @property
    def label(self) -> str:
        return self.model.labels[self.target]

    @property
    def opposite(self) -> str:
        labels = self.model.labels
        paired = len(labels) == 2 and not self.model.independent_labels
        return labels[1 - self.target] if paired else f"not {self.label}"


def find_target(model: Model, target: str | int | None, logits: Floats) -> int:
    """The class named or numbered, or else the model's default, or else the predicted one."""
    target = model.default_target if target is None else target
    if target is None or (target == PREDICTED and target not in model.labels):
        return int(logits.argmax())
    name = str(target).strip()
    for labels, wanted in ((model.labels, name), ([x.lower() for x in model.labels], name.lower())):
        if wanted in labels and not isinstance(target, int):
            return list(labels).index(wanted)
    if name.isdecimal() and int(name) < len(model.labels):
        return int(name)
    raise InputError(f"{model.name} has no class “{target}”. It has: {', '.join(model.labels)}.")
