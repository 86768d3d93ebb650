"""A method x baseline table of ARRs."""

from collections.abc import Mapping

import plotly.graph_objects as go

from fidam_core.baselines import BASELINES
from fidam_core.figures.charts import Cell, table_figure
from fidam_core.figures.style import Scale
from fidam_core.methods import METHODS

Key = tuple[str, str]
ROWS = {
    **{name: row.label for name, row in METHODS.items()},
    "archipelago-strengths": "Archipelago's strengths",
    "hessian-published": "Hessian, as published",
    "hessian-input-published": "Hessian × Input, as published",
}
COLUMNS = {
    "none": "no\nbaseline",
    **{
        name: "\n".join(filter(None, (name.split("-")[0], row.symbol)))
        for name, row in BASELINES.items()
    },
}


def axes(keys: set[Key]) -> tuple[list[str], list[str]]:
    rows, columns = ({key[k] for key in keys} for k in range(2))
    return [row for row in ROWS if row in rows], [column for column in COLUMNS if column in columns]


def arr_grid(cells: Mapping[Key, Cell], keys: set[Key], centre: float = 0.5) -> go.Figure:
    """Blue above `centre` and orange below. `keys` fixes the layout, so that cells can fill in."""
    rows, columns = axes(keys)
    placed = {
        (rows.index(row), columns.index(column)): (
            None if value is None else value - centre,
            label,
            hover,
        )
        for (row, column), (value, label, hover) in cells.items()
    }
    return table_figure([ROWS[r] for r in rows], [COLUMNS[c] for c in columns], placed, Scale(0.5))
