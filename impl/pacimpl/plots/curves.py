"""Bounds against one variable, and beside measurements. Each point is an ordinary call."""

import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

import pacspec
from pacimpl import inputs
from pacimpl.inputs import Floats
from pacimpl.plots import canvas
from pacimpl.progress import progress
from pacspec import ArgumentError, DataError, NoSolutionError, PremiseError, UndefinedError
from pacspec.core.errors import suggestion
from pacspec.core.notation import GLOSSARY
from pacspec.core.numerics.exact import Number, rational, shown
from pacspec.core.premises import InRange, broken
from pacspec.core.statements.bound import AnyBound, Bound

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_POINTS = 200
_MAX_CURVES = 10
_MAX_SIZES = 1000
_WIDE = 30  # values that span this factor get a logarithmic axis
_REACH = 1e200  # matplotlib's margins and ticks overflow not far beyond


class _Curve(NamedTuple):
    name: str
    values: Floats
    vacuous: Any
    trivial: Floats
    """The bound that holds without any theorem, or NaN if none is declared."""


def bounds(
    *subjects: AnyBound | str, ax: "Axes | None" = None, **values: Number | tuple[Number, Number]
) -> "Axes":
    """Draw bounds or typed formulas against the one variable that is given as `(low, high)`.

    Each bound takes the values that it needs. A curve is dotted where it is vacuous, and is left
    out where a premise fails.
    """
    if not 1 <= len(subjects) <= _MAX_CURVES:
        raise ArgumentError(f"Give from 1 to {_MAX_CURVES} bounds or formulas to draw.")
    chosen = [_bound(each) for each in subjects]
    _check_names(chosen, values)
    ranged = [name for name, value in values.items() if isinstance(value, tuple)]
    if len(ranged) != 1:
        raise ArgumentError("Give exactly one variable as a range, such as n=(10, 10**6).")
    variable = ranged[0]
    xs = _axis(chosen, variable, *canvas.span(variable, values.pop(variable)))
    curves = [_curve(each, [{**values, variable: x} for x in xs.tolist()]) for each in chosen]

    ax = canvas.axes(ax)
    _draw(ax, xs, curves)
    subject = ", ".join(dict.fromkeys(each.subject for each in chosen if each.source)) or "value"
    _finish(ax, variable, subject, values)
    return ax


def learning_curve(
    bound: AnyBound | str,
    sizes: ArrayLike,
    measured: ArrayLike,
    /,
    *,
    ax: "Axes | None" = None,
    **values: Number,
) -> "Axes":
    """Draw a bound against n, beside one measurement or a row of measurements for each size.

    Sizes may repeat. A bound on the sample size is drawn as the least epsilon at each size.
    """
    bound = _bound(bound)
    ns, ys = _measurements(sizes, measured)
    is_size = bound.kind == "sufficient size" and "epsilon" in bound.arguments
    variable = "epsilon" if is_size else "n"
    if variable not in bound.arguments or variable in values:
        raise ArgumentError(
            f"A learning curve needs a bound in n, or a sample size in epsilon, and no value for "
            f"{variable}. {bound.name} takes {', '.join(bound.arguments) or 'nothing'}."
        )
    _check_names([bound], values)
    xs = np.unique(ns)
    if is_size:
        risks = np.array(_where_defined(partial(_least_epsilon, bound, values), xs.tolist()), float)
        curve = _Curve(bound.name, risks, risks >= 1, np.ones(len(xs)))
    else:
        curve = _curve(bound, [{**values, "n": n} for n in xs.tolist()])

    ax = canvas.axes(ax)
    groups = np.split(ys[np.argsort(ns)], np.cumsum(np.unique_counts(ns).counts)[:-1])
    means, lows, highs = np.transpose([(each.mean(), each.min(), each.max()) for each in groups])
    label = "measured: mean and range" if len(ns) > len(xs) else "measured"
    ax.plot(xs, means, "o-", color=canvas.ORANGE, markersize=3.5, linewidth=1.2, label=label)
    ax.fill_between(xs, lows, highs, color=canvas.ORANGE, alpha=0.15, linewidth=0)
    _draw(ax, xs, [curve], also=ys)
    _finish(ax, "n", "risk" if is_size else bound.subject, values)
    return ax


def _least_epsilon(bound: AnyBound, values: Mapping[str, Any], n: float) -> float:
    try:
        return float(bound.solve("epsilon", at_most=n, **values).value)
    except NoSolutionError:
        return 1


def _bound(subject: AnyBound | str) -> AnyBound:
    if isinstance(subject, str) and subject in pacspec.catalogue:
        named = pacspec.catalogue[subject]
        subject = named if isinstance(named, Bound) else subject
    return subject if isinstance(subject, Bound) else pacspec.formula(subject)


def _check_names(chosen: Sequence[AnyBound], values: Mapping[str, object]) -> None:
    known = list(dict.fromkeys(name for each in chosen for name in each.arguments))
    for name in values:
        if name not in known:
            raise ArgumentError(
                f"None of these bounds has an argument {name!r}.{suggestion(name, known)} "
                f"The arguments are: {', '.join(known) or 'none'}."
            )


