import json
import threading
import tomllib

import numpy as np
import pytest

import fidam_core as fidam
from fidam_core import serving
from fidam_core.baselines import BASELINES
from fidam_core.languages.presets import PRESETS
from fidam_core.methods import METHODS
from fidam_core.models import MODELS
from fidam_core.paths import APP
from fidam_core.training import lab
from tests.conftest import python


def test_explain_prints_the_same_fields_as_python(fidam_command):
    code, out, _ = fidam_command(
        "explain",
        "([])()",
        "--model",
        "dyck-lstm",
        "--method",
        "stii",
        "--rank-by",
        "magnitude",
        "--budget",
        "exact",
        "--json",
    )
    found, expected = (
        json.loads(out),
        fidam.explain("([])()", "dyck-lstm", "stii", rank_by="magnitude"),
    )
    assert code == 0
    for name in (
        "words",
        "matrix",
        "main_effects",
        "links",
        "arr",
        "output",
        "exact",
        "stderr",
        "evaluations",
    ):
        assert np.array_equal(found[name], getattr(expected, name))
    assert "ARR 1.000" in fidam_command("explain", "([])", "--model", "dyck-lstm")[1]


def test_tree_prints_nodes_and_never_overwrites_silently(fidam_command, tmp_path):
    command = ["tree", "([])", "--model", "dyck-lstm", "--output", tmp_path / "tree.json"]
    code, out, _ = fidam_command(*command)
    assert code == 0 and "P ([])" in out and "  P []" in out
    assert fidam.from_json((tmp_path / "tree.json").read_text()).values == pytest.approx(
        fidam.ls_tree("([])", "dyck-lstm").values
    )
    assert fidam_command(*command)[0] == 2 and fidam_command(*command, "--force")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["explain", "(x)", "--model", "dyck-lstm"], "Its alphabet is"),
        (["explain", "Hi", "--baseline", "blank"], "There is no baseline “blank”"),
        (["explain", "Hi", "--output", "a.bmp"], "must end in .svg"),
        (
            ["tree", "()", "--model", "dyck-lstm", "--target", "good"],
            "It has: ill-formed, well-formed",
        ),
        (["run", "missing.txt", "--output", "x.jsonl"], "cannot be read"),
        (["study", "table-3"], "--data"),
        (["train", "parser"], "needs --data"),
    ],
)
def test_bad_input_prints_its_cause_and_exits_2(fidam_command, arguments, message):
    code, out, errors = fidam_command(*arguments)
    assert code == 2 and message in errors and not out


def test_help_lists_every_row_and_loads_nothing_heavy(fidam_command):
    out = fidam_command("explain", "--help")[1]
    assert all(f"{name}: " in out for name in [*METHODS, *BASELINES, *MODELS])
    assert (
        python(
            "import sys, fidam_core.cli; print({'numpy', 'torch', 'streamlit'} & set(sys.modules))"
        )
        == "set()\n"
    )


@pytest.mark.parametrize(
    ("preset", "net", "text"),
    [
        ("Arithmetic", "transformer", "( 1 + 2 ) * 3"),
        ("Toy English", "lstm", "the dog near the cats sleeps"),
    ],
)
def test_a_grammar_trains_to_perfection_and_its_folder_is_a_model(
    preset, net, text, fidam_command, tmp_path
):
    (tmp_path / "grammar.txt").write_text(PRESETS[preset])
    code, out, _ = fidam_command(
        "train", "--grammar", tmp_path / "grammar.txt", "--net", net, "--output", tmp_path / "model"
    )
    assert code == 0 and "train 1, test 1," in out
    found = fidam.explain(text, tmp_path / "model")
    assert found.verdict.label == "well-formed" and len(found.links) == 1 and found.arr is not None


def test_a_stopped_lab_model_can_be_saved_and_loaded_again():
    (stop := threading.Event()).set()
    *_, trained = lab.train(PRESETS["Arithmetic"], "lstm", 0, stop)
    assert len(trained.curve) == 1 and trained.scores["test"] < 1
    assert fidam.predict("1 + 2", lab.unpack(trained.archive).model) == fidam.predict(
        "1 + 2", trained.model
    )
    with pytest.raises(fidam.InputError, match="not a model that the Grammar lab saved"):
        lab.unpack(trained.archive[:-30])


@pytest.mark.parametrize("name", ["sst-bow", "sst-cnn", "sst-lstm"])
def test_the_small_models_train_on_a_users_file(name, fidam_command, tmp_path):
    rows = [
        f"the {noun} was {word},{label}"
        for noun in ["film", "plot", "cast", "song", "end", "book", "play", "set"]
        for word, label in (("great", "Up"), ("fine", "Up"), ("awful", "Down"), ("dull", "Down"))
    ]
    (tmp_path / "reviews.csv").write_text("\n".join(["Review,Sentiment", *rows]))
    assert (
        fidam_command(
            "train", name, "--data", tmp_path / "reviews.csv", "--output", tmp_path / "model"
        )[0]
        == 0
    )
    up, down = fidam.predict(["a great show", "an awful show"], tmp_path / "model", target="up")
    assert up > 0 > down


def test_the_app_is_private_by_default():
    config = tomllib.loads((APP / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == config["browser"]["serverAddress"] == "localhost"
    assert all(map(serving.is_loopback, config["server"]["allowedHosts"]))
    assert config["server"]["maxUploadSize"] == 20 and not config["browser"]["gatherUsageStats"]
    assert config["client"]["showErrorDetails"] == "none"


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "", None, "classroom"])
def test_visitors_to_a_shared_server_get_only_what_the_host_allows(address, monkeypatch):
    monkeypatch.setenv(serving.LISTED, "dyck-lstm, sst-bow")
    assert serving.rights(address, False) == serving.Rights(("dyck-lstm", "sst-bow"), False, False)
    assert (
        serving.rights(address, True).may_train and serving.rights("127.0.0.1", False).own_machine
    )
    monkeypatch.setenv(serving.TRAINING, "1")
    assert serving.rights(address, False).may_train
