"""Pair scores on a page: the live job, the headline figures and the heatmap."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from fidam_core import limits
from fidam_core.api import explanations
from fidam_core.example import Link
from fidam_core.figures.heatmap import HEIGHT, heatmap
from fidam_core.figures.style import Scale
from fidam_core.options import Options
from fidam_core.results.explanation import Explanation
from pages.parts import chart, state, text, work


@dataclass(frozen=True)
class Live:
    result: Explanation | None
    progress: work.Progress[Explanation] | None  # None once there is nothing more to wait for
    side: str

    def follow(self) -> None:
        """The progress bar with Stop, or Refine under a finished estimate."""
        result, name = self.result, self.side + "budget"
        short = result and result.method.estimates and result.evaluations < 2 ** len(result.words)
        running = self.progress and not self.progress.done
        if self.progress:
            with st.container(width="stretch"):
                self.progress.follow()
        if result and short and running:
            st.button(
                "Stop",
                key=f"{name}-stop",
                icon=":material/stop:",
                on_click=state.put,
                kwargs={name: result.evaluations},
                size="small",
            )
        elif result and short and (more := _next_budget(result)):
            hint = (
                "Try every coalition."
                if more == 2 ** len(result.words)
                else f"Try {more:,} coalitions."
            )
            st.button(
                "Refine",
                key=f"{name}-refine",
                icon=":material/add:",
                help=hint,
                on_click=state.put,
                kwargs={name: more},
                size="small",
            )


def _next_budget(result: Explanation) -> int | None:
    every = 2 ** len(result.words)
    if 2 * result.evaluations <= limits.ESTIMATE_COALITIONS:
        return min(every, 2 * result.evaluations)
    return every if len(result.words) <= limits.EXACT_PLAYERS else None


def start(sentence: str, model: Any, options: Options, side: str = "") -> Hashable:
    """Set the job going, so that others can be started before anything waits for it."""
    computed = replace(options, rank_by=None, both_ways=False)  # these only change the view
    key = "pairs", sentence, model, computed
    shown = _shown(key, side)
    if not (shown and shown.method.estimates and shown.evaluations == options.budget):  # stopped
        work.start(key, lambda: explanations(sentence, model, computed))
    return key


def live(sentence: str, model: Any, options: Options, side: str = "") -> Live:
    """The best result so far. While an estimate is refined, the earlier one stays up."""
    key = start(sentence, model, options, side)
    shown, seen = _shown(key, side), None
    if key in st.session_state["wanted"]:
        seen = work.look(st.session_state["jobs"][key])
        if seen.done or (
            seen.result and not (shown and shown.evaluations > seen.result.evaluations)
        ):
            shown = seen.result
    st.session_state[f"{side}shown"] = _any_budget(key), shown
    return Live(shown and shown.ranked(options.rank_by, options.both_ways), seen, side)


def _any_budget(key: Any) -> Hashable:
    return *key[:-1], replace(key[-1], budget=None)


def _shown(key: Hashable, side: str) -> Explanation | None:
    earlier, result = st.session_state.get(f"{side}shown", (None, None))
    return result if earlier == _any_budget(key) else None


def headline(result: Explanation) -> None:
    parts = [text.tag("b", result.verdict, "verdict")]
    if result.arr is not None:
        span = " ({:.2f} to {:.2f})".format(*result.arr_interval) if result.arr_interval else ""
        hint = (
            f"Average Relative Rank: how high the {result.example.link_name} rank in their rows, "
            f"by {result.rank_by}."
        )
        controls = f"{span} chance {result.chance:.2f} · nearness {result.nearness:.2f}"
        arr = (
            text.tag("b", f"ARR {result.arr:.2f}", "arr", title=hint)
            + " "
            + text.tag("span", controls, "quiet")
        )
        parts.append(text.wrap("span", arr))
    parts.append(text.tag("span", result.status, "pill status"))
    st.html(text.wrap("div", "".join(parts), "figures result"), width="content")


def status_row(found: Live) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if found.result:
            headline(found.result)
        found.follow()
    notes(found.result)


def notes(result: Explanation | None) -> None:
    if result and result.notes:
        text.note(" ".join(result.notes))


def selected(result: Explanation) -> Link:
    """The cell in the URL, or else the strongest pair."""
    cell = [
        int(part) for part in state.get("cell").split(",") if part.isdecimal() and len(part) < 4
    ]
    if len(cell) == 2 and max(cell) < len(result.words):
        return cell[0], cell[1]
    return next(iter(result.strongest(1)), (0, 0))


def choose(i: int, j: int) -> None:
    state.put(cell=f"{i},{j}")


def picture(
    result: Explanation,
    name: str = "heatmap",
    scale: Scale | None = None,
    clickable: bool = False,
    height: int = HEIGHT,
) -> None:
    figure = heatmap(result, scale, selected(result) if clickable else None, height)
    source = chart.Source.of(result, lambda: heatmap(result, scale))
    chart.show(figure, name, source, choose if clickable else None)


def key_text(result: Explanation) -> str:
    example = result.example
    parts = [f"Green outlines: {example.link_name}, from {example.link_source}."] * bool(
        result.links
    )
    parts.append("A dot: the row's strongest pair.")
    parts += ["Faded: cannot be told from zero."] * bool(result.stderr.any())
    parts += ["Numbers: the islands."] * bool(result.scores.islands)
    return " ".join(parts)


def share(result: Explanation) -> None:
    """A link to this view, with the coalitions that its estimate really used."""
    if not state.presenting():
        used = (
            {"budget": result.options.budget}
            if result.method.estimates and not result.exact
            else {}
        )
        with st.sidebar.popover("Share", icon=":material/link:"):
            link = f"{st.context.url}?{urlencode(st.session_state['url'] | used)}"
            st.code(link, language=None, wrap_lines=True, width=420)
