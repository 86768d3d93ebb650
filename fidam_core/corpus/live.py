"""A corpus run held in memory, for the Corpus page."""

import json
import zlib
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from fidam_core.corpus.reading import read_corpus
from fidam_core.corpus.summary import Summary
from fidam_core.options import Options
from fidam_core.results.explanation import Explanation
from fidam_core.results.saved import explanation_from

EVERY = 1.0  # seconds between snapshots


@dataclass
class Table:
    total: int
    rows: list[dict[str, Any]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    summary: Summary = field(default_factory=Summary)
    _packed: list[bytes] = field(default_factory=list)  # each row's record, compressed

    def add(self, record: dict[str, Any]) -> None:
        if "error" in record:
            self.problems.append(f"Line {record['line']}: {record['error']}")
            return
        result = explanation_from(record)
        self.summary.add(result)
        self._packed.append(zlib.compress(json.dumps(record).encode(), 1))
        self.rows.append(
            {
                "line": record["line"],
                "text": result.example.text,
                "verdict": result.verdict.label,
                "output": result.output,
                "words": len(result.words),
                "ARR": result.arr,
                "chance": result.chance,
                "nearness": result.nearness,
                "links from": result.example.link_source,
            }
        )

    def result(self, row: int) -> Explanation:
        return explanation_from(json.loads(zlib.decompress(self._packed[row])))

    def json_lines(self) -> bytes:
        return b"".join(zlib.decompress(record) + b"\n" for record in self._packed)

    def snapshot(self) -> "Table":
        return Table(
            self.total, self.rows[:], self.problems[:], deepcopy(self.summary), self._packed[:]
        )


def run_live(
    text: str, name: str, column: str | None, model: str, options: Options
) -> Iterator[Table]:
    from fidam_core.corpus.running import explain_items, run_id  # these load torch

    items = read_corpus(text, name, column)
    run_id(items, model, options)
    return _tabulated(explain_items(items, model, options), Table(len(items)))


def _tabulated(records: Iterable[dict[str, Any]], table: Table) -> Iterator[Table]:
    due = 0.0
    for record in records:
        table.add(record)
        if monotonic() > due:
            due = monotonic() + EVERY
            yield table.snapshot()
    yield table
