"""Choosing a model, a method, a baseline and the rest. The menus come from the tables."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from fidam_core.baselines import BASELINES, default_baseline
from fidam_core.errors import InputError
from fidam_core.methods import METHODS
from fidam_core.models import MODELS
from fidam_core.options import PRECISIONS, PREDICTED, RANKINGS, SCALES, Options
from pages.parts import access, state, text, work

#: What stops making sense when the model changes.
OF_MODEL = ("baseline", "removal", "target", "foil", "budget", "cell", "rank_by")


@dataclass(frozen=True)
class Chosen:
    model: Any
    offers: frozenset[str]
    labels: tuple[str, ...]  # none for a next-word model
    language: str | None = None  # a built-in formal language

    @classmethod
    def of(cls, model: Any) -> "Chosen":
        if row := MODELS.get(model):
            return cls(model, row.offers, row.labels, row.language)
        from fidam_core.models.loading import load_model

        loaded = load_model(model)
        return cls(model, loaded.offers, tuple(loaded.labels))


def explained(table: Mapping[str, Any]) -> str:
    """A help text that lists a table's rows."""
    return "\n\n".join(
        f"**{text.plain(getattr(row, 'label', name))}:** "
        f"{text.plain(getattr(row, 'explanation', row))}"
        for name, row in table.items()
    )


def listed(model: str) -> str:
    """A built-in model that a page needs, if the host offers it."""
    if model not in access.rights().models:
        raise InputError(f"This needs the model {model}, which the host has not listed.")
    return model


def model(built_in: list[str], side: str = "", default: str | None = None) -> Chosen | None:
    """None while an unlisted model is loading, or is waiting for the user's consent."""
    rights, name = access.rights(), side + "model"
    open_ended = any(not MODELS[m].language for m in built_in)
    offered = [m for m in built_in if m in rights.models]
    offered += [m for m in rights.models if m not in MODELS and open_ended]
    if not offered:
        raise InputError("The host has listed no model for this page.")
    fallback = default if default in offered else offered[0]
    typing = rights.own_machine and open_ended
    value = state.get(name, fallback) if typing else state.one_of(name, offered, fallback)
    trusted: set[str] = st.session_state.setdefault("trusted", set())

    def typed_here(chosen: str) -> str:
        trusted.add(chosen := (chosen or fallback).strip())
        before, after = (getattr(MODELS.get(m), "language", None) for m in (value, chosen))
        if before != after:  # an input stays when the net changes, but not when the language does
            state.put(**{side + key: None for key in ("text", "original", "length")})
        return chosen

    st.selectbox(
        "Model",
        choices := list(dict.fromkeys([*offered, value])),
        choices.index(value),
        format_func=lambda m: MODELS[m].label if m in MODELS else m,
        accept_new_options=typing,
        help=explained({m: MODELS[m] for m in offered if m in MODELS})
        + "\n\nOr type a Hub id or a folder." * typing,
        **state.bound(name, value, [side + key for key in OF_MODEL], typed_here),
    )
    if value in MODELS:
        return Chosen.of(value)
    with st.session_state["notices"]:
        if value in offered or value in trusted:
            return work.result(Chosen.of, value)
        text.note(
            f"This link names the model “{value}”, which is not built in. It may have to be "
            "downloaded."
        )
        st.button("Load this model", key=f"{side}consent", on_click=trusted.add, args=(value,))
    return None


def baseline(
    label: str,
    name: str,
    offers: frozenset[str],
    default: str,
    clears: tuple[str, ...] = (),
    **settings: Any,
) -> str:
    reasons = {key: row.why_not(offers) for key, row in BASELINES.items()}
    usable = {key: row for key, row in BASELINES.items() if not reasons[key]}
    labels = {key: row.label + f" · {row.symbol}" * bool(row.symbol) for key, row in usable.items()}
    hint = "\n\n".join([explained(usable), *(f"*{text.plain(r)}*" for r in reasons.values() if r)])
    why = reasons.get(state.get(name))
    return state.select(label, name, labels, default, clears, why, help=hint, **settings)


def options(chosen: Chosen, side: str = "", method: str = "sii") -> Options:
    """The method and baseline, with everything else under More."""
    fresh = (side + "budget",)
    labels = {name: row.label for name, row in METHODS.items()}
    method = state.select("Method", side + "method", labels, method, fresh, help=explained(METHODS))
    row = METHODS[method]
    default = default_baseline(chosen.offers)
    removal = baseline(
        "Baseline", side + "baseline", chosen.offers, default, fresh, disabled=not row.removes
    )
    if not side and not state.presenting():
        text.caption(
            f"{row.explanation} "
            f"{BASELINES[removal].explanation if row.removes else 'It uses no baseline.'}"
        )
    return more(replace(next_words(chosen, side), method=method, baseline=removal), chosen, side)


def more(found: Options, chosen: Chosen, side: str = "") -> Options:
    with st.container(key=f"{side}more"), st.expander("More"):
        if state.presenting():
            st.html(f"<style>.st-key-{side}more {{ display: none; }}</style>")
        return _more(found, chosen, side)


def next_words(chosen: Chosen, side: str = "") -> Options:
    if chosen.labels:
        return Options()
    left, right = st.columns(2)
    with left:
        target = state.line("Next word", side + "target", "are")
    with right:
        foil = state.line("Rather than", side + "foil", "is")
    return Options(target=target, foil=foil or None)


def _more(found: Options, chosen: Chosen, side: str) -> Options:
    def named(table: Mapping[str, str] | tuple[str, ...]) -> dict[str, str]:
        return {name: name for name in table}

    default = {"": "default"}
    rank_by = state.select(
        "What counts as strong",
        side + "rank_by",
        default | named(RANKINGS),
        help=explained(RANKINGS),
    )
    both_ways = state.switch(
        "Rank links both ways",
        side + "both_ways",
        help="The paper's tables rank each link in one row, and its Figure 2 in both.",
    )
    if chosen.labels:
        classes = default | named((*chosen.labels, PREDICTED))
        target = state.select("Class to explain", side + "target", classes)
        found = replace(found, target=target or None)
    found = replace(
        found,
        rank_by=rank_by or None,
        both_ways=both_ways,
        scale=state.select("Output", side + "scale", named(SCALES), help=explained(SCALES)),
        budget=state.number(
            "Budget",
            side + "budget",
            "budget",
            help="The most coalitions that SII and STII may try. Type “exact” for all of them.",
        ),
        samples=state.number(
            "Draws",
            side + "samples",
            "samples",
            help="For a sampled baseline, or a large model's Hessian.",
        ),
        islands=state.number(
            "Pairs joined",
            side + "islands",
            "islands",
            help="How many pairs Archipelago joins into islands.",
        ),
        seed=state.number("Seed", side + "seed", "seed") or 0,
        precision=state.select(
            "Precision", side + "precision", named(PRECISIONS), help=explained(PRECISIONS)
        ),
    )
    if access.rights().own_machine and "grammar" not in chosen.offers:
        parser = state.line(
            "Parser",
            side + "parser",
            placeholder="default",
            help="A spaCy or benepar model, by name or folder.",
        )
        found = replace(found, parser=parser or None)
    return found


def usable_baseline(name: str, offers: frozenset[str]) -> str | None:
    return name if name in BASELINES and not BASELINES[name].why_not(offers) else None
