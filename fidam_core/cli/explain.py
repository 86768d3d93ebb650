"""`fidam explain` and `fidam tree`: one input."""

from pathlib import Path
from typing import Annotated, Any

import typer

from fidam_core.cli.flags import PAIRS_ONLY, Force, Model, check_free, listed, with_options
from fidam_core.cli.terminal import showing_progress
from fidam_core.models import DEFAULT_MODEL
from fidam_core.options import TREES

Text = Annotated[str, typer.Argument(help="A sentence, or a string of a formal language.")]
Json = Annotated[bool, typer.Option("--json", help="Print the whole result as JSON.")]
Output = Annotated[Path | None, typer.Option(help="Save it as .svg, .png, .html, .csv or .json.")]


@with_options()
def explain(
    text: Text,
    model: Model = DEFAULT_MODEL,
    json: Json = False,
    output: Output = None,
    force: Force = False,
    **options: Any,
) -> None:
    """Score every pair of words in one input."""
    result = _computed("explain", output, force, text, model, **options)
    if json:
        print(result.to_json())
        return
    print(f"{result.verdict} | {result.method.label} | {result.status}")
    if result.arr is not None:
        print(f"ARR {result.arr:.3f} (chance {result.chance:.3f}, nearness {result.nearness:.3f})")
    links = {frozenset(link) for link in result.links}
    for i, j in result.strongest(10):
        error = f" +/- {1.96 * result.stderr[i, j]:.3f}" if result.stderr.any() else ""
        pair = f"{result.words[i]} ({i + 1}) x {result.words[j]} ({j + 1})"
        print(
            f"{result.matrix[i, j]:+9.3f}{error}  {pair}"
            + "  linked" * (frozenset((i, j)) in links)
        )
    for note in result.notes:
        print(note)


@with_options(*PAIRS_ONLY)
def tree(
    text: Text,
    model: Model = DEFAULT_MODEL,
    tree: Annotated[str, typer.Option(help=listed(TREES, "Which tree:"))] = "constituency",
    json: Json = False,
    output: Output = None,
    force: Force = False,
    **options: Any,
) -> None:
    """Give each phrase of one input its LS-Tree Cook scores."""
    result = _computed("ls_tree", output, force, text, model, tree, **options)
    if json:
        print(result.to_json())
        return
    print(f"{result.verdict} | {result.tree} tree from {result.source}")
    print("   signed  absolute  word value")
    depths: list[int] = []
    for node in result.nodes:
        depths.append(0 if node.parent is None else depths[node.parent] + 1)
    for node, depth in sorted(
        zip(result.nodes, depths, strict=True), key=lambda row: row[0].words[0]
    ):
        value = f"{result.values[node.words[0]]:+.3f}" if len(node.words) == 1 else ""
        name = f"{node.label} {result.phrase(node)}".strip()
        print(f"{node.signed:+9.3f} {node.absolute:9.3f} {value:>11}  {'  ' * depth}{name}")
    for note in result.example.notes:
        print(note)


def _computed(function: str, output: Path | None, force: bool, *inputs: str, **options: Any) -> Any:
    from fidam_core import api

    if output:
        from fidam_core.figures.export import check_suffix, save_figure

        check_suffix(output)
        check_free(output, force)
    with showing_progress():
        result = getattr(api, function)(*inputs, **options)
    if output:
        save_figure(result, output)
    return result
