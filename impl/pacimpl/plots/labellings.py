"""Every labelling of a few points in the plane, each with its separator if it has one."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from pacimpl import inputs
from pacimpl.capacity.separation import decide
from pacimpl.input_types import Features
from pacimpl.inputs import Floats
from pacimpl.plots import canvas
from pacspec import ArgumentError, DataError
from pacspec.boxes import tightest_box
from pacspec.core.errors import quoted
from pacspec.halfspaces import Halfspace, Vector
from pacspec.learning import sign

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLUMNS = {1: 2, 2: 4, 3: 4, 4: 6, 5: 8}
_EDGE = 1.55  # of a panel, in which the points fill the square from -1 to 1
_FAR = 10


def shattering(
    points: Features, *, by: Literal["halfspaces", "boxes"] = "halfspaces", ax: "Axes | None" = None
) -> "Axes":
    """Draw each labelling of up to five points in the plane, with a hypothesis that gives it.

    A labelling that no hypothesis gives is marked as impossible. That is decided exactly.
    """
    if not isinstance(by, str) or by not in _REGIONS:
        raise ArgumentError(f"by must be 'halfspaces' or 'boxes', but it is {quoted(by)}.")
    entries = inputs.exact_entries(points, "points")
    if entries.shape[1] != 2 or len(entries) not in _COLUMNS:
        raise DataError(f"Give 1 to 5 points of two coordinates, but the shape is {entries.shape}.")
    # Neither class minds an axis being shifted or stretched.
    xs, ys = zip(*inputs.exact_rows(entries, "points"), strict=True)
    rows = list(zip(_stretched(xs), _stretched(ys), strict=True))
    labellings = list(product((False, True), repeat=len(rows)))
    regions = [_REGIONS[by](rows, labelling) for labelling in labellings]

    ax = canvas.axes(ax)
    columns = _COLUMNS[len(rows)]
    for at, (labelling, region) in enumerate(zip(labellings, regions, strict=True)):
        down, across = divmod(at, columns)
        panel = ax.inset_axes((across + 0.04, down + 0.04, 0.92, 0.92), transform=ax.transData)
        _panel(panel, rows, labelling, region)
    ax.set(xlim=(0, columns), ylim=(-(-len(labellings) // columns), 0), aspect="equal")
    ax.set_axis_off()
    given = sum(region is not None for region in regions)
    verdict = "Shattered" if given == len(labellings) else "Not shattered"
    ax.set_title(f"{verdict}: {by} give {given} of the {len(labellings)} labellings")
    return ax


def _stretched(values: Sequence[Fraction]) -> list[Fraction]:
    low, high = min(values), max(values)
    return [(2 * each - low - high) / (high - low or 1) for each in values]


def _panel(
    panel: "Axes", rows: Sequence[Vector], labelling: Sequence[bool], region: Floats | None
) -> None:
    panel.set(xlim=(-_EDGE, _EDGE), ylim=(-_EDGE, _EDGE), xticks=[], yticks=[])
    panel.spines[:].set(color=canvas.GREY, linewidth=0.6)
    if region is None:
        panel.spines[:].set(color=canvas.ORANGE, linewidth=2)
        panel.text(0, -1.5, "impossible", color=canvas.ORANGE, ha="center", va="bottom", size=7)
    else:
        panel.fill(*region.T, facecolor=f"{canvas.BLUE}30", edgecolor=canvas.BLUE, linewidth=1)
    faces = [canvas.BLUE if label else "white" for label in labelling]
    x, y = np.array(rows, dtype=float).T
    panel.scatter(x, y, s=130 / len(rows), c=faces, edgecolors="black", linewidths=0.8, zorder=3)


def _halfspace(rows: Sequence[Vector], labelling: Sequence[bool]) -> Floats | None:
    """The corners of a region that holds just the positives, or None if the class has none."""
    if len(set(labelling)) == 1:
        return _rectangle([-_FAR] * 2, [_FAR] * 2) if labelling[0] else np.empty((0, 2))
    signed = [[sign(y) * each for each in (*x, 1)] for x, y in zip(rows, labelling, strict=True)]
    if not isinstance(exact := decide(signed), Halfspace):
        return None
    # That separator may graze a point, so other directions compete for the widest margin.
    across, up, _ = map(float, exact.weights)
    angles = np.append(np.radians(np.arange(360)), np.arctan2(up, across))
    normals = np.c_[np.cos(angles), np.sin(angles)]
    scores, positive = normals @ np.array(rows, dtype=float).T, np.array(labelling)
    inside, outside = scores[:, positive].min(axis=1), scores[:, ~positive].max(axis=1)
    best = np.argmax(inside - outside)
    (a, b), offset = normals[best], (inside[best] + outside[best]) / 2
    return np.asarray(_rectangle([offset, -_FAR], [_FAR, _FAR]) @ np.array([[a, b], [-b, a]]))


def _box(rows: Sequence[Vector], labelling: Sequence[bool]) -> Floats | None:
    box = tightest_box(x for x, y in zip(rows, labelling, strict=True) if y)
    if [box(x) for x in rows] != list(labelling):
        return None
    if box.sides is None:
        return np.empty((0, 2))
    low, high = np.array(box.sides, dtype=float).T
    negatives = np.array(rows, dtype=float)[~np.array(labelling)]
    clearance = np.maximum(low - negatives, negatives - high).max(axis=1).min(initial=0.6)
    return _rectangle(low - clearance / 2, high + clearance / 2)


def _rectangle(low: Any, high: Any) -> Floats:
    return np.array([low, (low[0], high[1]), high, (high[0], low[1])], dtype=float)


_REGIONS = {"halfspaces": _halfspace, "boxes": _box}
