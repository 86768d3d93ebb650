"""Each sampler against the distribution that it should have."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

import fidam_core as fidam
from fidam_core import pipeline
from fidam_core.baselines import BASELINES
from fidam_core.baselines.books import books, spellings
from fidam_core.game import members
from fidam_core.languages.builtin import DYCK
from fidam_core.options import Options
from fidam_core.training.books import SLURS
from tests.test_languages import dyck, strings

X = "([])[]"
SENTENCE = "She poured a cup of tea, unhappily."


def removal(text, model, baseline, samples=3000):
    aligned = pipeline.read(text, pipeline.aimed_model(model, Options()), Options()).aligned
    return BASELINES[baseline].load()(aligned, samples, 0)


def drawn(baseline, removed, text=X, model="dyck-lstm", samples=3000):
    found = removal(text, model, baseline, samples)
    return found.shown(~np.isin(np.arange(found.aligned.n), removed))


def assert_follows(draws, weights):
    counts, total = Counter(draws), sum(weights.values())
    assert set(counts) <= set(weights)
    if len(weights) > 1:
        expected = [weight / total * counts.total() for weight in weights.values()]
        assert chisquare([counts[key] for key in weights], expected).pvalue > 0.001


def chance_of(text):
    """Below depth 4, the rules give each pair 1/4, and each item of a sequence 1/2."""
    return (1 / 8) ** (len(text) // 2)


@pytest.mark.parametrize("baseline", ["unigram", "positional"])
def test_independent_draws_follow_the_counts_less_the_symbol_itself(baseline):
    counts = DYCK.symbol_counts[1] if baseline == "positional" else DYCK.symbol_counts.sum(0)
    weights = {
        symbol: count for symbol, count in zip(DYCK.alphabet, counts, strict=True) if symbol != X[1]
    }
    assert_follows([row[1] for row in drawn(baseline, [1])], weights)


def test_expected_positive_draws_well_formed_strings_that_differ_everywhere():
    allowed = [y for y in strings("()[]", 6) if dyck(y) and all(map(str.__ne__, X, y))]
    assert_follows(
        map("".join, drawn("expected-positive", range(6))), {y: chance_of(y) for y in allowed}
    )


def test_expected_negative_draws_single_flips_that_differ_everywhere():
    found = set(map("".join, drawn("expected-negative", range(6), samples=100)))
    assert len(found) > 10
    for y in found:
        assert not dyck(y) and all(map(str.__ne__, X, y))
        assert any(dyck(y[:k] + c + y[k + 1 :]) for k in range(6) for c in "()[]")


def test_joint_draws_one_string_that_differs_where_it_is_used():
    weights = Counter()
    for y in filter(dyck, strings("()[]", 6)):
        if y[1] != X[1] and y[4] != X[4]:
            weights[y[1], y[4]] += chance_of(y)
    assert_follows([(row[1], row[4]) for row in drawn("joint", [1, 4])], weights)


def test_observational_draws_uniformly_from_the_strings_that_fit():
    removed = [1, 2, 3, 4, 5]
    fits = [
        y
        for y in strings("()[]", 6)
        if dyck(y) and [k for k in range(6) if y[k] != X[k]] == removed
    ]
    assert len(fits) > 1
    assert_follows(map("".join, drawn("observational", removed)), dict.fromkeys(fits, 1))


def test_observational_falls_back_on_unigram_where_no_string_fits():
    assert drawn("observational", [1], samples=50) == drawn("unigram", [1], samples=50)


def test_the_least_overlap_is_taken_where_no_string_differs_everywhere():
    rows = drawn("expected-positive", range(5), "ab#BA", "marked-palindrome-lstm", 50)
    assert {tuple(map(str.__eq__, row, "ab#BA")) for row in rows} == {
        (False, False, True, False, False)
    }


@pytest.mark.parametrize(
    ("text", "model"), [("#", "marked-palindrome-lstm"), ("abcBA", "palindrome-lstm")]
)
def test_a_baseline_with_no_other_string_to_draw_is_refused(text, model):
    with pytest.raises(fidam.InputError, match="has none"):
        fidam.explain(text, model, baseline="joint")


@pytest.mark.parametrize("baseline", ["joint", "observational"])
def test_a_coalitions_draws_do_not_depend_on_its_batch(baseline):
    found, everything = removal(X, "dyck-lstm", baseline, 4), members(np.arange(64), 6)
    assert (found.inputs(everything)[4 * 37 : 4 * 38] == found.inputs(everything[[37]])).all()


@pytest.mark.parametrize("baseline", ["unigram", "positional", "joint", "observational"])
@pytest.mark.parametrize("model", ["sentiment", "acceptability"])
def test_english_fills_go_slot_for_slot(baseline, model):
    found = removal(SENTENCE, model, baseline, 8)
    aligned, kept = found.aligned, np.arange(9) % 3 == 1
    for row, words in zip(found.inputs(kept[None]), found.shown(kept), strict=True):
        same = [(row == aligned.ids)[aligned.owners == i].all() for i in range(9)]
        assert same == kept.tolist() and (row == aligned.ids)[aligned.owners < 0].all()
        read = aligned.model.tokenizer.decode(row[aligned.owners >= 0])
        assert read.replace(" ", "").lower() == "".join(words).lower()


@pytest.mark.parametrize("baseline", ["unigram", "positional"])
def test_english_draws_follow_the_books_counts(baseline):
    found = removal(SENTENCE, "sentiment", baseline)
    counts = books().counts[1] if baseline == "positional" else books().counts.sum(0)
    single = np.array([len(ids) == 1 for ids in spellings(found.aligned.model)]) & (
        books().spacings == 1
    )
    weights = Counter()
    for word, count in zip(np.array(books().words)[single], counts[single], strict=True):
        weights[word if word in ("the", "was", "had") else "other"] += count
    assert_follows(
        [w[1] if w[1] in weights else "other" for w in found.shown(np.arange(9) != 1)], weights
    )


def test_joint_fills_are_stretches_of_the_books():
    text = " ".join(books().words[k] if k >= 0 else "?" for k in books().sample)
    assert all(
        " ".join(row[1:4]) in text for row in drawn("joint", [1, 2, 3], SENTENCE, "sentiment", 20)
    )


def test_observational_fills_suit_their_context():
    fills = Counter(row[5] for row in drawn("observational", [5], SENTENCE, "sentiment", 200))
    assert fills.most_common(1)[0][0] == "coffee" and "tea" not in fills


def test_the_books_hold_no_slur():
    assert len(books().words) > 5000 and not any(map(SLURS.search, books().words))


def test_sampled_results_are_seeded_and_carry_their_error():
    first, again, other = (
        fidam.explain(X, "dyck-lstm", baseline="unigram", seed=s) for s in (1, 1, 2)
    )
    many = fidam.explain(X, "dyck-lstm", baseline="unigram", samples=256)
    assert (
        not first.exact
        and (first.matrix == again.matrix).all()
        and (first.matrix != other.matrix).any()
    )
    assert many.stderr.mean() == pytest.approx(first.stderr.mean() / 4, rel=0.3)