def _axis(chosen: Sequence[AnyBound], variable: str, low: float, high: float) -> Floats:
    xs = (np.geomspace if 0 < _WIDE * low <= high else np.linspace)(low, high, _POINTS)
    for bound in chosen:
        for premise in bound.premises:
            if isinstance(premise, InRange) and premise.name == variable:
                # An end may touch the limit, as in 0:1, and is then left out.
                for end in (low, high):
                    if not min(premise.range.low, 0) <= end <= (premise.range.high or math.inf):
                        raise broken(bound.name, premise, {variable: rational(variable, end)})
                if premise.range.whole:
                    xs = np.unique(np.rint(xs).clip(np.ceil(low), np.floor(high)))
    if len(xs) < 2:
        raise ArgumentError(
            f"{variable} takes whole numbers, but fewer than two lie from {low:g} to {high:g}."
        )
    return xs


def _measurements(sizes: Any, measured: Any) -> tuple[Floats, Floats]:
    ns, ys = (
        inputs.any_table(table, name, "finite numbers", dtype=float, ensure_2d=False)
        for name, table in (("sizes", sizes), ("measured", measured))
    )
    if ns.ndim != 1 or len(ns) != len(ys):
        raise DataError(
            "Each size needs a measurement or a row of them, "
            f"but the shapes are {ns.shape} and {ys.shape}."
        )
    ys = inputs.real_table(ys.reshape(len(ns), -1), "measured")
    if not np.all((ns >= 1) & (ns <= 1e100) & (ns == np.rint(ns))):
        raise DataError("Each size must be a whole number from 1 to 1e100.")
    if not 2 <= len(np.unique(ns)) <= _MAX_SIZES:
        raise DataError(f"A learning curve needs from 2 to {_MAX_SIZES:,} different sizes.")
    return np.repeat(ns, ys.shape[1]), ys.ravel()


def _where_defined(function: Callable[[Any], Any], points: Sequence[Any]) -> list[Any]:
    """None at each point that has no value. If none has, the cause is raised."""
    results, causes = [], []
    with progress("Plot") as report:
        for point in points:
            try:
                results.append(function(point))
            except (PremiseError, UndefinedError) as error:
                results.append(None)
                causes.append(error)
            report(len(results) / len(points))
    if len(causes) == len(points):
        raise causes[len(causes) // 2]
    return results


def _curve(bound: AnyBound, points: Sequence[Mapping[str, Any]]) -> _Curve:
    trivial = pacspec.formula(bound._trivial) if bound._trivial else None

    def own(each: AnyBound, point: Mapping[str, Any]) -> dict[str, Any]:
        return {name: point[name] for name in each.arguments if name in point}

    def measure(point: Mapping[str, Any]) -> tuple[float, bool, float]:
        found = bound.evaluate(**own(bound, point))
        level = trivial(**own(trivial, point)) if trivial else math.nan
        return _drawable(found.value), found.vacuous, _drawable(level)

    rows = [each or (math.nan, False, math.nan) for each in _where_defined(measure, points)]
    values, vacuous, levels = map(np.array, zip(*rows, strict=True))
    if np.isnan(values).all():
        raise pacspec.TooLargeError(
            f"{bound.name} is too large to draw in this range: the limit is {_REACH:g}."
        )
    return _Curve(bound.name, values, vacuous, levels)


def _drawable(value: float) -> float:
    return float(value) if abs(value) <= _REACH else math.nan


def _draw(ax: "Axes", xs: Floats, curves: Sequence[_Curve], also: Any = ()) -> None:
    for curve in curves:
        label = curve.name[:60] + "…" if len(curve.name) > 60 else curve.name
        if label.startswith("_"):
            label = f" {label}"  # A legend skips a label that starts with an underscore.
        informative = np.where(curve.vacuous, np.nan, curve.values)
        marker = "o" if np.isfinite(curve.values).sum() <= 30 else None
        [line] = ax.plot(xs, informative, label=label, linewidth=2, marker=marker, markersize=3.5)
        ax.plot(xs, curve.values, ":", color=line.get_color(), linewidth=1.5)

    ys = np.concatenate([also, *(curve.values for curve in curves)])
    if 0 < _WIDE * xs[0] <= xs[-1]:
        ax.set_xscale("log")
    if 0 < _WIDE * np.nanmin(ys) <= np.nanmax(ys) and np.nanmin(ys) >= 1 / _REACH:
        ax.set_yscale("log")
    ax.margins(x=0.01)
    if any(curve.vacuous.any() for curve in curves):
        bottom, top = ax.get_ylim()
        start = np.fmax.reduce([curve.trivial for curve in curves]).clip(bottom, top)
        style: dict[str, Any] = {"color": canvas.GREY, "alpha": 0.15, "linewidth": 0}
        ax.fill_between(xs, start, top, label="vacuous", **style)
        ax.set_ylim(bottom, top)


def _finish(ax: "Axes", variable: str, subject: str, values: Mapping[str, Any]) -> None:
    meaning = f": {GLOSSARY[variable].meaning.split(';')[0]}" if variable in GLOSSARY else ""
    given = ", ".join(f"{name}={shown(value)}" for name, value in values.items())
    ax.set_xlabel(textwrap.shorten(variable + meaning, 80))
    ax.set_ylabel(textwrap.fill(subject.replace("_", " "), 40))
    ax.set_title(textwrap.fill(given, 80, max_lines=3), fontsize="medium")
    ax.grid(alpha=0.25)
    ax.legend(fontsize="small")
