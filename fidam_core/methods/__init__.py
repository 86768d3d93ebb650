"""The table of pair methods: how influence is measured (Jumelet and Zuidema, section 4)."""

from dataclasses import dataclass

from fidam_core.baselines import BASELINES
from fidam_core.tables import Row


@dataclass(frozen=True)
class Method(Row):
    """Its code takes (game, `scores.Request`) and yields `scores.Scores`, the best last."""

    score: str = "interaction"  # what one cell is, for legends
    main_effect: str = "main effect"
    signed: bool = True
    removes: bool = True  # whether it uses a baseline
    estimates: bool = False  # whether it uses a budget
    probes: bool = False  # whether it uses `samples` itself
    on_strings: str = "highest"  # how its scores are ranked on a formal string


METHODS: dict[str, Method] = {
    "group-ablation": Method(
        "Group Ablation",
        "How far the output drops when both words are removed: their joint effect, "
        "which includes each word's own.",
        "methods.group_ablation:group_ablation",
        score="joint effect",
        main_effect="drop without it",
        on_strings="lowest",  # replacing both partners keeps a string well-formed
    ),
    "archipelago": Method(
        "Archipelago",
        "Joins the most interacting pairs into islands, then scores each island on its own.",
        "methods.archipelago:archipelago",
        score="island effect",
        main_effect="effect alone",
    ),
    "sii": Method(
        "Shapley interactions (SII)",
        "What two words add together beyond what each adds alone, averaged over every context.",
        "methods.sii:sii",
        main_effect="Shapley value",
        estimates=True,
    ),
    "stii": Method(
        "Shapley-Taylor (STII)",
        "Like SII, but weighted towards small contexts, so that all effects sum to the output.",
        "methods.stii:stii",
        main_effect="effect alone",
        estimates=True,
    ),
    "hessian": Method(
        "Hessian",
        "How much nudging one word's embedding changes the gradient for another.",
        "methods.hessian:hessian",
        needs=frozenset({"curvature"}),
        score="squared curvature",
        main_effect="squared gradient",
        signed=False,
        probes=True,
        removes=False,
    ),
    "hessian-input": Method(
        "Hessian \u00d7 Input",
        "The output's curvature when both words' embeddings are scaled.",
        "methods.hessian_input:hessian_input",
        needs=frozenset({"curvature"}),
        main_effect="gradient \u00d7 input",
        removes=False,
    ),
    "integrated-hessians": Method(
        "Integrated Hessians",
        "The curvature, added up along the path from the baseline to the input.",
        "methods.integrated_hessians:integrated_hessians",
        needs=frozenset({"curvature", "path"}),
        main_effect="integrated gradient",
    ),
}


def why_not(method: str, baseline: str, offers: frozenset[str]) -> str | None:
    """Why this pair cannot run on a model that has these `offers`; None if it can."""
    row, removal = METHODS[method], BASELINES[baseline]
    with_path = offers | {"path"} if removal.path else offers
    return row.why_not(with_path) or (removal.why_not(offers) if row.removes else None)


def combinations(offers: frozenset[str]) -> list[tuple[str, str | None]]:
    """Each method and baseline that can run on a model, the cheapest first."""
    cells = [
        (method, baseline if row.removes else None)
        for baseline in BASELINES
        for method, row in METHODS.items()
        if not why_not(method, baseline, offers)
    ]
    return sorted(dict.fromkeys(cells), key=lambda cell: "path" in METHODS[cell[0]].needs)
