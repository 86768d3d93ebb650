"""Tables 1 to 4: ours, the paper's, and the difference."""

from collections.abc import Callable

import streamlit as st

from fidam_core.examples import SENTENCES
from fidam_core.figures.charts import Cell
from fidam_core.figures.grids import ROWS, Key, arr_grid, axes
from fidam_core.figures.style import number
from fidam_core.methods import METHODS
from fidam_core.models import MODELS
from fidam_core.options import Options
from fidam_core.studies import Plan, Record
from fidam_core.studies.findings import FINDINGS
from fidam_core.studies.published import NO_BASELINE, TABLES
from pages.parts import access, chart, pairs, state, text
from pages.parts.studies import cola, common

VIEWS = {
    "ours": "Ours",
    "paper": "The paper's",
    "difference": "Difference",
    "control": "Ours minus nearness",
}


def plan(name: str) -> Plan:
    if name != "table-3":
        text.caption("Every cell, on one held-out string for each of the six models.")
        return Plan(size=3, seed=1)
    own = common.uploaded("Your sentences. Without a file, a few of our own are used.", "study")
    short = (
        *SENTENCES["Agreement"],
        *SENTENCES["Negation"],
        "She gave him a book.",
        "Who did you see?",
    )
    return Plan(size=2, texts=own or short, model=common.own_model(["acceptability"]))


def draw(record: Record) -> None:
    name, panels = record["study"], record["panels"]
    with st.container(horizontal=True, gap="medium"):
        labels = {key: f"Ranked by {key}" if key.islower() else key for key in panels}
        panel = state.segments("Panel", "panel", labels, label_visibility="collapsed")
        view = state.segments("Show", "show", VIEWS, label_visibility="collapsed")
    keys = {(cell["row"], cell["column"]) for cell in panels[panel]}

    def clicked(row: int, column: int) -> None:
        state.put(pick=f"{axes(keys)[0][row]},{axes(keys)[1][column]}")

    table(record, panel, view, clicked)
    text.caption(
        "Under each ARR: its 95% interval and the number of inputs. Hover for the controls, and "
        "click for an example. Blue is above 0.5, or above the figure subtracted."
    )
    for finding in FINDINGS.get(name, []):
        if found := finding.check(panels[panel]):
            mark = ":green-badge[reproduced]" if found[0] else ":orange-badge[not reproduced]"
            st.markdown(f"{mark} {finding.claim}. Ours: {found[1]:.3f} to {found[2]:.3f}.")
    picked = [
        cell for cell in panels[panel] if f"{cell['row']},{cell['column']}" == state.get("pick")
    ]
    with st.container():
        if picked:
            _example(record, panel, picked[0])
    if "points" in record:
        cola.draw(record)


def table(
    record: Record, panel: str, view: str, clicked: Callable[[int, int], None] | None = None
) -> None:
    ours: dict[Key, Record] = {
        (cell["row"], cell["column"]): cell for cell in record["panels"][panel]
    }
    paper, keys = TABLES[record["study"]], set(ours)
    cells: dict[Key, Cell] = {}
    for key in sorted(keys):
        cell, theirs = ours.get(key), paper.get(key)
        hover = _describe(key, cell, theirs)
        if view == "paper" and theirs is not None:
            cells[key] = theirs, f"{theirs:.3f}", hover
        elif view == "ours" and cell:
            cells[key] = cell["mean"], f"{cell['mean']:.3f}\n{_spread(cell)}", hover
        elif (
            cell
            and (other := {"difference": theirs, "control": cell["nearness"]}.get(view)) is not None
        ):
            cells[key] = (
                cell["mean"] - other,
                f"{number(round(cell['mean'] - other, 2))}\n{_spread(cell)}",
                hover,
            )
    rows = [
        {**{k: v for k, v in cell.items() if k != "by_model"}, "paper": paper.get(key)}
        for key, cell in ours.items()
    ]
    figure = arr_grid(cells, keys, 0.5 if view in ("ours", "paper") else 0)
    chart.show(
        figure,
        record["study"],
        common.source(record, f"ARR, {panel}: {VIEWS[view].lower()}.", rows),
        clicked,
    )


def _spread(cell: Record) -> str:
    return (f"±{cell['margin']:.2f} · " if cell["margin"] is not None else "") + str(cell["count"])


def _describe(key: Key, cell: Record | None, theirs: float | None) -> str:
    lines = [
        f"{ROWS[key[0]]}, {key[1]}",
        f"the paper: {'blank' if theirs is None else f'{theirs:.3f}'}",
    ]
    if cell:
        lines.append(f"ours: {cell['mean']:.3f}, ranked by {cell['rank_by']}")
        lines.append(f"chance {cell['chance']:.3f}, nearness {cell['nearness']:.3f}")
        lines.append(
            f"{cell['count']} explanations of {cell['distinct']} inputs, up to {cell['longest']} "
            "long"
        )
        if len(cell["by_model"]) > 1:
            lines.append("by training seed: " + ", ".join(f"{arr:.3f}" for arr in cell["by_model"]))
    return "\n".join(lines)


def _example(record: Record, panel: str, cell: Record) -> None:
    named = [model for model in record["models"] if model in access.rights().models]
    model = next((m for m in named if m.endswith(panel.lower())), next(iter(named), None))
    if model is None:
        return
    method = max((m for m in METHODS if cell["row"].startswith(m)), key=len)
    baseline = None if cell["column"] == NO_BASELINE else cell["column"]
    sentence = cell.get("example", SENTENCES["Agreement"][0])
    whose = (
        "A typical input of this cell"
        if "example" in cell
        else "CoLA's text is not shipped, so this is a sentence of our own"
    )
    text.caption(f"{whose}, under {METHODS[method].label} with {baseline or 'no baseline'}.")
    found = pairs.live(sentence, model, Options(method, baseline, rank_by=cell["rank_by"]))
    pairs.status_row(found)
    link = {
        "text": sentence,
        "model": model,
        "method": method,
        "baseline": baseline,
        "rank_by": cell["rank_by"],
    }
    page = (
        "pages/formal.py" if getattr(MODELS.get(model), "language", None) else "pages/sentence.py"
    )
    st.page_link(
        page,
        label="Open it in the explorer",
        icon=":material/open_in_new:",
        query_params={k: v for k, v in link.items() if v},
    )
    if found.result:
        with st.columns([8, 5])[0]:
            pairs.picture(found.result, height=440)
