"""`fidam run` and `fidam study`: many inputs."""

import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from fidam_core.cli.flags import (
    Data,
    Force,
    Model,
    Scheduler,
    Seed,
    check_free,
    listed,
    with_options,
)
from fidam_core.cli.terminal import showing_progress
from fidam_core.errors import InputError
from fidam_core.files import read_text
from fidam_core.models import DEFAULT_MODEL
from fidam_core.records import write_record
from fidam_core.studies import STUDIES, Plan
from fidam_core.tables import look_up

Column = Annotated[
    str | None, typer.Option(help="The column that holds the text: a name or number.")
]


@with_options("parse", "original")
def run(
    file: Annotated[Path, typer.Argument(help="A .txt, .csv, .tsv, .jsonl or .conllu file.")],
    output: Annotated[Path, typer.Option(help="JSON Lines, one result an input.")],
    model: Model = DEFAULT_MODEL,
    column: Column = None,
    scheduler: Scheduler = None,
    **options: Any,
) -> None:
    """Explain every input of a file. Run it again to resume."""
    from fidam_core.api import read_options
    from fidam_core.corpus.reading import read_corpus

    settings, items = read_options(**options), read_corpus(read_text(file), file.name, column)
    from fidam_core.corpus.running import run_to_file
    from fidam_core.corpus.summary import Summary
    from fidam_core.results.saved import explanation_from

    summary, failed = Summary(), 0
    with showing_progress():
        for record in run_to_file(items, model, settings, output, scheduler):
            if "error" in record:
                failed += 1
                print(f"Line {record['line']}: {record['error']}", file=sys.stderr)
            else:
                summary.add(explanation_from(record))
    print(f"{len(items) - failed:,} of {len(items):,} inputs explained, in {output}")
    for row in summary.table("all"):
        print("Mean ARR {arr:.3f} (chance {chance:.3f}, nearness {nearness:.3f})".format(**row))


def study(
    name: Annotated[str, typer.Argument(help=listed(STUDIES, "One of:"))],
    output: Annotated[Path | None, typer.Option(help="[default: NAME.json]")] = None,
    data: Data = None,
    size: Annotated[
        int | None, typer.Option(min=1, help="Inputs, if not as many as shipped.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option(help="Your own sentences, in place of --data.")
    ] = None,
    held_out: Annotated[Path | None, typer.Option(help="For overfitting, beside --file.")] = None,
    column: Column = None,
    model: Annotated[
        str | None, typer.Option(help="Your own model, for a study on English.")
    ] = None,
    expression: Annotated[list[str] | None, typer.Option(help="One more adversative.")] = None,
    seed: Seed = 0,
    scheduler: Scheduler = None,
    force: Force = False,
) -> None:
    """Run one of the papers' experiments."""
    row, output = look_up(STUDIES, name, "study"), output or Path(f"{name}.json")
    if row.code.startswith("studies.formal") and (file or model):
        raise InputError(
            f"{name} uses the built-in models and their strings. For yours, use `fidam run`."
        )
    check_free(output, force)
    from fidam_core.corpus.reading import read_sentences

    texts, unseen = (
        read_sentences(read_text(p), p.name, column) if p else () for p in (file, held_out)
    )
    plan = Plan(size, seed, data, texts, unseen, model, tuple(expression or ()), scheduler)
    flags = {"data": data and "DATA", "size": size, "model": model, "seed": str(seed)}
    flags |= {"file": file and file.name, "held-out": held_out and held_out.name}
    given = [*flags.items(), *(("expression", text) for text in plan.expressions)]
    words = [word for flag, value in given if value for word in (f"--{flag}", str(value))]
    with showing_progress():
        write_record(
            output, shlex.join(["fidam", "study", name, *words]), study=name, **row.load()(plan)
        )
    print(f"Saved {output}. The app's Open page draws it.")
