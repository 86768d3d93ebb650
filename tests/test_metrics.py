from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import rankdata, spearmanr

import fidam_core as fidam
from fidam_core.metrics.arr import agreement, directed, interval
from fidam_core.metrics.comparison import aligned_words, compare, with_links_of
from fidam_core.metrics.induced import induce

FIGURE_2 = np.array(
    [
        [4, 3, 0, 5, 2, 1],
        [2, 3, 5, 4, 1, 0],
        [1, 5, 4, 3, 2, 0],
        [5, 4, 2, 3, 1, 0],
        [3, 2, 0, 1, 4, 5],
        [3, 2, 0, 1, 5, 4],
    ],
    dtype=float,
)
LINKS = [(0, 3), (1, 2), (4, 5)]


def test_the_papers_figure_2():
    found = agreement(FIGURE_2, directed(LINKS, both_ways=True), "highest")
    assert found.arr.tolist() == [1] * 6
    assert agreement(FIGURE_2, LINKS, "lowest").arr.tolist() == [0] * 3
    assert agreement(-FIGURE_2, LINKS, "magnitude").arr.tolist() == [1] * 3


@given(arrays(float, (5, 5), elements=st.integers(-3, 3).map(float)))
def test_ranks_and_chance_match_brute_force(matrix):
    found = agreement(matrix, [(0, 2)], "highest")
    assert found.arr[0] == (rankdata(matrix[0])[2] - 1) / 4
    shuffled = [(rankdata([matrix[0, 0], *row])[2] - 1) / 4 for row in permutations(matrix[0, 1:])]
    assert found.chance[0] == pytest.approx(np.mean(shuffled))


def test_nearness_prefers_neighbours_and_ranks_the_diagonal_last():
    found = agreement(np.zeros((5, 5)), [(0, 1), (2, 3), (0, 4)], "magnitude")
    assert found.nearness.tolist() == [1, 3.5 / 4, 1 / 4]
    assert found.arr.tolist() == found.chance.tolist() == [0.5] * 3


def test_the_interval_widens_with_the_error():
    assert interval(FIGURE_2, np.full((6, 6), 0.01), LINKS, "highest") == (1, 1)
    low, high = interval(FIGURE_2, np.full((6, 6), 3.0), LINKS, "highest")
    assert low < 0.7 and high == 1


def test_the_induced_tree_is_the_strongest_spanning_tree():
    matrix = np.zeros((4, 4))
    matrix[0, 3], matrix[1, 3], matrix[0, 1], matrix[2, 3] = -9, 8, 7, 1
    found = induce(matrix + matrix.T, [(3, 0), (1, 0), (2, 3)], "magnitude")
    assert found.edges == ((0, 3), (1, 3), (2, 3))
    assert (found.attachment, found.nearness) == pytest.approx((2 / 3, 2 / 3))
    assert induce(np.eye(4), [(0, 1)], "magnitude").edges == ()


def test_comparing_aligns_words_and_can_share_links():
    a, b, c = (fidam.explain(text, "dyck-lstm") for text in ("(())[]", "()()[]", "(())"))
    found = compare((a.example, b.example), (a.matrix, b.matrix), ("highest", "highest"))
    upper = np.triu_indices(6, 1)
    assert found.words == ["(", "(/)", ")/(", ")", "[", "]"]
    assert found.difference == pytest.approx(b.matrix - a.matrix)
    assert found.rank_agreement == pytest.approx(
        spearmanr(a.matrix[upper], b.matrix[upper]).statistic
    )
    assert aligned_words(a.example, c.example) == [(i, i) for i in range(4)]
    assert with_links_of(a.example, b.example).links == a.example.links
    assert with_links_of(a.example, c.example) is c.example
