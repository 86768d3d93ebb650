"""A corpus run: one JSON line an input, written as it comes, and resumed if it was cut short."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from fidam_core import pipeline, progress
from fidam_core.api import explanations
from fidam_core.baselines import default_baseline
from fidam_core.corpus.delimited import Item
from fidam_core.errors import InputError
from fidam_core.methods import why_not
from fidam_core.options import Options
from fidam_core.results.base import FORMAT
from fidam_core.spread import spread

Record = dict[str, Any]


def run_id(items: list[Item], model: str, options: Options) -> str:
    """Stands for the inputs, the model and the settings. A fault in those is raised here, once."""
    loaded = pipeline.aimed_model(model, options)
    baseline = options.baseline or default_baseline(loaded.offers)
    if reason := why_not(options.method, baseline, loaded.offers):
        raise InputError(reason)
    sample = loaded.language.alphabet[0] if loaded.language else "Test"
    treebank = all(item.parse for item in items if item.text)
    pipeline.read(
        sample, loaded, replace(options, parse="1 Test _ _ _ _ 0 root" if treebank else None)
    )
    digest = hashlib.sha256(
        repr((model, loaded.revision, replace(options, baseline=baseline))).encode()
    )
    for item in items:
        digest.update(repr(item).encode())
    return digest.hexdigest()[:16]


def explain_item(model: str, options: Options, item: Item) -> Record:
    """The item's result, or its `error`."""
    try:
        if item.problem:
            raise InputError(item.problem)
        with progress.task(f"Line {item.line}"):
            *_, result = explanations(
                item.text, model, replace(options, parse=item.parse), drafts=False
            )
    except InputError as error:
        return {"format": FORMAT, "line": item.line, "text": item.text, "error": str(error)}
    return {"line": item.line, "label": item.label, **result.to_dict()}


def explain_items(
    items: list[Item], model: str, options: Options, scheduler: str | None = None
) -> Iterator[Record]:
    with progress.task("Explaining the corpus", len(items)) as task:
        for record in spread(partial(explain_item, model, options), items, scheduler):
            task.done += 1
            yield record


def run_to_file(
    items: list[Item], model: str, options: Options, output: Path, scheduler: str | None = None
) -> Iterator[Record]:
    """Every record of the run: those already in `output`, then each new one once it is stored."""
    run, done = run_id(items, model, options), 0
    try:
        lock = FileLock(f"{output}.lock", blocking=False)
        with lock, output.open("a+b") as file:
            for record in _stored(file, run, output.name):
                done += 1
                yield record
            for record in explain_items(items[done:], model, options, scheduler):
                file.write(json.dumps({"run": run, **record}).encode() + b"\n")
                file.flush()
                yield record
        Path(lock.lock_file).unlink(missing_ok=True)
    except Timeout as error:
        raise InputError(
            f"Another run is writing {output.name}. Wait, or name another file."
        ) from error
    except OSError as error:
        raise InputError(f"{output} cannot be written: {error.strerror}.") from error


def _stored(file: BinaryIO, run: str, name: str) -> Iterator[Record]:
    """The whole lines of this same run. A last line that a kill cut short is dropped."""
    opening = json.dumps({"run": run}).encode()[:-1]
    file.seek(0)
    for line in iter(file.readline, b""):
        if not line.endswith(b"\n") and opening.startswith(line[: len(opening)]):
            file.truncate(file.tell() - len(line))
            return
        try:
            record = json.loads(line) if line.startswith(opening) else None
        except ValueError:
            record = None
        if record is None:
            raise InputError(
                f"{name} already holds something else: other inputs, settings or model. "
                "It is left as it is. Name a new output file."
            )
        yield record
