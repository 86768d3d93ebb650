"""The flags that several commands share. Their help comes from the tables."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from fidam_core.baselines import BASELINES
from fidam_core.errors import InputError
from fidam_core.files import read_text
from fidam_core.methods import METHODS
from fidam_core.models import MODELS
from fidam_core.options import PRECISIONS, RANKINGS, SCALES, Options

Command = Callable[..., None]


def listed(table: Mapping[str, Any], intro: str = "") -> str:
    rows = (f"{name}: {getattr(row, 'explanation', row)}" for name, row in table.items())
    return f"{intro}\n\n\b\n".lstrip("\n") + "\n".join(rows)


Model = Annotated[str, typer.Option(help=listed(MODELS, "A Hub id, a folder, or one of:"))]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use this Dask cluster.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the output if it exists.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31, help="Seeds every random choice.")]
Data = Annotated[Path | None, typer.Option(help="The folder of public corpora (docs/assets.md).")]

OPTIONS: dict[str, tuple[Any, str]] = {
    "method": (str, listed(METHODS, "How influence is measured:")),
    "baseline": (str | None, listed(BASELINES, "What a removed word becomes:")),
    "target": (str | None, "The class to explain, or for a causal model the next word."),
    "foil": (str | None, "For a causal model, the word to set against the target."),
    "scale": (str, listed(SCALES, "The output:")),
    "parser": (str | None, "A spaCy or benepar model, by name or folder."),
    "parse": (Path | None, "A file of CoNLL-U or brackets, in place of the parser's tree."),
    "original": (str | None, "The well-formed string that the input was corrupted from."),
    "rank_by": (str | None, listed(RANKINGS, "What counts as strong:")),
    "both_ways": (bool, "Rank each link in both of its words' rows."),
    "islands": (int | None, "How many pairs Archipelago joins."),
    "samples": (int | None, "Draws for a sampled baseline, or probes for a large Hessian."),
    "seed": (int, "Seeds every random choice."),
    "budget": (str | None, "The most coalitions for SII and STII, or “exact”."),
    "precision": (str, listed(PRECISIONS, "Arithmetic:")),
}
PAIRS_ONLY = ("method", "rank_by", "both_ways", "islands", "budget", "precision")


def with_options(*left_out: str) -> Callable[[Command], Command]:
    """Give a command's `**options` one flag for each field of `Options`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            if given.get("parse"):
                given["parse"] = read_text(given["parse"])
            command(**given)

        own = list(inspect.signature(command).parameters.values())[:-1]
        flags = [
            inspect.Parameter(
                field.name,
                inspect.Parameter.KEYWORD_ONLY,
                default=field.default,
                annotation=Annotated[
                    OPTIONS[field.name][0], typer.Option(help=OPTIONS[field.name][1])
                ],
            )
            for field in fields(Options)
            if field.name not in left_out
        ]
        run.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
        run.__annotations__ = {flag.name: flag.annotation for flag in [*own, *flags]}
        return run

    return decorate


def check_free(output: Path, force: bool) -> None:
    """Refuse, before any work is done, to replace what is there."""
    if output.exists() and not force and (output.is_file() or any(output.iterdir())):
        raise InputError(f"{output} exists. Name another output, or add --force to replace it.")
