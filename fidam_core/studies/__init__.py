"""The papers' experiments. This table is light; each study's code loads on demand."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fidam_core.errors import InputError
from fidam_core.paths import RESULTS
from fidam_core.records import read_record
from fidam_core.tables import Row

Record = dict[str, Any]
SENTIMENT_MODELS = {"sst-bow": "BoW", "sst-cnn": "CNN", "sst-lstm": "LSTM", "sentiment": "BERT"}


@dataclass(frozen=True)
class Plan:
    size: int | None = None  # how many inputs; None for as many as the shipped result had
    seed: int = 0
    data: Path | None = None  # the folder of public corpora
    texts: tuple[str, ...] = ()  # the user's own inputs, in place of those
    held_out: tuple[str, ...] = ()  # for the overfitting test, beside `texts`
    model: str | None = None  # the user's own model, in place of the study's
    expressions: tuple[str, ...] = ()
    scheduler: str | None = None

    def folder(self) -> Path:
        if self.data is None:
            raise InputError(
                "This study reads public corpora. Name their folder with --data (docs/assets.md "
                "gives its layout), or give your own sentences with --file."
            )
        return self.data

    def sentiment_models(self) -> list[str]:
        return ["sst-bow", self.model] if self.model else list(SENTIMENT_MODELS)


#: Each row's code takes a Plan and returns a Record.
STUDIES: dict[str, Row] = {
    "table-1": Row("Table 1: Identity", "ARR by method and baseline.", "studies.formal:identity"),
    "table-2": Row("Table 2: Dyck-2", "ARR by method and baseline.", "studies.formal:dyck"),
    "table-3": Row("Table 3: CoLA", "Do interactions follow English syntax?", "studies.cola:cola"),
    "table-4": Row(
        "Table 4: Palindromes", "ARR by method and baseline.", "studies.formal:palindrome"
    ),
    "adversative": Row(
        "Adversative words",
        "How much do words such as “but” interact with their phrase?",
        "studies.adversative:adversative",
    ),
    "while": Row(
        "“While”", "Does a model tell contrast from time?", "studies.while_sense:while_sense"
    ),
    "nonlinearity": Row(
        "Nonlinearity",
        "How far is a model from a bag of words?",
        "studies.nonlinearity:nonlinearity",
    ),
    "overfitting": Row(
        "Overfitting", "Can Cook scores catch it without labels?", "studies.overfitting:overfitting"
    ),
}


def shipped(name: str) -> Record:
    return read_record(RESULTS / f"{name}.json")
