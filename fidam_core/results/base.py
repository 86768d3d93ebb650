"""What pair scores and tree scores share: the input, the verdict, and how they were made."""

import json
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from fidam_core.baselines import BASELINES
from fidam_core.example import Example
from fidam_core.options import Options

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

FORMAT = 1


@dataclass(frozen=True)
class Verdict:
    target: str  # positive scores point towards this,
    opposite: str  # and negative ones towards this
    output: float | None = None  # None where the whole text is more than the model can read
    label: str = ""  # the predicted class
    probability: float | None = None

    def __str__(self) -> str:
        if self.probability is None:
            return self.label if self.output is None else f"{self.label} {self.output:+.3g}"
        return f"{self.label} {min(self.probability, 0.999):.1%}"


@dataclass(frozen=True)
class Result:
    example: Example
    verdict: Verdict
    model: str
    revision: str
    options: Options  # with the defaults that applied filled in

    @property
    def words(self) -> list[str]:
        return self.example.words

    @property
    def output(self) -> float | None:
        return self.verdict.output

    def figure(self) -> "Figure":
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "text": self.example.text,
            "words": self.words,
            "output": self.output,
            "verdict": asdict(self.verdict),
            "model": self.model,
            "revision": self.revision,
            "options": self.options.changed(),
            "example": asdict(self.example),
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), allow_nan=False)

    def _described(self) -> list[str]:
        """The parts of a caption that say which function was explained."""
        options, revision = self.options, f" ({self.revision})" * bool(self.revision)
        parts = [f"model {self.model}{revision}", f"{options.scale} of “{self.verdict.target}”"]
        if options.baseline:
            row = BASELINES[options.baseline]
            parts.append(
                f"baseline {options.baseline}" + f" ({options.samples} draws)" * row.sampled
            )
        return parts

    def _call(self, function: str, **settings: Any) -> str:
        arguments = [repr(self.example.text), f"model={self.model!r}"]
        arguments += [f"{name}={value!r}" for name, value in settings.items()]
        lines = "".join(f"    {argument},\n" for argument in arguments)
        return f"import fidam_core as fidam\n\nresult = fidam.{function}(\n{lines})\n"

    def _repr_html_(self) -> str:
        """Notebooks draw the figure. It carries its own script, so it needs no network."""
        return str(self.figure().to_html(full_html=False, include_plotlyjs=True))
