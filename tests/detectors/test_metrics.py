import math
from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from legato.evaluation.bootstrap import BootstrapEstimate, estimate_mean
from legato.evaluation.metrics import (
    accuracy,
    auc,
    auc_within,
    brier,
    cohen_kappa,
    entity_baseline,
    fleiss_kappa,
    weighted_f1,
)

# Scores in tenths, so that ties are common.
ITEMS = st.lists(st.tuples(st.booleans(), st.integers(0, 10).map(lambda n: n / 10), st.sampled_from("abc")), min_size=2)


@pytest.fixture(scope="module")
def reference():
    return pytest.importorskip("sklearn.metrics")


@given(ITEMS)
def test_scores_equal_scikit_learns(reference, items):
    labels, scores, _ = map(np.array, zip(*items, strict=True))
    decided = scores >= 0.5
    f1 = reference.f1_score(labels, decided, average="weighted", zero_division=0)
    assert weighted_f1(labels, scores) == pytest.approx(f1)
    assert accuracy(labels, scores) == pytest.approx(reference.accuracy_score(labels, decided))
    assume(len(set(labels)) == 2)
    assert auc(labels, scores) == pytest.approx(reference.roc_auc_score(labels, scores))
    assert brier(labels, scores) == pytest.approx(reference.brier_score_loss(labels, scores))
    assert cohen_kappa(labels, decided) == pytest.approx(reference.cohen_kappa_score(labels, decided))


@given(ITEMS)
def test_auc_within_counts_every_pair_that_shares_an_entity(items):
    pairs = [(yes[1], no[1]) for yes, no in product(items, items) if yes[0] and not no[0] and yes[2] == no[2]]
    expected = sum((yes > no) + (yes == no) / 2 for yes, no in pairs) / len(pairs) if pairs else math.nan
    assert auc_within(*zip(*items, strict=True)) == pytest.approx(expected, nan_ok=True)


def test_knowing_only_the_word_earns_nothing_within_words():
    labels, words = [1, 1, 1, 0, 1, 0, 0, 0], ["a"] * 4 + ["had"] * 4
    scores = [0.75] * 4 + [0.25] * 4
    assert (auc(labels, scores), auc_within(labels, scores, words)) == (0.75, 0.5)


def test_cohens_kappa_of_the_textbook_grant_readers():
    """Of 50 proposals both accept 20 and both reject 15; 5 and 10 are accepted by one alone."""
    first, second = np.repeat([(1, 1), (1, 0), (0, 1), (0, 0)], [20, 5, 10, 15], axis=0).T
    assert cohen_kappa(first, second) == pytest.approx(0.4)


def test_fleiss_kappa_of_the_textbook_fourteen_raters():
    counts = [
        [0, 0, 0, 0, 14], [0, 2, 6, 4, 2], [0, 0, 3, 5, 6], [0, 3, 9, 2, 0], [2, 2, 8, 1, 1],
        [7, 7, 0, 0, 0], [3, 2, 6, 3, 0], [2, 5, 3, 2, 2], [6, 5, 2, 1, 0], [0, 2, 2, 3, 7],
    ]  # fmt: skip
    assert fleiss_kappa(counts) == pytest.approx(0.210, abs=0.0005)
    assert fleiss_kappa([*counts, [1, 0, 0, 0, 0]]) == fleiss_kappa(counts)


def test_a_score_that_the_items_leave_undefined_is_nan():
    undefined = [auc([1, 1], [0.2, 0.9]), weighted_f1([], []), cohen_kappa([1, 1], [1, 1]), fleiss_kappa([[3, 0]])]
    assert np.isnan([*undefined, fleiss_kappa([]), auc([], [])]).all()


@given(st.lists(st.tuples(st.booleans(), st.sampled_from("abc"), st.sampled_from("xyz")), min_size=1))
def test_the_baseline_never_sees_a_speakers_own_labels(items):
    labels, words, speakers = map(np.array, zip(*items, strict=True))
    own = speakers == speakers[0]
    before, after = (entity_baseline(some, words, speakers)[own] for some in (labels, labels ^ own))
    assert before == pytest.approx(after)


def test_the_baseline_follows_what_other_speakers_did_with_the_word():
    found = entity_baseline([1, 0, 1, 0, 0, 1], ["a", "had"] * 3, [1, 1, 2, 2, 3, 3])
    assert found[4] > 0.5 > found[5]


def test_more_items_from_the_same_speakers_do_not_narrow_an_interval():
    values, speakers = [0, 0, 1, 1, 1], list("abcde")
    few = estimate_mean(values, speakers)
    assert few == estimate_mean(values * 100, speakers * 100)
    assert few.low < few.value == 0.6 < few.high


def test_an_interval_matches_the_standard_error_of_independent_speakers():
    found = estimate_mean([0, 1] * 200, range(400))
    assert (found.low, found.high) == pytest.approx((0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025), abs=0.008)


def test_one_speaker_has_no_interval_and_none_has_no_figure():
    assert (estimate_mean([0, 1], ["a", "a"]), estimate_mean([], [])) == (
        BootstrapEstimate(0.5),
        BootstrapEstimate(None),
    )
