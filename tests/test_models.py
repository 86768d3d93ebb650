"""Each wrapper against the plain model, and the shipped models against their standards."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

import fidam_core as fidam
from fidam_core import pipeline
from fidam_core.baselines import BASELINES
from fidam_core.downloads import fetch
from fidam_core.game import Game
from fidam_core.languages.builtin import LANGUAGES
from fidam_core.methods import METHODS, why_not
from fidam_core.models import FORMAL_MODELS, MODELS, hub, running
from fidam_core.models.loading import load_model
from fidam_core.options import Options
from fidam_core.paths import MODELS as SHIPPED
from fidam_core.training.formal import accuracy
from fidam_core.training.recipes import RECIPES
from fidam_core.training.strings import split_corpus
from tests.conftest import python
from tests.test_languages import ORACLES
from tests.toys import Toy, chain, plain_logits, tiny

TEXT = "It isn't unwatchably dull."
SOUND = [name for name in FORMAL_MODELS if "shortcut" not in name]
CAUSAL = "AutoModelForCausalLM"


def game_of(text, model, baseline, **settings):
    options = Options(baseline=baseline, **settings)
    return pipeline.read(text, pipeline.aimed_model(model, options), options).game(options)


@pytest.mark.parametrize(
    ("kind", "classes"), [("bert", 2), ("roberta", 2), ("bert", 3), ("gpt2", 3)]
)
def test_classifiers_match_their_plain_outputs(kind, classes, tmp_path):
    folder = tiny(kind, tmp_path, num_labels=classes)
    logits = plain_logits(folder, TEXT)
    for target in (None, 1, "LABEL_0"):
        chosen = {None: int(logits.argmax()), 1: 1, "LABEL_0": 0}[target]
        expected = torch.logit(logits.double().softmax(0)[chosen]).item()
        game = game_of(TEXT, folder, "zero", target=target)
        assert fidam.predict([TEXT], folder, target=target)[0] == pytest.approx(expected, abs=1e-4)
        assert game.values(np.ones((1, game.n), dtype=bool))[0, 0] == pytest.approx(
            expected, abs=1e-4
        )
        assert game.output(game.embeddings[None]).item() == pytest.approx(expected, abs=1e-4)
    for method in ("group-ablation", "hessian-input"):  # it loads with fused attention by default
        found = fidam.explain(TEXT, folder, method, target="label_0")
        assert found.output == pytest.approx(expected, abs=1e-4) and found.matrix.any()


def test_masking_a_word_masks_all_its_sub_words():
    folder, game = (
        fetch(MODELS["sentiment"].hub),
        game_of("It is unwatchable.", "sentiment", "mask"),
    )
    full = plain_logits(folder, "It is unwatchable.")
    masked = plain_logits(
        folder,
        "It is unwatchable.",
        change=lambda ids: ids.index_fill(1, torch.arange(3, ids.shape[1] - 2), 103),
    )
    values = game.values(np.array([[True] * 4, [True, True, False, True]]))[:, 0]
    assert values == pytest.approx([full.diff().item(), masked.diff().item()], abs=1e-4)


def test_roberta_with_pad_is_one_function_for_ablation_and_gradients(tmp_path):
    game = game_of(TEXT, tiny("roberta", tmp_path), "pad")
    kept = np.arange(game.n) % 2 == 0
    gates = (torch.tensor(kept).float() @ game.membership)[:, None]
    mixed = game.starts + gates * (game.embeddings - game.starts)
    assert game.output(mixed).item() == pytest.approx(game.values(kept[None])[0, 0], abs=1e-4)


@pytest.mark.parametrize(("labels", "kind"), [(1, "regression"), (3, "multi_label_classification")])
def test_one_output_and_multi_label_models_use_the_logit_itself(labels, kind, tmp_path):
    folder = tiny("bert", tmp_path, num_labels=labels, problem_type=kind)
    assert fidam.predict(TEXT, folder, target=0) == pytest.approx(
        [float(plain_logits(folder, TEXT)[0])], abs=1e-4
    )


def test_scales():
    odds, log, chance = (
        fidam.predict("()", "dyck-lstm", scale=s)[0]
        for s in ("log-odds", "log-probability", "probability")
    )
    assert chance == pytest.approx(1 / (1 + np.exp(-odds))) and log == pytest.approx(np.log(chance))


def test_gpt2_sets_the_target_against_the_foil():
    prefix, words = "The keys to the cabinet", {"target": "are", "foil": "is"}
    plain = plain_logits(fetch(MODELS["gpt2"].hub), prefix, CAUSAL)[-1]
    expected = (plain[389] - plain[318]).item()  # " are" and " is"
    for method, baseline in (("group-ablation", "delete"), ("hessian-input", None)):
        assert fidam.explain(prefix, "gpt2", method, baseline, **words).output == pytest.approx(
            expected, abs=1e-3
        )
    texts = [prefix, "The key", "The dogs by the door"]
    batched = fidam.predict(texts, "gpt2", **words)
    running.forget()
    assert batched == pytest.approx(
        [fidam.predict(text, "gpt2", **words)[0] for text in texts], abs=1e-3
    )
    for baseline in ("pad", "mask"):
        with pytest.raises(fidam.InputError, match=r"not available because this model has no"):
            fidam.explain(prefix, "gpt2", baseline=baseline, **words)
    with pytest.raises(fidam.InputError, match="Give a target word"):
        fidam.explain(prefix, "gpt2")


def test_a_target_of_several_sub_words_multiplies_their_probabilities(tmp_path):
    folder = tiny("gpt2", tmp_path, CAUSAL)
    ids = transformers.AutoTokenizer.from_pretrained(folder)("It is unwatchable")["input_ids"]
    steps = plain_logits(folder, "It is unwatchable", CAUSAL).log_softmax(1)
    expected = sum(steps[k - 1, ids[k]].item() for k in range(2, len(ids)))
    found = fidam.predict("It is", folder, target="unwatchable", scale="log-probability")
    assert len(ids) > 3 and found[0] == pytest.approx(expected, abs=1e-3)


def test_acceptability_equals_the_unmerged_adapter_and_knows_agreement():
    from peft import PeftModel

    folder, texts = fetch(MODELS["acceptability"].hub), ["She sleeps.", "She sleep."]
    base = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    net = PeftModel.from_pretrained(base, SHIPPED / "acceptability").eval()
    inputs = transformers.AutoTokenizer.from_pretrained(folder)(
        texts, return_tensors="pt", padding=True
    )
    good, bad = found = fidam.predict(texts, "acceptability")
    assert found == pytest.approx(net(**inputs).logits.diff()[:, 0].tolist(), abs=1e-3)
    assert good > 0 > bad


def test_bfloat16_serves_only_estimates(monkeypatch):
    text = "It is not very good at all, I fear"
    monkeypatch.setattr(hub, "native_bfloat16", lambda device: True)
    rough, plain = (fidam.explain(text, budget=22, precision=p) for p in ("auto", "float32"))
    assert rough.output == plain.output and (rough.matrix != plain.matrix).any()
    assert np.linalg.norm(rough.matrix - plain.matrix) < 0.05 * np.linalg.norm(plain.matrix)
    rough, plain = (fidam.explain("Not good", precision=p) for p in ("auto", "float32"))
    assert rough.exact and (rough.matrix == plain.matrix).all()


def test_a_checkpoint_with_no_trained_head_is_refused(tmp_path):
    with pytest.raises(fidam.InputError, match="no trained classification head"):
        fidam.explain(TEXT, tiny("bert", tmp_path, "AutoModelForMaskedLM"))


def test_damaged_weights_and_remote_code_are_refused(tmp_path):
    weights = Path(tiny("bert", tmp_path / "cut")) / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:1000])
    remote = Path(tiny("bert", tmp_path / "remote"))
    (remote / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (remote / "config.json").write_text(
        json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}})
    )
    for folder in (weights.parent, remote):
        with pytest.raises(fidam.InputError, match="could not be loaded"):
            fidam.explain(TEXT, folder)
    assert not (tmp_path / "ran").exists()


def test_with_no_network_and_no_cache_there_is_a_remedy_and_strings_still_work(tmp_path):
    cut = tmp_path / "models--owner--cut"  # a download that stopped before the weights
    (cut / "snapshots" / "abc").mkdir(parents=True)
    (cut / "snapshots" / "abc" / "config.json").write_text("{}")
    (cut / "refs").mkdir()
    (cut / "refs" / "main").write_text("abc")
    code = """
