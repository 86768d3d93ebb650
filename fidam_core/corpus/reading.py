"""Reading inputs from txt, CSV, TSV, JSON Lines and CoNLL-U. A bad row does not stop the rest."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath

from fidam_core import limits
from fidam_core.corpus.delimited import LABEL_COLUMNS, TEXT_COLUMNS, Item, read_table
from fidam_core.errors import InputError
from fidam_core.files import read_text
from fidam_core.parsing.given import conllu_text, read_conllu
from fidam_core.text import tidy

SUFFIXES = ("txt", "csv", "tsv", "jsonl", "ndjson", "conllu", "conll")


def read_corpus(text: str, name: str, column: str | None = None) -> list[Item]:
    """The format follows the name's ending. `column` is a name, or a number from 1."""
    suffix = PurePath(name).suffix.lower().removeprefix(".")
    if suffix not in SUFFIXES:
        raise InputError(f"The name {name} must end in one of: .{', .'.join(SUFFIXES)}.")
    if not text.strip():
        raise InputError(f"{name} is empty.")
    if suffix in ("csv", "tsv"):
        items = read_table(text, "\t" if suffix == "tsv" else None, column)
    elif suffix.startswith("conll"):
        items = _treebank(text, PurePath(name).name)
    elif suffix == "txt":
        items = _plain(text, column)
    else:
        items = (_record(number, line, column) for number, line in _lines(text))
    found = [
        replace(item, text=tidy(item.text)) for item in islice(items, limits.CORPUS_INPUTS + 1)
    ]
    if len(found) > limits.CORPUS_INPUTS:
        raise InputError(
            f"{name} has more than the limit of {limits.CORPUS_INPUTS:,} inputs. Split it."
        )
    if not any(item.text for item in found):
        problem = f" Line {found[0].line}: {found[0].problem}" if found and found[0].problem else ""
        raise InputError(f"{name} holds no inputs.{problem}")
    return found


def read_sentences(text: str, name: str, column: str | None = None) -> tuple[str, ...]:
    """For a study, where a bad row is refused: leaving it out would change the figures."""
    return tuple(item.text for item in _sound(read_corpus(text, name, column), name))


def _sound(items: list[Item], name: str) -> list[Item]:
    for item in items:
        if item.problem or not item.text:
            raise InputError(f"{name}, line {item.line}: {item.problem or 'It has no text.'}")
    return items


def read_labelled(path: Path) -> tuple[list[str], list[str]]:
    """Texts and their labels, for training."""
    items = _sound(read_corpus(read_text(path), path.name), path.name)
    if bare := next((item for item in items if not item.label), None):
        columns = " or ".join(LABEL_COLUMNS)
        raise InputError(
            f"{path.name}, line {bare.line}: It needs a label, in a column named {columns}."
        )
    texts = [
        tidy(re.sub(r"<br ?/?>", " ", item.text)) for item in items
    ]  # as IMDB marks paragraphs
    return texts, [re.sub(r"(?<=\d)\.0+$", "", item.label.lower()) for item in items]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if tidy(line))


def _plain(text: str, column: str | None) -> Iterator[Item]:
    """One input a line, unless it is a spreadsheet's tab-separated text with a header."""
    first = [cell.strip().lower() for cell in text.lstrip().partition("\n")[0].split("\t")]
    if column or (len(first) > 1 and set(first) & set(TEXT_COLUMNS)):
        return read_table(text, "\t", column)
    return (Item(number, line) for number, line in _lines(text))


def _record(number: int, line: str, column: str | None) -> Item:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        return Item(number, problem=f"It is not one JSON value ({error}).")
    if isinstance(record, str):
        return Item(number, record)
    fields = {k.strip().lower(): v for k, v in record.items()} if isinstance(record, dict) else {}
    wanted = [column.lower()] if column else TEXT_COLUMNS
    found = [name for name in wanted if isinstance(fields.get(name), str)]
    if len(found) != 1:
        keys = ", ".join(found or fields) or "none"
        return Item(
            number, problem=f"Name the key that holds the text, as the column. Keys: {keys}."
        )
    label = next((fields[name] for name in LABEL_COLUMNS if fields.get(name) is not None), "")
    return Item(number, fields[found[0]], str(label).strip())


def _treebank(text: str, name: str) -> Iterator[Item]:
    line, at = 1, 0
    for block in re.finditer(r"(?:^[^\S\n]*\S.*\n?)+", text, re.MULTILINE):
        line, at = line + text.count("\n", at, block.start()), block.start()
        rows = [row for row in block[0].splitlines() if not re.match(r"#\s*source\b", row)]
        if all(row.startswith("#") for row in rows):
            continue
        parse = "\n".join([f"# source = treebank {tidy(name)}", *rows])
        try:
            yield Item(line, conllu_text(read_conllu(parse)[0]), parse=parse)
        except InputError as error:
            yield Item(line, problem=str(error))
