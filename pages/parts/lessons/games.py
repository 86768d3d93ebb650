"""Lessons 1 and 2: interactions from single model calls."""

import streamlit as st

from fidam_core.api import calls_behind, ls_tree
from fidam_core.errors import InputError
from fidam_core.examples import SENTENCES
from fidam_core.figures.charts import series_figure
from fidam_core.figures.style import number
from fidam_core.lessons import shapley_terms
from fidam_core.options import Options
from pages.parts import chart, inspector, settings, state, text, work

Link = tuple[str, dict[str, str]]
MOST_WORDS = 5


def _word(label: str, name: str, words: list[str], default: int, none: bool = False) -> int | None:
    options = ({"none": "none"} if none else {}) | {str(i): word for i, word in enumerate(words)}
    usual = str(default) if default in range(len(words)) else next(iter(options))
    chosen = state.select(label, name, options, usual, width=170)
    return None if chosen == "none" else int(chosen)


def four_calls() -> Link:
    model, row = settings.listed("sentiment"), st.container(horizontal=True)
    with row:
        sentence = state.line("Sentence", "text", SENTENCES["Negation"][0], ("first", "second"))
    link = "sentence", {"text": sentence}
    if not (tree := work.result(ls_tree, sentence, model, "dependency")):
        return link
    words = tree.words
    with row:
        i, j = sorted(
            _word(label, label.split()[0].lower(), words, min(k, len(words) - 1)) or 0
            for label, k in (("First word", 2), ("Second word", 3))
        )
    if i == j:
        text.note("Choose two different words.")
    elif calls := work.result(
        calls_behind, sentence, model, Options(baseline="delete"), (i, j), True
    ):
        both, first, second, neither = (call.output for call in calls)
        left, right = st.columns(2, gap="large")
        with left:
            inspector.table(calls, (i, j), "log-odds")
            linked = bool({(i, j), (j, i)} & set(tree.example.links))
            st.markdown(
                text.plain(
                    "If they only added up, the two would give "
                    f"{number(first + second - neither)}. They give {number(both)}. The parser "
                    f"{'links' if linked else 'does not link'} them: a parse says which word "
                    "depends on which, while an interaction says whose meaning changes whose."
                )
            )
        with right:
            names = [words[i], words[j], "their sum", "together"]
            effects = [
                first - neither,
                second - neither,
                first + second - 2 * neither,
                both - neither,
            ]
            rows = [
                {"input": name, "effect": effect}
                for name, effect in zip(names, effects, strict=True)
            ]
            figure = series_figure(
                names, {"effect": effects}, ("", "shift towards positive"), "bars", 290
            )
            chart.show(
                figure,
                "lesson",
                chart.Source(f"Two words of “{sentence}” under {model}.", lambda: rows),
            )
    return link[0], link[1] | {"baseline": "delete", "cell": f"{i},{j}", "context": "alone"}


def shapley() -> Link:
    model, row = settings.listed("sentiment"), st.container(horizontal=True)
    with row:
        phrase = state.line(
            f"A phrase of up to {MOST_WORDS} words", "text", "not very good", ("first", "second")
        )
    link = "sentence", {"text": phrase}
    if not (tree := work.result(ls_tree, phrase, model, "dependency")):
        return link
    if len(words := tree.words) > MOST_WORDS:
        raise InputError(f"Every context is listed here, so give at most {MOST_WORDS} words.")
    with row:
        picked = {
            _word("Word", "first", words, 0),
            _word("Together with", "second", words, -1, none=True),
        }
    chosen = tuple(sorted(word for word in picked if word is not None))
    if calls := work.result(calls_behind, phrase, model, Options(), tuple(range(len(words))), True):
        terms = shapley_terms(calls, chosen)
        names = [" ".join(words[k] for k in term.context) or "(no other word)" for term in terms]
        subject = " × ".join(words[k] for k in chosen)
        index = f"The Shapley value of “{subject}”" if len(chosen) == 1 else f"The SII of {subject}"
        head = text.tag("th", "Context") + "".join(
            text.tag("th", name, "number") for name in ("Adds", "Weight")
        )
        rows = [
            text.tag("td", name)
            + text.tag("td", number(term.difference), "number")
            + text.tag("td", f"1/{1 / term.weight:.0f}", "number")
            for name, term in zip(names, terms, strict=True)
        ]
        total = number(sum(term.weight * term.difference for term in terms))
        last = text.wrap(
            "tr",
            text.tag("td", index) + text.tag("td", total, "number") + text.tag("td", ""),
            "total",
        )
        left, right = st.columns(2, gap="large")
        left.html(
            text.wrap(
                "table", "".join(text.wrap("tr", r) for r in [head, *rows]) + last, "calls result"
            )
        )
        with right:
            figure = series_figure(
                names, {"adds": [t.difference for t in terms]}, ("context", "adds"), "bars", 290
            )
            data = [
                {"context": n, "adds": t.difference, "weight": t.weight}
                for n, t in zip(names, terms, strict=True)
            ]
            chart.show(
                figure,
                "lesson",
                chart.Source(f"{index}, context by context, under {model}.", lambda: data),
            )
    return link
