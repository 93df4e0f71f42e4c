"""The measures of capacity under limits, interruptions and bad input."""

import _thread
import itertools
import pickle
import queue
import threading
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import pacimpl
from pacimpl import progress
from pacimpl.capacity import dimension, growth, set_system
from pacspec import DataError, PacspecError, TooLargeError, vc
from proofs_tests.vc.capacity_laws import concepts

CLASS = np.random.default_rng(0).integers(2, size=(48, 30))
MEASURES = [
    pacimpl.rademacher_complexity,
    pacimpl.estimate_rademacher,
    lambda X: pacimpl.estimate_ball_rademacher(X, norm=2),
    pacimpl.vc_dimension,
    lambda matrix: pacimpl.growth_function(matrix, 1),
    pacimpl.halfspaces_shatter,
    pacimpl.boxes_shatter,
]


@pytest.mark.parametrize(
    "table",
    [
        [[1, np.nan]],
        [[np.inf, 0]],
        [1, 0],
        [[1, 0], [1]],
        [],
        [[]],
        [["a", "b"]],
        [[None, 1]],
        None,
        np.zeros((2, 2, 2)),
    ],
    ids=lambda _: "",
)
@pytest.mark.parametrize("measure", MEASURES, ids=lambda _: "")
def test_a_bad_table_is_refused_by_name(measure, table):
    with pytest.raises(DataError, match=r"^(vectors|X|matrix|points) must"):
        measure(table)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: pacimpl.vc_dimension([[0, 1], [1, -1]]), "row 1, column 1 is -1"),
        (lambda: pacimpl.vc_dimension(sparse.coo_array(([1, 1], ([0, 0], [0, 0])))), "is 2"),
        (lambda: pacimpl.vc_dimension(CLASS, time_limit=-1), "time_limit"),
        (lambda: pacimpl.growth_function(CLASS, 1.5), "n must be a whole number"),
        (lambda: pacimpl.estimate_rademacher(CLASS, draws=0), "draws"),
        (lambda: pacimpl.estimate_rademacher(CLASS, delta=95), "delta is 95"),
        (lambda: pacimpl.estimate_rademacher(CLASS, random_state="a"), "random_state"),
        (lambda: pacimpl.boxes_shatter([[0], [1]]).separator([1]), "2 values"),
        (lambda: pacimpl.boxes_shatter([[0], [0]]).separator([1, 0]), "not shattered"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_value_is_named(call, words):
    with pytest.raises(PacspecError, match=words):
        call()


@pytest.mark.parametrize("vectors", [np.ones((2, 33)), [[0] * 19, [10**30 + 1] * 18 + [1]]])
def test_past_its_limit_the_exact_complexity_points_to_the_estimator(vectors):
    with pytest.raises(TooLargeError, match="Use estimate_rademacher"):
        pacimpl.rademacher_complexity(vectors)


@pytest.mark.parametrize(
    "form",
    [
        pd.DataFrame,
        sparse.csc_matrix,
        lambda a: a.astype(bool),
        lambda a: a.astype(np.uint8),
        lambda a: a * 1.0,
    ],
)
def test_any_form_of_table_gives_the_same_measures(form):
    small = CLASS[:, :8]
    assert pacimpl.vc_dimension(form(small)) == pacimpl.vc_dimension(small)
    assert pacimpl.rademacher_complexity(form(small)) == pacimpl.rademacher_complexity(small)


def test_a_seed_repeats_an_estimate():
    first, again, other = (pacimpl.estimate_rademacher(CLASS, random_state=s) for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("ticks", [0, 2, 5, 40])
def test_whenever_time_runs_out_the_bracket_holds_the_answer(ticks, monkeypatch):
    rows, truth = concepts(list(map(tuple, CLASS))), pacimpl.vc_dimension(CLASS).value
    most = pacimpl.growth_function(CLASS[:, :10], 6).value
    monkeypatch.setattr(dimension, "_SLICE", 50)
    clock = SimpleNamespace(monotonic=itertools.count().__next__)
    for module in (set_system, dimension, growth):
        monkeypatch.setattr(module, "time", clock)
    found = pacimpl.vc_dimension(CLASS, time_limit=ticks)
    assert found.value is None
    assert len(found.witness) == found.lower <= truth <= found.upper
    assert vc.shatters(rows, found.witness)
    found = pacimpl.growth_function(CLASS[:, :10], 6, time_limit=ticks)
    assert found.value is None
    assert len(vc.labellings(rows, found.witness)) == found.lower <= most <= found.upper


def test_a_long_search_shows_progress_and_ctrl_c_clears_it_and_keeps_the_bracket(
    monkeypatch, capsys
):
    def interrupted(search):
        yield from [(0,), 0.5]
        raise KeyboardInterrupt

    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    pacimpl.vc_dimension(CLASS)
    assert capsys.readouterr() == ("", "")
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(dimension._Search, "larger_sets", interrupted)
    with pytest.raises(KeyboardInterrupt, match="lower=1, upper=5"):
        pacimpl.vc_dimension(CLASS)
    output, errors = capsys.readouterr()
    assert output == ""
    assert "is from 1 to 5" in errors
    assert "\x1b[?25h" in errors  # the cursor is back


def test_ctrl_c_leaves_native_code_at_once_and_tells_it_to_stop():
    released, outcome = threading.Event(), queue.Queue()

    def work(is_cancelled):
        _thread.interrupt_main()
        released.wait(60)
        outcome.put(is_cancelled())

    with pytest.raises(KeyboardInterrupt):
        progress.interruptible("Waiting", work)
    released.set()
    assert outcome.get(timeout=60)
    with pytest.raises(ZeroDivisionError):
        progress.interruptible("Failing", lambda _: 1 / 0)


def test_a_frame_of_mixed_types_keeps_its_long_integers():
    frame = pd.DataFrame({"a": [2**60 + 1, 2**60], "b": [0.5, 0.5]})
    assert pacimpl.halfspaces_shatter(frame)
    assert pacimpl.boxes_shatter(frame)
    frame = pd.DataFrame({"a": [2**60 + 1, 0], "b": [1.0, 0.0]})
    assert pacimpl.rademacher_complexity(frame) * 4 == 2**60 + 1


def test_tables_past_the_floats_or_the_limit():
    assert pacimpl.rademacher_complexity([[10**400, 0.5], [0, 0]]) == np.inf
    with pytest.raises(TooLargeError, match="entries"):
        pacimpl.halfspaces_shatter(sparse.eye_array(10**5, 10**6))


@pytest.mark.parametrize("shatter", [pacimpl.halfspaces_shatter, pacimpl.boxes_shatter])
def test_evidence_can_be_pickled_and_takes_labels_of_either_convention(shatter):
    points = np.array([[0, 200], [255, 0]], dtype=np.uint8)
    found = pickle.loads(pickle.dumps(shatter(points)))
    assert found.separator([-1, 1]) == found.separator([False, True])
    assert list(map(found.separator([0, 1]), points)) == [False, True]


def test_a_class_may_be_functions_over_points():
    import pacimpl
    from pacspec import ArgumentError

    intervals = [lambda x, a=a, b=b: a <= x < b for a in range(4) for b in range(a, 5)]
    matrix = [[f(x) for x in range(4)] for f in intervals]
    assert pacimpl.vc_dimension(intervals, points=range(4)).value == 2
    assert pacimpl.growth_function(intervals, 4, points=np.arange(4)).value == 11
    for measure in (
        pacimpl.rademacher_complexity,
        partial(pacimpl.estimate_rademacher, random_state=0),
    ):
        assert measure(iter(intervals), points=iter(range(4))) == measure(matrix)
    with pytest.raises(ArgumentError, match="give points="):
        pacimpl.vc_dimension(intervals)
