"""`fidam train` and `fidam download`: getting models."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from fidam_core.baselines import MASKED_LM
from fidam_core.cli.flags import Force, Seed, check_free, listed
from fidam_core.cli.terminal import showing_progress
from fidam_core.errors import InputError
from fidam_core.files import read_text
from fidam_core.models import FORMAL_MODELS, MODELS
from fidam_core.tables import look_up
from fidam_core.training import TRAINABLE


def train(
    name: Annotated[str | None, typer.Argument(help=listed(TRAINABLE, "One of:"))] = None,
    grammar: Annotated[Path | None, typer.Option(help="Your own PCFG, in place of NAME.")] = None,
    net: Annotated[str, typer.Option(help="For --grammar: lstm or transformer.")] = "lstm",
    data: Annotated[
        Path | None,
        typer.Option(help="The folder of public corpora, or for an sst model your labelled file."),
    ] = None,
    output: Annotated[Path | None, typer.Option(help="A folder. [default: NAME]")] = None,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Train a shipped model, or one on your grammar.

    Its folder then serves as --model.
    """
    logging.basicConfig(format="%(message)s")
    logging.getLogger("fidam_core").setLevel(logging.INFO)
    if grammar and not name:
        source, output = read_text(grammar), output or Path(f"{grammar.stem}-{net}")
        check_free(output, force)
        from fidam_core.training.recipes import train_grammar

        card = train_grammar(source, net, output, seed)
    elif name and not grammar:
        row, output = look_up(TRAINABLE, name, "model to train"), output or Path(name)
        if data is None and name not in FORMAL_MODELS:
            raise InputError(f"{name} needs --data. docs/assets.md says where the data comes from.")
        check_free(output, force)
        card = row.load()(name, data, output, seed)
    else:
        raise InputError("Name either a model to train, or a --grammar.")
    scores = ", ".join(f"{key} {value:g}" for key, value in card["scores"].items())
    print(f"Saved {output}: {scores}")


def download() -> None:
    """Fetch every built-in model, so that the app then works with no network."""
    from fidam_core.downloads import fetch
    from fidam_core.parsing.dependency import DEFAULT, pipeline

    with showing_progress():
        pipeline(DEFAULT)
        print(f"Ready: {DEFAULT}")
        for repo in [*(row.hub for row in MODELS.values() if row.hub), MASKED_LM]:
            fetch(repo)
            print(f"Ready: {repo}")
