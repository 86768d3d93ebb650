"""Finding the text in a CSV or TSV file."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice

from fidam_core import limits
from fidam_core.errors import InputError

TEXT_COLUMNS = ("sentence", "sentences", "text", "review", "input", "string")
LABEL_COLUMNS = ("label", "sentiment", "class")
TOP_ROWS = 12  # how far down a header is looked for
HEAD = 10_000  # characters in which a delimiter must show
_QUOTED = re.compile(r'"(?:[^"]|"")*"')

Rows = Iterator[tuple[int, list[str] | None]]  # a line number, and the cells if they can be read


@dataclass(frozen=True, slots=True)
class Item:
    line: int
    text: str = ""
    label: str = ""
    parse: str | None = None  # a treebank's own tree, as CoNLL-U
    problem: str | None = None


def read_table(text: str, delimiter: str | None, column: str | None) -> Iterator[Item]:
    csv.field_size_limit(limits.CORPUS_BYTES)
    wanted = [column.strip().lower()] if column else TEXT_COLUMNS
    headers = [
        (line, mark, names)
        for mark in dict.fromkeys((delimiter or "") + ",;\t|")
        if mark in text[:HEAD] or mark == (delimiter or ",")
        for line, cells in islice(_rows(text, mark), TOP_ROWS)
        if set(names := [cell.strip().lower() for cell in cells or []]) & set(wanted)
    ]
    if not headers or (column and column.isdecimal()):
        return _headless(text, delimiter, column)
    start, mark, names = min(headers, key=lambda header: (-len(header[2]), header[0]))
    found = [i for i, name in enumerate(names) if name in wanted]
    if len(found) > 1:
        raise InputError(
            f"The text could be in {' or '.join(f'“{names[i]}”' for i in found)}. Name the column."
        )
    label = next((names.index(name) for name in LABEL_COLUMNS if name in names), None)
    rows = ((line, cells) for line, cells in _rows(text, mark) if line > start)
    return _items(rows, mark, len(names), found[0], label)


def _headless(text: str, delimiter: str | None, column: str | None) -> Iterator[Item]:
    """A file such as CoLA's: no header, and only one column that holds several words."""
    tops = {m: [c or [] for _, c in islice(_rows(text, m), TOP_ROWS)] for m in delimiter or ",;\t"}
    mark = max(tops, key=lambda m: min(map(len, tops[m]), default=0))
    top, width = tops[mark], max(map(len, tops[mark]), default=0)
    if column and column.isdecimal() and 0 < int(column) <= width:
        return _items(_rows(text, mark), mark, width, int(column) - 1, None)
    even = all(len(cells) == width for cells in top)
    wordy = [i for i in range(width * even) if 2 * sum(" " in c[i].strip() for c in top) > len(top)]
    if column or len(wordy) != 1 or " " not in top[0][wordy[0]].strip():
        first = ", ".join(f"“{cell[:30]}”" for cells in top[:1] for cell in cells[:8])
        raise InputError(
            f"No column is headed “{column or 'sentence'}”. The first row has {first}. "
            "Name the column that holds the text, or give its number."
        )
    return _items(_rows(text, mark), mark, width, wordy[0], None)


def _items(rows: Rows, mark: str, width: int, text: int, label: int | None) -> Iterator[Item]:
    for line, cells in rows:
        if cells and width == 1 and mark != "\t":  # with one column, a comma is only a comma
            cells = [mark.join(cells)]
        if cells is None:
            yield Item(
                line, problem='Its quotes do not balance. Write a quote inside a cell as "".'
            )
        elif len(cells) <= text or any(cell.strip() for cell in cells[width:]):
            problem = (
                f"It has {len(cells)} cells, not {width}. Put quotes around text that holds "
                f"“{mark}”."
            )
            yield Item(line, problem=problem)
        else:
            yield Item(
                line,
                cells[text],
                "".join(cells[label : label + 1]).strip() if label is not None else "",
            )


def _rows(text: str, mark: str) -> Rows:
    def filled(rows: Rows) -> Rows:
        return ((line, cells) for line, cells in rows if cells is None or "".join(cells).strip())

    def even(rows: Rows) -> bool:
        """Whether, below any title, every row can be read and has as many cells as the others."""
        widths = dropwhile(
            lambda width: width == 1, (len(cells or ()) for _, cells in filled(rows))
        )
        return bool(first := next(widths, 0)) and all(width == first for width in widths)

    # A tab-separated file is quoted only if that mends it: a cell holds a tab or a line break.
    quoted = mark != "\t" or (
        '"' in text and not even(_tab_rows(text)) and even(_quoted_rows(text, mark))
    )
    return filled(_quoted_rows(text, mark) if quoted else _tab_rows(text))


def _tab_rows(text: str) -> Rows:
    """Quotes are text, as in CoLA, except where a spreadsheet plainly put them around a cell."""
    lines = text.split("\n")
    first = next((line for line in lines if line.strip()), "").split("\t")
    all_quoted = all(map(_QUOTED.fullmatch, first)) and len(first) > 1
    for number, line in enumerate(lines, 1):
        yield (
            number,
            [
                cell[1:-1].replace('""', '"')
                if _QUOTED.fullmatch(cell) and (all_quoted or '""' in cell[1:-1])
                else cell
                for cell in line.split("\t")
            ],
        )


def _quoted_rows(text: str, mark: str) -> Rows:
    """A quote that never closes spoils only its own line."""
    stream, number = io.StringIO(text), 1
    while (at := stream.tell()) < len(text):
        lines = islice(iter(stream.readline, ""), 200)  # a cell can hold a few paragraphs
        reader = csv.reader(lines, delimiter=mark, strict=True)
        try:
            yield number, next(reader)
            number += reader.line_num
        except csv.Error:
            stream.seek(at)
            stream.readline()
            yield number, None
            number += 1
