"""The `fidam` command. Its modules import only the light tables, so `--help` answers at once."""

import io
import os
import sys

import typer

from fidam_core.cli import batch, explain, serve, train
from fidam_core.errors import InputError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(serve.serve)
for command in (explain.explain, explain.tree, batch.run, batch.study, train.train, train.download):
    app.command()(command)


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack the letters of an input
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="fidam")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
