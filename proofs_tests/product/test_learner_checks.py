"""`pacspec.testing` as an author meets it. Its verdicts are tested in ledger/test_mutants.py."""

import math
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacspec import PacspecError, testing
from pacspec.testing import BrokenLawError, check_learner, check_sample, parametrize_with_laws
from proofs_tests.effort import effort
from proofs_tests.product import correct_learners as correct
from proofs_tests.product import mutants as broken

NAND = [[0, 0], [0, 1], [1, 0], [1, 1]], [1, 1, 1, 0]


def failures(learner, kind, **options):
    with pytest.raises(BrokenLawError) as caught:
        check_learner(learner, kind, **options)
    return caught.value.grade.failures


def outcomes(learner, kind):
    """How pytest would end each test that the parametriser makes."""
    mark = parametrize_with_laws(learner, kind, samples=5)
    found = {}
    for each in mark.args[1]:
        try:
            found[each.id] = each.values[0]() or "passed"
        except (AssertionError, pytest.skip.Exception) as error:
            found[each.id] = type(error).__name__
    return found


def test_the_parametriser_passes_fails_and_skips_law_by_law():
    assert outcomes(broken.turns_labels_to_signs_in_place, "perceptron") == {
        "runs": "passed",
        "consistent": "passed",
        "forms_a_halfspace": "passed",
        "mistake_bound": "Skipped",
        "leaves_input_unchanged": "BrokenLawError",
    }
    assert set(outcomes(lambda X, y: 1 / 0, "box").values()) == {"BrokenLawError"}


@pytest.mark.parametrize(
    ("learner", "X", "y"),
    [
        (broken.predicts_true_after_no_positives, [[0]], [0]),
        (broken.uses_the_first_ten_positives, [[0]] * 10 + [[1]], [1] * 11),
    ],
)
def test_a_failure_is_shrunk_to_the_least_sample_that_shows_it(learner, X, y):
    [failure] = failures(learner, "conjunction", samples=20)
    assert (failure.example["X"], failure.example["y"]) == (X, y)
    with pytest.raises(BrokenLawError, match="consistent"):
        exec(failure.snippet, {})


def test_what_was_not_checked_is_never_said_to_hold():
    grade = check_sample(correct.dual_form_without_a_counter, "perceptron", *NAND)
    assert "mistake_bound" in set(grade.unchecked) - set(grade.held)
    grade = check_sample(correct.hard_margin_machine, "halfspace", [[1], [2]], [1, 1])
    assert (grade.verdict, grade.held) == ("unknown", ())


def test_refusing_every_sample_is_not_excused():
    assert failures(lambda X, y: int("x"), "halfspace", samples=1)[0].law == "runs"


@pytest.mark.parametrize("count", [math.nan, math.inf, -1, 1.5, "3", [1], 10**400, 88])
def test_a_counter_must_be_a_count_within_the_bound(count):
    def learn(X, y):
        model = correct.WorstMistakeFirst().fit(X, y)
        model.n_updates_ = count
        return model.predict

    with pytest.raises(BrokenLawError, match="broken: mistake_bound"):
        check_sample(learn, "perceptron", *NAND)


def test_threads_get_the_same_grades_and_global_randomness_is_untouched():
    def flaky(X, y):
        return correct.least_and_greatest(X, y * (random.random() + np.random.random() < 1))

    def states():
        return random.getstate(), np.random.get_state()[1].tolist()

    before, job = states(), lambda seed: failures(flaky, "box", samples=10, seed=seed)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(job, range(4))) == list(map(job, range(4)))
    assert states() == before


_learner = partial(check_learner, correct.ColumnMasks)
_sample = partial(check_sample, correct.ColumnMasks)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (partial(check_learner, None, "box"), "A learner is"),
        (partial(_learner, np.ones(2)), "No kind"),
        (partial(_learner, "box", samples=math.nan), "whole number"),
        (partial(_learner, "box", samples=10**5000), "limit"),
        (partial(_learner, "box", seed=None), "whole number"),
        (partial(parametrize_with_laws, correct.ColumnMasks, "boxes"), "mean box"),
        (partial(_sample, "box", [[math.inf]], [1]), "no larger than"),
        (partial(_sample, "box", [[1j]], [1]), "array of numbers"),
        (partial(_sample, "box", [[10**400]], [1]), "array of numbers"),
        (partial(_sample, "box", [[1], [1, 2]], [1, 1]), "array of numbers"),
        (partial(_sample, "box", [1], [1]), "2-D"),
        (partial(_sample, "box", [[1]], [-1]), "a 0 or a 1"),
        (partial(_sample, "box", np.broadcast_to(0, (10**5, 10**5)), [1]), "limit"),
        (partial(_sample, "halfspace", np.ones((1, 33)), [1]), "limit"),
        (partial(_sample, "conjunction", *NAND), "apply only if"),
        (partial(_sample, "halfspace", NAND[0], [0, 1, 1, 0]), "apply only if"),
        (partial(_sample, "erm", [[0]], [1]), "labellings"),
        (partial(_sample, "erm", [[2]], [1], [[0, 1]]), "apply only if"),
        (partial(testing.conjunctions, 10**9), "limit"),
        (partial(testing.finite_classes, 1), "at least 2"),
        (partial(testing.separable_samples, margin=-1), "margin"),
        (partial(testing.separable_samples, margin=math.nan), "margin"),
    ],
)
def test_bad_input_is_refused(call, words):
    with pytest.raises(PacspecError, match=words):
        call()


@effort(50)
@given(st.data(), st.sampled_from([0, Fraction(1, 3), 2, 50]), st.booleans())
def test_a_separable_sample_keeps_its_margin(data, margin, homogeneous):
    sample = data.draw(testing.separable_samples(homogeneous=homogeneous, margin=margin))
    separator = sample.separator
    assert separator.separates(sample.examples)
    assert (separator.bias == 0) == homogeneous
    least = min(separator.score(x) ** 2 for x, _ in sample.examples)
    assert least >= margin**2 * sum(w * w for w in separator.weights)


@effort(50)
@given(testing.realisable_samples() | testing.box_samples())
def test_a_sample_is_labelled_by_its_target(sample):
    assert [sample.target(x) for x, _ in sample.examples] == [y for _, y in sample.examples]


def test_every_public_name_loads():
    assert all(getattr(testing, name) for name in testing.__all__)
