import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fidam_core as fidam
from fidam_core.example import ROOT, Example, Phrase
from fidam_core.methods import ls_tree
from fidam_core.models.loading import load_model

SENTENCE = "It is not heartwarming or entertaining."


@st.composite
def forests(draw):
    """Any dependency forest, projective or not."""
    order = draw(st.integers(1, 12).flatmap(lambda n: st.permutations(range(n))))
    heads = [ROOT] * len(order)
    for k, word in enumerate(order):
        heads[word] = draw(st.sampled_from([ROOT, *order[:k], *order[:k]]))
    n = len(heads)
    spans = tuple((2 * i, 2 * i + 1) for i in range(n))
    return Example(" ".join("w" * n), spans, ("",) * n, tuple(heads), ("",) * n, (), "")


def test_the_worked_example():
    nodes = [Phrase(words, "") for words in [(0, 1, 2), (1, 2), (0,), (1,), (2,)]]
    design = ls_tree.membership(nodes, range(3))
    values, signed, absolute = ls_tree.fit(design, np.array([-1.5, -2, 0.1, -1, 2]))
    assert values == pytest.approx([-0.125, -2.075, 0.925])
    assert signed == pytest.approx([-0.375, -2, 0.1, -1, 2])
    assert absolute == pytest.approx([0.24875, 1.41421, 0.1, 1, 2], abs=1e-5)


@given(forests(), st.integers(0, 99))
def test_scores_match_direct_refits(example, seed):
    ((words, nodes),) = ls_tree.tree_nodes(example, "dependency")
    design = ls_tree.membership(nodes, words)
    responses = np.random.default_rng(seed).normal(size=len(nodes))
    values, signed, absolute = ls_tree.fit(design, responses)

    def fitted(rows):
        return np.linalg.lstsq(design[rows].astype(float), responses[rows])[0]

    assert values == pytest.approx(fitted(slice(None)))
    for k, node in enumerate(nodes):
        below = [r for r, other in enumerate(nodes) if not set(other.words) > set(node.words)]
        b = fitted(below) - fitted([r for r in below if r != k])
        assert (signed[k], absolute[k]) == pytest.approx((b.sum(), np.linalg.norm(b)), abs=1e-9)


@given(forests(), st.data())
def test_merging_words_keeps_a_tree(example, data):
    joins = data.draw(st.lists(st.booleans(), min_size=len(example) - 1, max_size=len(example) - 1))
    merged = example.merged(np.cumsum([0, *joins], dtype=int).tolist())
    assert " ".join(merged.words) == example.text
    assert all(len(merged.lineage(i)) <= len(merged) for i in range(len(merged)))


@pytest.mark.parametrize("tree", ["constituency", "dependency"])
def test_each_response_is_the_phrase_read_alone(tree):
    found = fidam.ls_tree(SENTENCE, "sentiment", tree)
    phrases = [found.phrase(node) for node in found.nodes]
    assert phrases[0] == SENTENCE and len(phrases) > 7
    shift = fidam.predict(phrases) - [node.response for node in found.nodes]
    assert shift == pytest.approx(np.full(len(phrases), shift[0]), abs=1e-4)  # v(none)


@pytest.mark.parametrize("baseline", ["delete", "zero"])
def test_a_bag_of_words_has_no_cook_scores_and_its_own_coefficients(baseline):
    found = fidam.ls_tree(
        "It isn't a dull film, but it is not great.", "sst-bow", baseline=baseline
    )
    model = load_model("sst-bow")
    weights = [
        model.net.embedding.weight[model.tokenize(word)[0].id].item() for word in found.words
    ]
    assert found.values == pytest.approx(weights, abs=1e-5)
    phrases = [node for node in found.nodes if len(node.words) > 1]
    assert phrases and all(node.signed == node.absolute == 0 for node in phrases)


def test_a_formal_sequence_is_kept_flat():
    found = fidam.ls_tree("()()[()]", "dyck-lstm")
    assert {node.words for node in found.nodes if len(node.words) > 1} == {
        tuple(range(8)), (0, 1), (2, 3), (4, 5, 6, 7), (5, 6)
    }  # fmt: skip


def test_a_text_of_2000_words_is_within_the_limit():
    assert len(fidam.ls_tree("It is not bad. " * 400, "sst-bow", "dependency").values) == 2000


@pytest.mark.parametrize("baseline", ["delete", "mask"])
def test_a_review_longer_than_the_model_reads_is_a_forest(baseline):
    review = "The film is not unwatchably dull. " * 60
    found, one = (
        fidam.ls_tree(review, baseline=baseline),
        fidam.ls_tree(review[:33], baseline=baseline),
    )
    assert len(found.trees) == 60 == sum(node.parent is None for node in found.nodes)
    assert found.output is None
    assert found.values == pytest.approx(np.tile(one.values, 60), abs=1e-3)
