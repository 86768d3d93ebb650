import csv
import io
import json
import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fidam_core as fidam
from fidam_core.figures import export
from fidam_core.figures.arcs import induced_figure
from fidam_core.figures.heatmap import ranks_figure, strengths_figure
from fidam_core.figures.style import enlarged, text_width
from fidam_core.figures.trees import tree_figure
from fidam_core.metrics.induced import induce

LONG = (
    "Although the first hour, which wanders through a dozen subplots, is hard to sit through, "
    "the last act is so warm and so funny that I would see it again."
)
MARKUP = "=1+1 a <b>bold</b> & cheap <3 film for $5 or $6"


def trace(figure, name):
    return next(item for item in figure.to_dict()["data"] if item.get("name") == name)


@pytest.fixture(scope="module")
def saved():
    return [
        json.loads(make("([])()", "dyck-lstm").to_json()) for make in (fidam.explain, fidam.ls_tree)
    ]


def test_repeated_symbols_keep_their_own_cells_and_links_are_outlined():
    result = fidam.explain("(()())", "dyck-lstm")
    figure = result.figure()
    assert (
        figure.layout.xaxis.tickvals == tuple(range(6))
        and "".join(figure.layout.xaxis.ticktext) == "(()())"
    )
    assert np.array(trace(figure, "scores")["z"]) == pytest.approx(result.matrix)
    assert trace(figure, "main effects")["x"] == pytest.approx(result.main_effects)
    corners = [
        np.array(trace(figure, "links")[axis], dtype=float).reshape(-1, 6)[:, :4].mean(1)
        for axis in "yx"
    ]
    assert np.transpose(corners) == pytest.approx(np.array(result.links))


def test_cells_that_cannot_be_told_from_zero_are_faded():
    result = fidam.explain("([])()[]", "dyck-lstm", baseline="unigram", samples=4)
    sure = np.array(trace(result.figure(), "sure")["z"], dtype=float)
    assert (np.isnan(sure) == (abs(result.matrix) < 1.96 * result.stderr)).all() and np.isnan(
        sure
    ).any()


def test_every_figure_passes_plotlys_validation():
    pairs = fidam.explain("([])()", "dyck-lstm", "archipelago", "unigram")
    arcs = fidam.ls_tree("([])()", "dyck-lstm", "dependency")
    figures = [
        pairs.figure(),
        ranks_figure(pairs),
        strengths_figure(pairs),
        tree_figure(arcs, pairs=pairs),
    ]
    figures += [arcs.figure("absolute"), enlarged(fidam.ls_tree("([])", "dyck-lstm").figure(), 1.2)]
    figures.append(induced_figure(pairs, induce(pairs.matrix, pairs.links, "highest")))
    assert all(go.Figure(figure.to_dict()).data for figure in figures)


@pytest.mark.parametrize("tree", ["constituency", "dependency"])
@pytest.mark.parametrize("width", [400, 980, 3000])
def test_no_label_of_a_30_word_tree_overlaps_another(tree, width):
    figure = tree_figure(fidam.ls_tree(LONG, "sst-lstm", tree), width=width)
    boxes = [(a.x, a.y, text_width(a.text, a.font.size) + 6) for a in figure.layout.annotations]
    assert len(boxes) > 70
    for (x, y, w), (u, v, z) in combinations(boxes, 2):
        assert abs(x - u) >= (w + z) / 2 or abs(y - v) >= 22


def test_tree_hovers_give_the_phrase_and_its_numbers():
    result = fidam.ls_tree("([])", "dyck-lstm")
    hover = next(
        text for text in trace(result.figure(), "nodes")["hovertext"] if text.startswith("<b>[]<")
    )
    numbers = [float(n.replace("−", "-")) for n in re.findall(r"[+−]?\d+\.\d+", hover)]
    node = result.nodes[1]
    assert numbers == pytest.approx([node.response, node.signed, node.absolute], abs=0.06)


def test_markup_stays_text_in_every_export(tmp_path):
    result = fidam.explain(MARKUP, "sst-lstm", "group-ablation")
    for kind in ("svg", "html", "csv"):
        fidam.save_figure(result, tmp_path / f"figure.{kind}")
    svg = ElementTree.parse(tmp_path / "figure.svg").getroot()
    drawn = ["".join(node.itertext()) for node in svg.iter("{http://www.w3.org/2000/svg}text")]
    assert set(result.words) <= set(drawn)
    assert 13 * 3.3 * 72 / float(svg.get("width")) >= 7  # points, at a column's width
    page = (tmp_path / "figure.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;bold&lt;/b&gt; &amp; cheap" in page and "<b>bold" not in page
    assert not re.search(r"<script[^>]* src=", page[:2000])
    rows = list(
        csv.DictReader(io.StringIO((tmp_path / "figure.csv").read_text(encoding="utf-8-sig")))
    )
    assert (
        rows[0]["word_i"] == "'" + result.words[0]
        and float(rows[1]["score"]) == result.matrix[0, 1]
    )


def test_csv_guards_text_but_not_numbers():
    assert export.csv_bytes([{"a": "=1+1 is fine", "b": -1.5, "c": "@x"}]).endswith(
        b"'=1+1 is fine,-1.5,'@x\r\n"
    )


@pytest.mark.parametrize(
    "options",
    [{"budget": 40, "seed": 3}, {"method": "hessian"}, {"baseline": "joint", "both_ways": True}],
)
def test_the_python_lines_reproduce_the_result(options, monkeypatch):
    monkeypatch.setattr(go.Figure, "show", lambda self: None)
    result, names = fidam.explain("([])()", "dyck-lstm", **options), {}
    exec(result.python(), names)
    assert names["result"].to_json() == result.to_json()
    assert all(
        part in result.caption()
        for part in (result.revision, "Dyck-2 grammar", "ranked by", "seed")
    )


def test_results_draw_themselves_in_a_notebook():
    assert "Plotly.newPlot" in fidam.ls_tree("()", "dyck-lstm")._repr_html_()


def test_a_result_of_another_format_says_so(saved):
    with pytest.raises(fidam.InputError, match="not in format 1"):
        fidam.from_json(json.dumps(saved[0] | {"format": 2}))


JUNK = st.sampled_from([None, -1, 0, 3, 99, 1e300, "", "sii", [], [0], [[0, 1]], {}, True])


@given(st.data())
def test_any_damage_to_a_saved_result_gives_a_result_or_an_input_error(saved, data):
    whole = holder = json.loads(json.dumps(data.draw(st.sampled_from(saved))))
    key = data.draw(st.sampled_from(["example", "example", "options", "verdict", *whole]))
    while isinstance(inner := holder[key], dict | list) and inner and data.draw(st.integers(0, 3)):
        holder, key = (
            inner,
            data.draw(
                st.sampled_from(list(inner) if isinstance(inner, dict) else range(len(inner)))
            ),
        )
    holder[key] = data.draw(JUNK)
    try:
        result = fidam.from_json(json.dumps(whole))
    except fidam.InputError:
        return
    assert (
        result.figure().data
        and result.caption()
        and result.rows()
        and result.python()
        and str(result.verdict) is not None
    )
