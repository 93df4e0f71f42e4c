"""Occam's razor for conjunctions, decision lists and trees, each with its prefix code.

A `*_size` is one over the share of delta that a model gets. Over all models of a kind the shares
add up to at most 1, so the bound covers them all at once, and pruning costs nothing.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from pacimpl.certificates.kinds.occam import MAX_BITS
from pacimpl.fitting.methods import steps
from pacimpl.fitting.methods.task import Finding, Task, trained
from pacimpl.learners.conjunction import ConjunctionLearner
from pacimpl.learners.decision_list import DecisionListLearner
from pacimpl.progress import progress
from pacspec import PremiseError, conjunctions

# A subclass could predict with more than the code describes, so types are compared exactly.
_TREES = (DecisionTreeClassifier, ExtraTreeClassifier)
# Trees compare features in single precision. One more bit says where a missing value goes.
_REAL_TESTS = 2**33


def check(model: Any) -> None:
    if type(model) not in (ConjunctionLearner, DecisionListLearner, *_TREES):
        raise PremiseError(
            f"this method counts a model's length in bits, and has no prefix code for a "
            f"{type(model).__name__}. Use ConjunctionLearner, DecisionListLearner or "
            "DecisionTreeClassifier, or choose another method."
        )
    if getattr(model, "categorical_features", None) is not None:
        raise PremiseError(
            "this method can count the bits of a tree that splits on thresholds, but not on sets "
            "of categories. Leave categorical_features unset."
        )


def list_size(lengths: Sequence[int], d: int, labels: int) -> int:
    """Each rule gives its length in unary, its literals and its label. An empty one is the last."""
    return math.prod(2 ** (length + 1) * math.comb(2 * d, length) * labels for length in lengths)


def tree_size(splits: int, is_boolean: bool, d: int, labels: int) -> int:
    """A bit says if every threshold is 1/2. Then each node gives a bit, and its test or label."""
    tests = d if is_boolean else d * _REAL_TESTS
    return int(2 * (2 * tests) ** splits * (2 * labels) ** (splits + 1))


def learn(task: Task) -> Finding:
    task, label_size = (task, 1) if task.labels else _with_every_label(task)
    return steps.behind_fixed_steps(partial(_best_pruning, label_size=label_size))(task)


def _with_every_label(task: Task) -> tuple[Task, int]:
    """Move a row of each label that the base lacks into it, and give the size of saying which.

    The code gives their number in unary, and then their positions. Whichever positions it names,
    the other rows are independent of the labels there.
    """
    task = steps.with_first_labels(task)
    labels, firsts = np.unique(task.rows.y, return_index=True)
    late = np.sort(firsts[firsts >= task.base])
    others = np.setdiff1d(np.arange(task.base, len(task.rows)), late)
    rows = task.rows[np.concatenate([np.arange(task.base), late, others])]
    moved = replace(task, rows=rows, labels=tuple(labels.tolist())).with_base(task.base + len(late))
    return moved, 2 ** (len(late) + 1) * math.comb(task.n, len(late))


def _best_pruning(task: Task, label_size: int) -> Finding:
    if type(task.estimator) is ConjunctionLearner and len(task.labels) != 2:
        raise PremiseError(f"a conjunction has two labels, but there are {len(task.labels)}.")
    findings = []
    with progress("Pruning") as report:
        for model in _prunings(task):
            report(None)
            bits = (label_size * _size(model, task) - 1).bit_length()
            if bits <= MAX_BITS:
                counts = {"bits": bits, "errors": task.pool.errors(model), "n": task.n}
                findings.append(Finding(model, counts))
    if not findings:
        raise PremiseError(
            f"the model is longer than the limit of {MAX_BITS:,} bits. Use a smaller model."
        )
    return task.tightest("occam", findings)


def _prunings(task: Task) -> Iterator[Any]:
    """The model as it was asked for, and then shorter ones."""
    model = trained(task.estimator, task.rows)
    yield model
    shorter = []
    if type(model) is DecisionListLearner:
        shorter = [{"literal_cost": model.literal_cost * factor} for factor in (2, 4)]
    elif type(model) in _TREES:
        leaves = sorted({round(2 ** (step / 3)) for step in range(3, 31)})
        shorter = [{"max_leaf_nodes": each} for each in leaves if each < model.get_n_leaves()]
    for setting in shorter:
        yield trained(clone(task.estimator).set_params(**setting), task.rows)


def _size(model: Any, task: Task) -> int:
    """Of a model of the estimator's kind, or of the constant that stands in for one."""
    d, labels = np.shape(task.rows.X)[1], len(task.labels)
    if type(task.estimator) is ConjunctionLearner:
        return conjunctions.class_size(d=d)
    if type(task.estimator) is DecisionListLearner:
        lengths = [len(rule.literals) for rule in getattr(model, "rules_", [])]
        return list_size(lengths or [0], d, labels)
    if type(model) not in _TREES:
        return tree_size(0, True, d, labels)
    is_split = model.tree_.children_left >= 0
    is_boolean = bool((model.tree_.threshold[is_split] == 0.5).all())
    if is_boolean:
        # Left alone, a missing value follows most of the training rows, which the code omits.
        model.tree_.missing_go_to_left[:] = True
        is_boolean = bool(model.tree_.missing_go_to_left.all())
    return tree_size(int(is_split.sum()), is_boolean, d, labels)
