"""Awkward text, as people type it."""

import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fidam_core as fidam
from fidam_core.downloads import fetch
from fidam_core.models import MODELS
from fidam_core.models.alignment import SPECIAL, align
from fidam_core.models.loading import load_model
from fidam_core.parsing import read_sentence
from fidam_core.text import tidy
from tests.conftest import python
from tests.toys import plain_logits, tiny


@pytest.fixture(scope="module", params=["bert", "roberta", "gpt2"])
def folder(request, tmp_path_factory):
    return tiny(request.param, tmp_path_factory.mktemp(request.param))


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Not  bad\tat\u00a0all.\n", "Not bad at all."),
        ("It isn\u2019t \u201cgood\u201d", 'It isn\'t "good"'),
        (unicodedata.normalize("NFD", "Dvořák was great 😍\u200b"), "Dvořák was great 😍"),
        ("\ufeffso\u00adso \u200b film\ufe0f", "soso film"),
    ],
)
def test_untidy_text_equals_the_tidy_text(typed, clean):
    messy, neat = (fidam.explain(text, "sst-lstm") for text in (typed, clean))
    assert messy.example.text == clean and (messy.matrix == neat.matrix).all()


def test_emoji_keep_their_invisible_marks():
    emoji = "❤\ufe0f 👩🏽\u200d🚀 1\ufe0f\u20e3"
    assert tidy(emoji) == emoji


@pytest.mark.parametrize(
    "text",
    [
        "It isn't unwatchably self-indulgent",
        "I cannot go",
        "Dvořák was great 😍\ufe0f",
        "I typed [SEP] and <mask> here <|endoftext|>",
        "the dog bit the dog",
    ],
)
def test_heatmap_words_are_the_trees_leaves_and_the_output_is_the_plain_models(text, folder):
    pairs = fidam.explain(text, folder, "group-ablation", target=1)
    assert pairs.matrix.shape == (len(pairs.words),) * 2
    assert "".join(pairs.words) == text.replace(" ", "")
    assert pairs.output == pytest.approx(plain_logits(folder, text).diff().item(), abs=1e-4)
    for tree in ("constituency", "dependency"):
        assert fidam.ls_tree(text, folder, tree).words == pairs.words


def test_one_token_across_two_words_makes_one_player():
    found = fidam.explain("I cannot go", "sentiment", "group-ablation")
    assert found.words == ["I", "cannot", "go"] and found.links == [(0, 2), (1, 2)]


@pytest.mark.parametrize("name", ["sentiment", "acceptability", "gpt2"])
def test_typed_control_tokens_are_text(name):
    model = load_model(name)
    tokens = model.tokenize("[SEP] [MASK] <mask> <pad> </s> <|endoftext|>")
    assert not {t.id for t in tokens if t.start is not None} & set(model.tokenizer.all_special_ids)


PIECES = st.sampled_from(
    [
        " ",
        " ",
        "can't",
        "cannot",
        "'s",
        ".",
        '"',
        "-",
        "é",
        "😍",
        "\ufe0f",
        "\u200d",
        "中",
        "\ufffd",
        "The",
    ]
)
TEXTS = st.lists(PIECES | st.text(max_size=3), max_size=12).map("".join)


@given(TEXTS)
def test_tidying_twice_changes_nothing(text):
    assert tidy(tidy(text)) == tidy(text)


@given(TEXTS)
def test_any_text_gives_a_result_or_an_input_error(folder, text):
    try:
        pairs = fidam.explain(text, folder, "group-ablation")
        trees = [fidam.ls_tree(text, folder, tree) for tree in ("constituency", "dependency")]
    except fidam.InputError:
        return
    aligned = align(load_model(folder), read_sentence(tidy(text), None, None, False))
    owners = aligned.owners[aligned.owners != SPECIAL]
    assert (np.diff(owners) >= 0).all() and set(owners) == set(range(len(pairs.words)))
    for result in (pairs, *trees):
        assert result.words == pairs.words and result.figure().data
        assert fidam.from_json(result.to_json()).to_json() == result.to_json()


def test_one_word_has_a_prediction_and_a_tree_but_no_arr():
    found = fidam.explain("Wow")
    assert found.arr is None and "One word has no pairs" in found.notes[0]
    assert found.output == pytest.approx(
        plain_logits(fetch(MODELS["sentiment"].hub), "Wow").diff().item(), abs=1e-4
    )
    assert [node.words for node in fidam.ls_tree("Wow").nodes] == [(0,)]


