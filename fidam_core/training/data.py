"""Reading the public corpora from a data folder (docs/assets.md gives its layout)."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path

from fidam_core.errors import InputError
from fidam_core.text import tidy

SENTIMENTS = ("negative", "positive")


@dataclass(frozen=True)
class Labelled:
    texts: list[str]
    labels: list[int]
    names: tuple[str, ...] = SENTIMENTS


def read_lines(data: Path, name: str) -> list[str]:
    path = data / name
    if not path.is_file():
        raise InputError(
            f"{path} is missing. Name a data folder with --data; "
            "docs/assets.md says where each file comes from."
        )
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [line.rstrip("\n") for line in file if line.strip()]


def read_rows(data: Path, name: str) -> list[list[str]]:
    """Tab-separated rows, with quotes left alone: CoLA's are unbalanced."""
    return [line.split("\t") for line in read_lines(data, name)]


def read_cola(data: Path, split: str) -> tuple[list[str], list[int]]:
    rows = read_rows(data, f"cola/{split}.tsv.gz")
    return [row[3] for row in rows], [int(row[1]) for row in rows]


def read_sst(data: Path, split: str) -> Labelled:
    rows = read_rows(data, f"sst/{split}.tsv.gz")[1:]
    texts = [tidy(row[0]).replace("-lrb-", "(").replace("-rrb-", ")") for row in rows]
    return Labelled(texts, [int(row[1]) for row in rows])


def read_imdb(data: Path, split: str) -> Labelled:
    rows = [json.loads(line) for line in read_lines(data, f"reviews/imdb-{split}.jsonl.gz")]
    texts = [tidy(row["text"].replace("<br />", " ")) for row in rows]
    return Labelled(texts, [row["label"] for row in rows])