import fidam_core as fidam
for model in ("sentiment", "owner/cut", "not a name"):
    try:
        fidam.explain("Good film", model)
    except fidam.InputError as error:
        print(error)
print(fidam.explain("([])", "dyck-lstm").arr)
"""
    lines = python(code, HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1").splitlines()
    assert all("Check its spelling and the network" in line for line in lines[:2])
    assert "Hub id such as owner/name" in lines[2] and lines[3] == "1.0"


def test_any_object_with_the_protocols_methods_is_a_model():
    class Plain:
        labels, tokenize, embed, TABLE = ("no", "yes"), Toy.tokenize, Toy.embed, Toy.TABLE

        def classify(self, embeddings):
            return embeddings.sum(1)

    assert fidam.explain("a b", Plain(), parse=chain("a b"), target="no").output == pytest.approx(
        2.75
    )
    with pytest.raises(fidam.InputError, match="lacks labels, tokenize"):
        fidam.explain("a b", object())


def test_a_coalition_is_evaluated_once_across_methods():
    seen = []
    model = Toy(lambda e: seen.extend(e.flatten(1).tolist()) or e.sum((1, 2)).sin())
    model.weights = 10**8
    for method in ("group-ablation", "sii", "stii", "archipelago"):
        fidam.explain("a b c d", model, method, parse=chain("a b c d"))
    assert len(seen) == 2**4


@pytest.mark.parametrize(
    ("model", "text"), [("dyck-lstm", "([()])[]([])[]"), ("sst-lstm", "It isn't a so-so U.S. film")]
)
def test_shared_prefixes_equal_plain_calls(model, text):
    game = game_of(text, model, "unigram", samples=2)
    assert game.table() == pytest.approx(Game.table(game), abs=1e-3)


@pytest.mark.parametrize("name", SOUND)
def test_formal_models_are_perfect_on_their_sets_and_sound_on_fresh_strings(name):
    model, language = load_model(name), LANGUAGES[MODELS[name].language]
    assert [accuracy(model.net, part) for part in split_corpus(language, RECIPES[name].corpus)] == [
        1,
        1,
    ]
    rng = np.random.default_rng(12345)
    good = [language.generate(n, 300, rng) for n in language.lengths]
    texts = [
        language.write(row) for rows in good for row in [*rows, *language.corrupt(rows, rng)[0]]
    ]
    truth = [ORACLES[MODELS[name].language](text) for text in texts]
    assert np.mean((fidam.predict(texts, name) > 0) == truth) >= 0.995


@pytest.mark.parametrize("method", ["group-ablation", "sii", "stii"])
def test_dyck_with_mapped_recovers_the_grammar(method):
    dyck, rng = LANGUAGES["dyck"], np.random.default_rng(7)
    texts = [dyck.write(row) for n in (6, 8, 10, 12, 14) for row in dyck.generate(n, 8, rng)]
    assert np.mean([fidam.explain(text, "dyck-lstm", method).arr for text in texts]) >= 0.99


@pytest.mark.parametrize("name", MODELS)
def test_every_method_and_baseline_runs_or_says_why(name):
    row = MODELS[name]
    text = {
        "dyck": "([])",
        "identity": "aab",
        "palindrome": "abBA",
        "marked-palindrome": "a#A",
        None: "Not bad",
    }[row.language]
    options = {"samples": 2} | ({} if row.labels else {"target": "are", "foil": "is"})
    assert load_model(name).offers == row.offers and tuple(load_model(name).labels) == row.labels
    for method in METHODS:
        for baseline in BASELINES if METHODS[method].removes else ["zero"]:
            if reason := why_not(method, baseline, row.offers):
                with pytest.raises(fidam.InputError, match="not available because") as caught:
                    fidam.explain(text, name, method, baseline, **options)
                assert str(caught.value) == reason
            # On the large models, every path is the same code as the first, and takes seconds.
            elif not (row.hub and method == "integrated-hessians" and baseline != "zero"):
                first = fidam.explain(text, name, method, baseline, **options).matrix
                assert np.isfinite(first).all()
                if BASELINES[baseline].sampled or method == "hessian":
                    again = fidam.explain(text, name, method, baseline, **options).matrix
                    assert again == pytest.approx(first, abs=1e-6)
