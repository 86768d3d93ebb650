"""The Grammar lab's work: previewing a grammar, training on it, and the model as a zip."""

import io
import threading
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fidam_core import limits
from fidam_core.errors import InputError
from fidam_core.example import Example
from fidam_core.languages.notation import read_language
from fidam_core.models.small import WEIGHTS, FormalModel, load_small
from fidam_core.records import CARD, read_record
from fidam_core.training.recipes import grammar_trainer, save_grammar_model
from fidam_core.training.strings import split_corpus

NAME = "my-model"


@dataclass(frozen=True)
class Trained:
    curve: list[dict[str, float]]
    model: FormalModel | None = None  # once training has ended
    scores: dict[str, float] | None = None
    archive: bytes = b""


def preview(source: str, count: int = 5) -> tuple[Example, list[tuple[str, str]]]:
    """One string with its links; and strings of rising length, each beside a corruption."""
    language, rng = read_language(source), np.random.default_rng(0)
    split_corpus(language, 200)  # raises if there is nothing to learn
    pairs = []
    for place in np.linspace(0, len(language.lengths) - 1, count).round().astype(int):
        string = language.generate(language.lengths[place], 1, rng)
        broken, found = language.corrupt(string, rng, flips=1)
        pairs.append((language.write(string[0]), language.write(broken[0]) * bool(found[0])))
    return language.example(pairs[count // 2][0]), pairs


def train(source: str, net: str, seed: int, stop: threading.Event) -> Iterator[Trained]:
    """The curve after each round, and last the model, as it stands if it is stopped."""
    trainer = grammar_trainer(source, net, seed)
    for _ in trainer.rounds():
        yield Trained(trainer.curve[:])
        if stop.is_set():
            break
    archive = io.BytesIO()
    with TemporaryDirectory() as folder, zipfile.ZipFile(archive, "w") as files:
        save_grammar_model(trainer, source, Path(folder))
        for name in (CARD, WEIGHTS):
            files.write(Path(folder) / name, f"{NAME}/{name}")
    found = unpack(archive.getvalue())
    yield Trained(trainer.curve, found.model, found.scores, found.archive)


def unpack(archive: bytes) -> Trained:
    """A model that the lab saved. Only its two files are read, whatever else the zip holds."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        try:
            with zipfile.ZipFile(io.BytesIO(archive)) as files:
                members = {Path(member).name: member for member in files.namelist()}
                for name in (CARD, WEIGHTS):
                    with files.open(members[name]) as file:
                        (folder / name).write_bytes(file.read(limits.CORPUS_BYTES))
        except (zipfile.BadZipFile, KeyError, RuntimeError, zlib.error) as error:
            raise InputError("This is not a model that the Grammar lab saved.") from error
        model, scores = load_small(folder, NAME), read_record(folder / CARD).get("scores")
    if not isinstance(model, FormalModel):
        raise InputError("This model reads English. Name its folder on the Sentence page.")
    return Trained([], model, scores, archive)
