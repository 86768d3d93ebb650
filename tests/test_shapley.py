from itertools import combinations

import numpy as np
import pytest
import shapiq
from hypothesis import given
from hypothesis import strategies as st

import fidam_core as fidam
from fidam_core.game import FunctionGame, members
from fidam_core.methods.kernel import Kernel
from fidam_core.methods.scores import Request
from fidam_core.methods.sii import SII, sii
from fidam_core.methods.stii import STII


def random_game(n, seed):
    table = np.random.default_rng(seed).normal(size=2**n)
    return lambda kept: table[kept @ 2 ** np.arange(n)]


def smooth_game(n, seed):
    rng = np.random.default_rng(seed)
    inner, outer = rng.normal(size=(n, 4)) * rng.random((n, 1)), rng.normal(size=4)
    return lambda kept: np.tanh((kept - 0.3) @ inner) @ outer


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("index", ["SII", "STII"])
@pytest.mark.parametrize("n", [2, 3, 6, 9])
def test_exact_values_match_shapiq(index, n):
    game = random_game(n, n)
    theirs = shapiq.ExactComputer(game=game, n_players=n)(index, order=2)
    ours = fidam.interactions(game, n, index.lower(), "exact")
    for i, j in combinations(range(n), 2):
        assert ours.matrix[i, j] == ours.matrix[j, i] == pytest.approx(theirs[i, j], abs=1e-9)
    assert ours.main_effects == pytest.approx([theirs[(i,)] for i in range(n)], abs=1e-9)
    assert ours.exact and ours.evaluations == 2**n
    assert not ours.stderr.any() and not ours.matrix.diagonal().any()


@given(st.integers(1, 8), st.integers(0, 99))
def test_effects_sum_to_the_change_in_value(n, seed):
    game = random_game(n, seed)
    none, everyone = game(np.array([[False] * n, [True] * n]))
    taylor, shapley = (fidam.interactions(game, n, method) for method in ("stii", "sii"))
    assert taylor.main_effects.sum() + taylor.matrix.sum() / 2 == pytest.approx(everyone - none)
    assert shapley.main_effects.sum() == pytest.approx(everyone - none)


@pytest.mark.parametrize(("method", "index"), [("sii", SII), ("stii", STII)])
def test_the_kernels_closed_forms_match_brute_force(method, index):
    n, rng = 5, np.random.default_rng(0)
    kernel = Kernel(n, Kernel.prior(n).theta + rng.normal(0, 0.3, len(Kernel.prior(n).theta)))
    everything, upper = members(np.arange(2**n), n), np.triu_indices(n, 1)

    def indices(table):
        return fidam.interactions(lambda kept: table[kept @ 2 ** np.arange(n)], n, method).matrix[
            upper
        ]

    cross = np.array([indices(row) for row in kernel(everything, everything)])
    assert kernel.with_indices(everything, index.density, 2) == pytest.approx(cross)
    variances = [indices(column)[k] for k, column in enumerate(cross.T)]
    assert kernel.pair_variances(index.density) == pytest.approx(variances)


def test_the_kernels_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    kept, values, theta = (
        rng.random((30, 6)) < 0.5,
        rng.normal(size=30),
        Kernel.prior(6).theta + 0.1,
    )
    steps = 1e-5 * np.eye(len(theta))
    up, down = (
        np.array([Kernel(6, theta + s).surprise(kept, values)[0] for s in d])
        for d in (steps, -steps)
    )
    assert Kernel(6, theta).surprise(kept, values)[1] == pytest.approx(
        (up - down) / 2e-5, rel=1e-4, abs=1e-4
    )


@pytest.mark.parametrize("method", ["sii", "stii"])
def test_estimates_close_in_and_their_intervals_cover(method):
    game, n = smooth_game(12, 1), 12
    truth = fidam.interactions(game, n, method, "exact")
    rough, fine = (fidam.interactions(game, n, method, budget) for budget in (100, 512))
    errors = [
        np.linalg.norm(e.matrix - truth.matrix) / np.linalg.norm(truth.matrix)
        for e in (rough, fine)
    ]
    assert errors[1] < min(0.15, errors[0] / 2)
    assert (np.abs(fine.matrix - truth.matrix) <= 1.96 * fine.stderr).mean() >= 0.9
    assert fine.main_effects == pytest.approx(truth.main_effects, abs=0.03)
    assert not fine.exact


def test_intervals_widen_on_a_game_that_the_kernel_misfits():
    truth, found = (
        fidam.explain("[([])()]([[]])[]", "dyck-lstm", budget=budget) for budget in ("exact", 512)
    )
    upper = np.triu_indices(16, 1)
    assert (np.abs(found.matrix - truth.matrix) <= 1.96 * found.stderr)[upper].mean() >= 0.9


@pytest.mark.parametrize(("n", "budget"), [(5, 31), (7, 100), (12, 77), (64, 200)])
def test_an_estimate_spends_its_budget_on_distinct_coalitions(n, budget):
    seen, game = [], smooth_game(n, 0)

    def counted(kept):
        seen.extend(map(bytes, kept))
        return game(kept)

    found = fidam.interactions(counted, n, budget=budget)
    assert found.evaluations == len(seen) == len(set(seen)) == budget
    assert np.isfinite(found.matrix).all() and found.stderr[0, 1] > 0


def test_a_stopped_estimate_equals_one_given_that_budget():
    game = smooth_game(11, 2)
    drafts = list(sii(FunctionGame(game, 11), Request(256, drafts=True)))
    assert [draft.evaluations for draft in drafts] == [24, 64, 128, 256]
    assert drafts[2].matrix == pytest.approx(
        fidam.interactions(game, 11, budget=128).matrix, abs=1e-12
    )


@pytest.mark.parametrize("n", [6, 30])
@pytest.mark.parametrize("slope", [0, 1])
def test_additive_and_constant_games_have_no_interactions(n, slope):
    weights = slope * np.random.default_rng(0).normal(size=n)
    found = fidam.interactions(
        lambda kept: (kept @ weights + 0.3).astype(np.float32), n, budget=128
    )
    assert not found.matrix.any() and not found.stderr.any()
    assert found.main_effects == pytest.approx(weights, abs=1e-5)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"n": 21, "budget": "exact"}, "limit for exact scores is 20"),
        ({"n": 65}, "1 to 64 players"),
        ({"n": 9, "budget": -1}, "budget must be a whole number"),
        ({"n": 30, "budget": 20}, "at least 62"),
        ({"n": 3, "method": "hessian"}, "needs a model's gradients"),
        ({"n": 3, "method": "shap"}, "no method “shap”"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(fidam.InputError, match=message):
        fidam.interactions(lambda kept: kept.sum(1), **settings)


def test_a_value_function_must_give_finite_numbers():
    with pytest.raises(fidam.InputError, match="one finite number"):
        fidam.interactions(lambda kept: np.full(len(kept), np.nan), 3)
