"""Every method and baseline on one input, filling in live and ranked by ARR."""

from typing import Any

import streamlit as st

from fidam_core.api import explain_grid
from fidam_core.examples import first_input
from fidam_core.figures.charts import Cell
from fidam_core.figures.grids import Key, arr_grid, axes
from fidam_core.methods import combinations
from fidam_core.models import MODELS
from fidam_core.results.explanation import Explanation
from pages.parts import chart, pairs, settings, state, text, work


def show() -> None:
    with st.sidebar:
        chosen = settings.model(list(MODELS), default="dyck-lstm")
        if not chosen:
            return
        options = settings.more(settings.next_words(chosen), chosen)
    default = first_input(chosen.model, chosen.language)
    with st.container(key="symbols" if chosen.language else None):
        sentence = state.line("Input", "text", default, label_visibility="collapsed")
    request = sentence, chosen.model, chosen.offers, options
    seen = work.look(work.start(("grid", *request), lambda: explain_grid(*request)))
    found = {
        (method, baseline or "none"): cell
        for (method, baseline), cell in (seen.result or {}).items()
    }
    results = {key: cell for key, cell in found.items() if isinstance(cell, Explanation)}
    ranked = sorted(results, key=lambda key: -(results[key].arr or 0))
    rows = [_row(results[key]) for key in ranked]
    keys = {(method, baseline or "none") for method, baseline in combinations(chosen.offers)}

    def clicked(row: int, column: int) -> None:
        state.put(pick=f"{axes(keys)[0][row]},{axes(keys)[1][column]}")

    with st.container():
        seen.follow(every=0.7)
    if not ranked:
        return
    caption = (
        f"ARR of each method and baseline for “{sentence}”; model {results[ranked[0]].model}; "
        f"seed {options.seed}."
    )
    cells = {key: _cell(cell) for key, cell in found.items()}
    chart.show(arr_grid(cells, keys), "grid", chart.Source(caption, lambda: rows), clicked)
    picked = next((key for key in ranked if ",".join(key) == state.get("pick")), ranked[0])
    _picked(results[picked], picked, rows)


def _picked(result: Explanation, key: Key, rows: list[dict[str, Any]]) -> None:
    picture, ranking = st.columns([6, 5], gap="medium")
    with picture:
        text.caption(
            f"{result.method.label}, baseline {key[1]}. Click a cell above to see another."
        )
        pairs.headline(result)
        pairs.notes(result)
        pairs.picture(result, height=440)
    with ranking:
        figures = {
            name: st.column_config.NumberColumn(format="%.2f")
            for name in ("ARR", "chance", "nearness")
        }
        st.dataframe(rows, hide_index=True, height=500, column_config=figures)


def _row(result: Explanation) -> dict[str, Any]:
    named = {"method": result.options.method, "baseline": result.options.baseline or "none"}
    return named | {"ARR": result.arr, "chance": result.chance, "nearness": result.nearness}


def _cell(found: Explanation | str) -> Cell:
    if isinstance(found, str):
        return None, "n/a", found
    if found.arr is None:
        return 0.5, "·", "This input has no links, so it has no ARR."
    return (
        found.arr,
        f"{found.arr:.2f}",
        f"chance {found.chance:.2f}, nearness {found.nearness:.2f}\n{found.status}",
    )
