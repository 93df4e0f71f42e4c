"""Which values are classes, and what becomes of the others."""

import math

import pandas as pd
import pytest

from pacimpl import assess, compare
from pacspec import DataError

NO_LABEL = ["NA", "n/a", "#N/A", "NaN", "null", "None", "<NA>", "\\N", "?", "-", "#REF!", "#DIV/0!"]


@pytest.mark.parametrize("cell", [*NO_LABEL, "NaT", "missing", " ", None, math.nan, pd.NA])
def test_a_missing_truth_is_refused(cell):
    with pytest.raises(DataError, match="no true label in row 1"):
        assess(["a", cell], ["a", cell])


@pytest.mark.parametrize("cell", [*NO_LABEL, "-100"])
def test_it_may_be_declared_a_class(cell):
    assert assess(["a", cell], ["a", cell], assume="labels").errors == 0
    with pytest.raises(DataError, match="row 1"):
        assess(["a", cell], ["a", cell])


@pytest.mark.parametrize(
    ("truth", "said"),
    [
        ([0, 1, -100], [0, 1, -100]),
        ([0, 1, -1], [0, 1, 0]),
        ([0, 1, 255], [0, 1, 0]),
        (["O", "PER", "[PAD]"], ["O", "PER", "O"]),
        (["a", "b", "unlabeled"], ["a", "b", "a"]),
    ],
)
def test_a_marker_is_no_class(truth, said):
    with pytest.raises(DataError, match="looks like a marker"):
        assess(truth, said)


@pytest.mark.parametrize(
    ("truth", "said"),
    [
        ([1, -1], [1, 1]),
        ([0, 1, -1], [0, -1, -1]),
        ([98, 99], [98, 98]),
        ([-100, -90], [-90, -90]),
        (["+", "-"], ["+", "+"]),
    ],
)
def test_a_class_that_only_resembles_one_is_counted(truth, said):
    assert assess(truth, said).errors == 1


@pytest.mark.parametrize("junk", ["ERROR: timeout", None, math.nan, 2])
def test_junk_is_the_new_model_s_error_and_is_refused_of_a_baseline(junk):
    truth, said = [0, 1, 0, 1], [0, 1, junk, 1]
    found = compare(said, truth, truth=truth)
    assert (found.claims[0].observed, "1 of 4" in found.warnings[0]) == (0.25, True)
    with pytest.raises(DataError, match="baseline's predictions are not a class"):
        compare(truth, said, truth=truth)
    assert compare(truth, said, truth=truth, assume="baseline").claims[0].observed == -0.25


@pytest.mark.parametrize("need", ["fpr <= 0.5", "specificity >= 0.5", "npv >= 0.5"])
def test_an_abstention_is_no_correct_negative(need):
    truth = [1] * 50 + [0] * 50
    assert assess(truth, truth, positive=1, require=need)
    assert not assess(truth, [1] * 50 + ["?"] * 50, positive=1, abstain="?", require=need)


def test_the_positive_class_need_not_occur():
    found = assess(["ham"] * 50, ["ham"] * 49 + ["spam"], positive="spam", metrics="fpr")
    assert (found.claims[0].observed, found.warnings) == (0.02, ())


def test_a_class_that_is_never_predicted_has_no_precision_to_show():
    assert not assess([0] * 99 + [1], [0] * 100, require="precision >= 0.5")
