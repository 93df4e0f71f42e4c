"""Where pictures are drawn. Matplotlib is optional, so it is imported only here, on first use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pacimpl.files import replacing
from pacspec import ArgumentError, PacspecError
from pacspec.core.errors import quoted
from pacspec.core.numerics.exact import fraction

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLUE, ORANGE, GREY = "#0b66a8", "#d55e00", "#6b6b6b"  # told apart by colour-blind readers too
_SIZE = (7, 4.6)
_FORMATS = (".png", ".svg", ".pdf")
_MAX_MAGNITUDE = 10**100


class MissingExtraError(PacspecError, ImportError):
    """An optional dependency is not installed."""


def _need_matplotlib() -> None:
    try:
        import matplotlib  # noqa: F401
    except ImportError as error:
        raise MissingExtraError(
            "Pictures need matplotlib, which is pacspec's optional extra 'plot'. "
            "Install it with: pip install matplotlib"
        ) from error


def axes(ax: "Axes | None") -> "Axes":
    """The caller's axes, or new ones that a notebook or `pyplot.show` will show."""
    _need_matplotlib()
    if ax is None:
        from matplotlib import pyplot

        return pyplot.figure(figsize=_SIZE, layout="constrained").add_subplot()
    from matplotlib.axes import Axes

    if not isinstance(ax, Axes):
        raise ArgumentError(f"ax must be one matplotlib Axes, not {type(ax).__name__}.")
    return ax


@contextmanager
def saved_to(path: str | os.PathLike[str]) -> Iterator["Axes"]:
    """Axes that need no display, and become a file if nothing goes wrong."""
    if (suffix := Path(path).suffix.lower()) not in _FORMATS:
        raise ArgumentError(f"The file's name must end in .png, .svg or .pdf, but it is {path}.")
    _need_matplotlib()
    from matplotlib.figure import Figure

    figure = Figure(figsize=_SIZE, layout="constrained")
    yield figure.add_subplot()
    with replacing(path) as scratch:
        figure.savefig(scratch, format=suffix[1:], dpi=160)


def span(name: str, ends: Any) -> tuple[float, float]:
    """The two ends of an axis."""
    if not isinstance(ends, tuple) or len(ends) != 2:
        raise ArgumentError(f"The range of {name} must be a pair (low, high), not {quoted(ends)}.")
    low, high = (fraction(name, end) for end in ends)
    if any(end and not 1 / _MAX_MAGNITUDE <= abs(end) <= _MAX_MAGNITUDE for end in (low, high)):
        raise ArgumentError(f"Each end of {name}'s range must be 0, or of size 1e-100 to 1e100.")
    if high - low <= 1e-9 * abs(high):
        raise ArgumentError(
            f"The range of {name} must run from a lesser value to a greater, but it is "
            f"{float(low):g} to {float(high):g}."
        )
    return float(low), float(high)
