import json

import numpy as np
import pytest

import fidam_core as fidam
from fidam_core import lessons
from fidam_core.api import calls_behind
from fidam_core.options import Options
from fidam_core.paths import EXAMPLES, MODELS
from fidam_core.records import read_record
from fidam_core.studies import STUDIES, Plan, shipped
from fidam_core.studies.findings import FINDINGS
from fidam_core.studies.nonlinearity import top_heights
from fidam_core.studies.overfitting import p_value
from fidam_core.studies.published import TABLES

TEXT = "The plot is silly, but the cast is a joy."
REVIEWS = EXAMPLES / "reviews.txt"


@pytest.mark.parametrize("name", STUDIES)
def test_shipped_results_say_how_they_were_made_and_by_the_shipped_models(name):
    from fidam_core.models.loading import load_model

    record = shipped(name)
    assert record["command"].startswith(f"fidam study {name}") and "--seed" in record["command"]
    for model, revision in record.get("models", {}).items():
        replica = MODELS / "replicas" / model
        assert load_model(replica if replica.exists() else model).revision == revision


@pytest.mark.parametrize("name", TABLES)
def test_every_published_cell_has_one_of_ours(name):
    for cells in shipped(name)["panels"].values():
        assert set(TABLES[name]) <= {(cell["row"], cell["column"]) for cell in cells}
        assert all(finding.check(cells) for finding in FINDINGS.get(name, []))


@pytest.mark.parametrize(
    ("name", "score", "least"),
    [
        ("sst-bow", "test", 0.78),
        ("sst-cnn", "test", 0.8),
        ("sst-lstm", "test", 0.8),
        ("parser", "masc_labelled_f1", 88),
        ("acceptability", "in_domain_dev_mcc", 0.64),
    ],
)
def test_shipped_models_recorded_their_standard(name, score, least):
    assert read_record(MODELS / name / "card.json")["scores"][score] >= least


def test_a_formal_tables_cell_is_the_arr_of_its_example(fidam_command, tmp_path):
    assert (
        fidam_command("study", "table-2", "--size", 1, "--output", tmp_path / "table.json")[0] == 0
    )
    cells = json.loads((tmp_path / "table.json").read_text())["panels"]["LSTM"]
    assert len(cells) == 5 * 8 + 6 + 4
    for cell in cells:
        if cell["column"] == "zero" and cell["row"] in ("group-ablation", "sii"):
            expected = fidam.explain(cell["example"], "dyck-lstm", cell["row"], "zero")
            assert (cell["mean"], cell["nearness"]) == pytest.approx(
                (expected.arr, expected.nearness), abs=1e-4
            )


def test_table_3_applies_the_papers_filter():
    texts = ("It is not good.", "The U.S. film is fine", "very " * 15)
    record = STUDIES["table-3"].load()(Plan(1, texts=texts, model="sst-lstm"))
    cell = next(
        c for c in record["panels"]["highest"] if (c["row"], c["column"]) == ("sii", "zero")
    )
    assert record["sentences"] == 1
    assert cell["mean"] == pytest.approx(
        fidam.explain(texts[0], "sst-lstm", rank_by="highest").arr, abs=1e-4
    )


def test_the_adversative_cell_is_the_parent_and_the_word_over_the_average():
    record = STUDIES["adversative"].load()(
        Plan(texts=(TEXT,), model="sst-lstm", expressions=(" A Joy",))
    )
    row, tree = record["corpora"]["Your sentences"]["sst-lstm"], fidam.ls_tree(TEXT, "sst-lstm")
    average, but = (
        np.mean([n.absolute for n in tree.nodes]),
        next(n for n in tree.nodes if n.words == (5,)),
    )
    assert set(row["cells"]) == {"but", "a joy"}
    expected = tree.nodes[but.parent].absolute / average, but.absolute / average
    assert (row["cells"]["but"]["parent"], row["cells"]["but"]["own"]) == pytest.approx(
        expected, abs=1e-3
    )


def test_a_bag_of_words_never_reads_while_as_a_contrast_and_is_wholly_linear():
    texts = ("While it is dull, the cast is good.", "No such word.")
    (row,) = STUDIES["while"].load()(Plan(texts=texts, model="sst-lstm"))["rows"]
    assert not row["scores"]["sst-bow"]["contrast"] and row["scores"]["sst-lstm"]["parent"] > 0
    found = STUDIES["nonlinearity"].load()(Plan(texts=(TEXT,), model="sst-lstm"))["corpora"][
        "Your sentences"
    ]
    assert found["sst-bow"]["correlation"]["mean"] == 1 > found["sst-lstm"]["correlation"]["mean"]
    assert found["sst-bow"]["heights"] == [1] * 10


def test_heights_count_from_one_at_the_words():
    assert top_heights(fidam.ls_tree("([])", "dyck-lstm"))[-1] == pytest.approx((4 * 1 + 2 + 3) / 6)


def test_the_permutation_test_holds_its_false_alarm_rate_and_has_power():
    rng = np.random.default_rng(0)
    alarms = [p_value(*rng.lognormal(size=(2, 30)), seed) < 0.05 for seed in range(300)]
    assert 0.02 <= np.mean(alarms) <= 0.08
    assert p_value(rng.lognormal(size=200), 2 * rng.lognormal(size=200), 0) < 0.01


def test_the_overfitting_test_runs_on_any_model_and_two_files(fidam_command, tmp_path):
    files = ["--file", REVIEWS, "--held-out", REVIEWS, "--output", tmp_path / "test.json"]
    assert fidam_command("study", "overfitting", "--model", "sst-cnn", *files)[0] == 0
    assert json.loads((tmp_path / "test.json").read_text())["test"]["p"] == pytest.approx(
        0.5, abs=0.05
    )


def test_the_lessons_sums_are_the_methods_own():
    calls, found = (
        calls_behind("([])", "dyck-lstm", Options(), range(4), True),
        fidam.explain("([])", "dyck-lstm"),
    )
    for words, expected in (((1,), found.main_effects[1]), ((0, 3), found.matrix[0, 3])):
        assert sum(
            t.weight * t.difference for t in lessons.shapley_terms(calls, words)
        ) == pytest.approx(expected, abs=1e-4)
    tree = fidam.ls_tree("([])()", "dyck-lstm")
    assert np.subtract(*lessons.refits(tree, 1)).sum() == pytest.approx(tree.nodes[1].signed)


def test_cooks_distance_matches_the_leverage_formula():
    x, y = np.array([1.0, 2, 3, 4, 9]), np.array([1.0, 2.5, 2.5, 4, 2])
    whole, _, distance = lessons.cooks_distance(x, y)
    leverage = 1 / 5 + (x[-1] - x.mean()) ** 2 / (5 * x.var())
    variance = ((y - whole) ** 2).sum() / 3
    assert distance == pytest.approx(
        (y - whole)[-1] ** 2 / (2 * variance) * leverage / (1 - leverage) ** 2
    )