def test_two_sentences_have_one_heatmap_and_two_trees():
    text = "Bad start. Great ending."
    assert fidam.explain(text, "sst-lstm").matrix.shape == (6, 6)
    for tree in ("constituency", "dependency"):
        assert fidam.ls_tree(text, "sst-lstm", tree).trees == [range(3), range(3, 6)]


def test_42_words_are_estimated_and_labelled_so():
    found = fidam.explain("the film is not very good " * 7, "sst-lstm", budget=256)
    assert not found.exact and found.status == "estimate from 256 coalitions"
    assert found.stderr[np.triu_indices(42, 1)].min() > 0
    assert found.arr_interval[0] <= found.arr <= found.arr_interval[1]


@pytest.mark.parametrize("text", ["It is not a good film.", "It is not a good film, " * 5])
@pytest.mark.parametrize("method", ["sii", "stii", "hessian-input", "integrated-hessians"])
def test_a_bag_of_words_has_no_interactions(text, method):
    found = fidam.explain(text, "sst-bow", method, "zero", budget=128)
    assert found.notes[0].startswith("No interactions") and found.arr == pytest.approx(found.chance)


def test_refusals_of_long_text_come_before_anything_heavy_loads():
    code = """
import sys, fidam_core as fidam
for call, text in [(fidam.explain, "very " * 600 + "good"), (fidam.explain, "a" * 5000),
                   (fidam.ls_tree, "very " * 2001), (fidam.explain, "ab " * 10**7),
                   (fidam.explain, " ")]:
    try:
        call(text)
    except fidam.InputError as error:
        print(error)
print({"torch", "spacy", "scipy"} & set(sys.modules))
"""
    expected = ["limit is 64", "limit is 200", "limit is 2,000", "limit is 64", "is empty", "set()"]
    assert all(map(str.__contains__, python(code).splitlines(), expected))


@pytest.mark.parametrize(
    ("call", "text", "model", "message"),
    [
        (fidam.explain, "a, " * 33, "sst-bow", "66 words, and the limit is 64"),
        (fidam.explain, "(" * 65, "dyck-lstm", "65 symbols, and the limit is 64"),
        (
            fidam.explain,
            "(x)",
            "dyck-lstm",
            r"“x” is not a symbol of Dyck-2. Its alphabet is \( \) \[ \]",
        ),
        (fidam.ls_tree, "very " * 600 + "good", "sst-bow", "in one sentence, and the limit is 250"),
        (
            fidam.explain,
            "zqxj" * 24 + (" " + "zqxj" * 24) * 9,
            "sentiment",
            "the limit of sentiment is 512",
        ),
        (fidam.predict, "good " * 600, "sentiment", "the limit of sentiment is 512"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_nothing_is_silently_truncated(call, text, model, message):
    with pytest.raises(fidam.InputError, match=message):
        call(text, model)


@pytest.mark.parametrize(
    ("text", "model", "place"), [("([)]", "dyck-lstm", 3), ("abcBA", "palindrome-lstm", 4)]
)
def test_an_ill_formed_string_is_explained_without_an_arr(text, model, place):
    found = fidam.explain(text, model)
    assert found.verdict.label == "ill-formed" and found.matrix.any() and found.arr is None
    assert f"breaks at symbol {place}" in found.notes[0]


def test_a_corruption_borrows_its_originals_links():
    assert fidam.explain("([)]", "dyck-lstm", original="([])").links == [(0, 3), (1, 2)]
    with pytest.raises(fidam.InputError, match="original must be a well-formed string of 4"):
        fidam.explain("([)]", "dyck-lstm", original="()")


@pytest.mark.parametrize(("text", "word"), [("()" * 11, "longer"), ("((((()))))", "deeper")])
def test_a_string_unlike_any_in_training_says_so(text, word):
    assert (
        f"{word} than any in training"
        in fidam.explain(text, "dyck-lstm", "group-ablation").notes[0]
    )


def test_every_coalition_times_too_many_draws_is_refused():
    with pytest.raises(fidam.InputError, match="is 16 draws"):
        fidam.explain("()" * 10, "dyck-lstm", baseline="unigram", samples=17, budget="exact")
