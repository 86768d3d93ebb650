"""The model calls behind one cell, and the list of strongest pairs."""

from dataclasses import replace
from typing import Any

import streamlit as st

from fidam_core.api import calls_behind
from fidam_core.baselines import BASELINES
from fidam_core.example import Link
from fidam_core.figures.style import number, shorten
from fidam_core.results.calls import Call
from fidam_core.results.explanation import Explanation
from pages.parts import pairs, state, text, work

AROUND = 3  # words shown on each side of the two, in a long input
MOST_DRAWS = 6


def show(result: Explanation, model: Any | None) -> None:
    """Without a model, as for a saved result, only the scores can be shown."""
    i, j = cell = pairs.selected(result)
    words, signed = result.words, result.method.signed
    margin = f" ± {number(1.96 * result.stderr[i, j], False)}" * bool(result.stderr[i, j])
    title = text.tag("b", " × ".join(shorten(words[k], 20) for k in dict.fromkeys(cell)))
    score = text.tag("span", f"{result.method.score} {number(result.matrix[i, j], signed)}{margin}")
    st.html(text.wrap("div", title + score, "figures result inspected"))
    if model is not None:
        _calls(result, model, cell)
    if len(words) > 1:
        _strongest(result)


def _calls(result: Explanation, model: Any, cell: Link) -> None:
    contexts = {"rest": "Among the other words", "alone": "Alone"}
    alone = (
        state.segments("Context", "context", contexts, label_visibility="collapsed", size="small")
        == "alone"
    )
    options = replace(result.options, method="sii", budget=None, rank_by=None, both_ways=False)
    calls = work.result(calls_behind, result.example.text, model, options, cell, alone)
    if not calls:
        return
    table(calls, cell, options.scale)
    if not result.method.removes:
        text.caption(
            "This method nudges the embeddings. Here the words are removed, for comparison."
        )
    elif options.baseline and BASELINES[options.baseline].sampled:
        with st.popover(
            f"Each output is the mean of {len(calls[0].inputs)} draws", type="tertiary"
        ):
            rows = [
                text.wrap("tr", text.wrap("td", _input(call, cell, draw)))
                for call in calls[1:]
                for draw in range(min(MOST_DRAWS, len(call.inputs)))
            ]
            st.html(text.wrap("table", "".join(rows), "calls"))


def table(calls: list[Call], cell: Link, output: str) -> None:
    def row(inner: str, value: float, css: str = "") -> str:
        return text.wrap(
            "tr", text.wrap("td", inner) + text.tag("td", number(value), "number"), css
        )

    head = text.tag("th", "The model reads", "quiet") + text.tag("th", output, "quiet number")
    rows = [text.wrap("tr", head), *(row(_input(call, cell, 0), call.output) for call in calls)]
    outputs = [call.output for call in calls]
    if len(calls) == 4:
        together = outputs[0] - outputs[1] - outputs[2] + outputs[3]
        rows.append(row("Here: 1st − 2nd − 3rd + 4th", together, "total"))
    else:
        rows.append(row("Here: 1st − 2nd", outputs[0] - outputs[1], "total"))
    st.html(text.wrap("table", "".join(rows), "calls result"))


def _input(call: Call, cell: Link, draw: int) -> str:
    shown: list[str] = []
    for k, (word, kept) in enumerate(zip(call.inputs[draw], call.kept, strict=True)):
        if len(call.kept) > 16 and min(abs(k - end) for end in cell) > AROUND:
            shown += ["…"] * (shown[-1:] != ["…"])
        elif word:
            shown.append(text.tag("b" if k in cell else "span", word, "" if kept else "removed"))
    return " ".join(shown) or text.tag("span", "nothing", "removed")


def _strongest(result: Explanation) -> None:
    words, links = result.words, {frozenset(link) for link in result.links}
    repeated = len(set(words)) < len(words)
    with st.container(gap=None, key="strongest"):
        st.caption(f"Strongest pairs, ranked by {result.rank_by}")
        for place, (i, j) in enumerate(result.strongest(3 if state.presenting() else 5)):
            names = " × ".join(
                shorten(words[k], 16) + f" {k + 1}".translate(_SUBSCRIPTS) * repeated
                for k in (i, j)
            )
            value = number(result.matrix[i, j], result.method.signed)
            label = f"**{value}**\u2003{text.plain(names)}" + " :green-badge[linked]" * (
                frozenset((i, j)) in links
            )
            st.button(
                label, key=f"pair-{place}", type="tertiary", on_click=pairs.choose, args=(i, j)
            )


_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉", " ")
