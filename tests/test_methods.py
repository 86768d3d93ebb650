"""Each method against a closed form."""

import numpy as np
import pytest
import torch

import fidam_core as fidam
from fidam_core.methods import hessian
from tests.toys import Toy, explain_toy

X = Toy.TABLE.double().numpy()
W = np.array([1.0, -2.0, 0.5, 3.0])


def bilinear(e):
    """f = e_0 . e_2 + 3 e_1 . e_3, plus a linear part."""
    return (e[:, 0] * e[:, 2]).sum(1) + 3 * (e[:, 1] * e[:, 3]).sum(1) + e[:, 0, 0]


def only(first, second):
    matrix = np.zeros((4, 4))
    matrix[0, 2], matrix[1, 3] = first, second
    return matrix + matrix.T


PAIRS = only(X[0] @ X[2], 3 * X[1] @ X[3])


def test_group_ablation_of_a_linear_game_is_the_sum_of_two_weights():
    found = fidam.interactions(lambda kept: kept @ W, 4, "group-ablation")
    assert found.matrix == pytest.approx(W[:, None] + W - np.diag(W))
    assert found.main_effects == pytest.approx(W)
    assert found.evaluations == 1 + 4 + 6


def test_archipelago_finds_islands_and_scores_each_alone():
    def game(kept):
        return kept @ W + 5 * kept[:, 0] * kept[:, 2]

    found = fidam.interactions(game, 4, "archipelago", islands=3)
    assert found.islands == ((0, 2), (1,), (3,))
    assert found.strengths == pytest.approx(only(25, 0))
    assert found.matrix == pytest.approx(only(W[0] + W[2] + 5, 0) + np.diag([0, W[1], 0, W[3]]))


def test_archipelago_averages_detection_alone_and_in_context():
    found = fidam.interactions(lambda kept: 2.0 * kept.all(1), 3, "archipelago", islands=2)
    assert found.strengths == pytest.approx((0 + 2**2) / 2 * (1 - np.eye(3)))
    assert found.islands == ((0, 1, 2),)


@pytest.mark.parametrize("method", ["sii", "stii", "hessian-input"])
def test_a_bilinear_model_shows_its_two_products(method):
    assert explain_toy(bilinear, method).matrix == pytest.approx(PAIRS, abs=1e-5)


def test_the_hessian_sums_each_blocks_squares():
    found = explain_toy(bilinear, "hessian", baseline="mask")  # a baseline is ignored
    assert found.exact and found.matrix == pytest.approx(only(2, 18))
    assert found.main_effects[1] == pytest.approx(9 * X[3] @ X[3])


def test_probes_estimate_the_hessian_without_bias(monkeypatch):
    def curved(e):
        return (e.flatten(1) @ torch.linspace(-0.4, 0.5, 8)).exp()

    exact = explain_toy(curved, "hessian").matrix
    monkeypatch.setattr(hessian, "EXACT_UP_TO", 0)
    probed = explain_toy(curved, "hessian", samples=200)
    assert not probed.exact and probed.stderr.min() > 0
    assert (np.abs(probed.matrix - exact) < 4 * probed.stderr).all()


def test_integrated_hessians_of_products():
    # A product z_i z_j gives a quarter to each of (i, j), (j, i), (i, i) and (j, j).
    expected = (PAIRS + np.diag(PAIRS.sum(1))) / 4 + np.diag([X[0, 0], 0, 0, 0])
    found = explain_toy(bilinear, "integrated-hessians")
    assert found.matrix == pytest.approx(expected, abs=2e-3)
    assert found.main_effects == pytest.approx(PAIRS.sum(1) / 2 + [X[0, 0], 0, 0, 0], abs=1e-4)


@pytest.mark.parametrize(
    "step", [lambda s: 9 * torch.tanh(200 * (s - 1.7)), lambda s: 9 * (s - 1.7).relu()]
)
def test_integrated_hessians_converges_past_a_sharp_step_or_a_kink(step):
    found = explain_toy(lambda e: step(e.sum((1, 2))), "integrated-hessians")
    change = float(step(Toy.TABLE.sum()) - step(torch.zeros(())))
    assert found.matrix.sum() == pytest.approx(change, rel=0.01)
    assert found.scores.gap == pytest.approx(change - found.matrix.sum(), abs=1e-4)


def test_an_integral_that_cannot_converge_shows_its_gap():
    found = explain_toy(
        lambda e: 5 * (e.sum((1, 2)) > 1.7) + e[:, 0, 0] ** 2, "integrated-hessians"
    )
    assert found.scores.gap == pytest.approx(5, abs=0.01)
    assert "has not converged" in found.notes[-1]


@pytest.mark.parametrize(
    ("model", "text", "baseline"),
    [
        ("dyck-lstm", "([()])[]([])[]", "mapped"),
        ("dyck-lstm", "[[()]]()", "zero"),
        ("palindrome-lstm", "jabccCCBAJ", "mapped"),
        ("dyck-transformer", "([])[]", "mapped"),
        ("acceptability", "She sleep.", "mask"),  # it has a step 1e-4 wide
        ("sentiment", "Not bad", "mask"),
    ],
)
def test_integrated_hessians_sums_to_the_change_in_output(model, text, baseline):
    found = fidam.explain(text, model, "integrated-hessians", baseline)
    change = fidam.explain(text, model, "sii", baseline).main_effects.sum()  # f(x) - f(x')
    assert abs(found.matrix.sum() - change) <= 0.01 * max(1, abs(change))
