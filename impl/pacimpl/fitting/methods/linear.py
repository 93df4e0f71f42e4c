"""The VC, margin and PAC-Bayes bounds, each of which covers every halfspace at once."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb
from scipy import special
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.svm import SVC, LinearSVC, NuSVC

from pacimpl.capacity import norms
from pacimpl.fitting.methods.halfspace import ExactHalfspace, geometry
from pacimpl.fitting.methods.task import Finding, Task
from pacimpl.inputs import Floats
from pacimpl.learners.base import LinearLearner
from pacspec import PremiseError, linear
from pacspec import pac_bayes as theorem
from pacspec.core.numerics.precision import working_precision

_LENGTHS = np.array([m * 2.0**e for e in range(-2, 10) for m in (4, 5, 6, 7)])
_STEPS_PER_DEVIATION, _MAX_DEVIATIONS = 256, 8
_RATE_UNITS = 10**12


def check(model: Any) -> None:
    has_linear_kernel = isinstance(model, SVC | NuSVC) and model.kernel == "linear"
    is_linear = isinstance(model, LinearLearner | LinearSVC | LinearDiscriminantAnalysis) or any(
        each.__module__.startswith("sklearn.linear_model") for each in type(model).__mro__
    )
    if not has_linear_kernel and not is_linear:
        raise PremiseError(
            f"this method takes only linear models, and this {type(model).__name__} is not one. "
            "The lottery takes any model."
        )


def vc(task: Task) -> Finding:
    model, counts = _fitted(task)
    return Finding(model, {"d": model.n_features_in_, **counts})


def margin(task: Task) -> Finding:
    # A base row sets the scale of the grid, so that the units of the features cost nothing.
    task = task.with_base(1)
    model, counts = _fitted(task)
    scale = float(np.median(geometry(model, task.rows[: task.base]).lengths))
    base_radius = Fraction(2) ** -math.floor(math.log2(scale))
    seen = geometry(model, task.pool)
    counts |= {"base_radius": base_radius, "frobenius_norm": Fraction(norms.length(seen.lengths))}

    def at(level: int) -> Finding:
        # A power of two, so the product is exact.
        radius = float(linear.grid_radius.term(base_radius=base_radius, level=level))
        near = int(np.count_nonzero(radius * seen.margins < 1))
        return Finding(model, {**counts, "margin_errors": near, "level": level})

    # Beyond a radius of about sqrt(n) / scale, the bound is above 1.
    return task.tightest("margin", map(at, range(task.n.bit_length() // 2 + 2)))


def pac_bayes(task: Task) -> Finding:
    model, counts = _fitted(task)
    cosines = geometry(model, task.pool).cosines
    # The bound holds for every length at once, so rough floats may choose one.
    rates = np.array([special.ndtr(-length * cosines).mean() for length in _LENGTHS])
    risks = theorem.risk.grid(
        empirical_risk=rates,
        divergence=_LENGTHS**2 / 2,
        n=task.n,
        delta=float(task.delta) or 1e-300,
    )
    length = float(_LENGTHS[np.argmin(risks)])
    rate = gaussian_error_rate(np.nextafter(length * cosines, -np.inf))
    return Finding(model, {**counts, "empirical_risk": rate, "length": Fraction(length)})


def gaussian_error_rate(margins: Floats) -> Fraction:
    """At least the mean chance that standard normal noise takes a margin below 0."""
    steps = np.floor(np.minimum(margins, _MAX_DEVIATIONS) * _STEPS_PER_DEVIATION)
    is_hopeless = margins < -_MAX_DEVIATIONS
    with working_precision(80):
        total, unit = arb(int(is_hopeless.sum())), _STEPS_PER_DEVIATION * arb(2).sqrt()
        for step, times in zip(*np.unique(steps[~is_hopeless], return_counts=True), strict=True):
            total += int(times) * (int(step) / unit).erfc() / 2
        units = (total * _RATE_UNITS / len(margins)).upper().ceil().fmpz()
    return Fraction(min(int(units), _RATE_UNITS), _RATE_UNITS)


def _fitted(task: Task) -> tuple[ExactHalfspace, dict[str, Any]]:
    model = ExactHalfspace(task.estimator, task.labels).fit(task.rows.X, task.rows.y)
    return model, {"errors": task.pool.errors(model), "n": task.n}
