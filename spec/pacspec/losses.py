"""Losses of a real prediction, each with its Lipschitz constant and its range.

They are exact on ints and Fractions. Anything else, arrays included, is computed in floats.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Protocol, overload

from pacspec import linear
from pacspec.authoring import law
from pacspec.core.errors import DataError, PremiseError
from pacspec.core.numerics.exact import Number, fraction
from pacspec.sources import NOTES

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

__all__ = ["Absolute", "Hinge", "Loss", "Ramp", "is_lipschitz_within_its_range"]


class Loss(Protocol):
    """The cost of a prediction, given the label."""

    def __call__(self, prediction: Fraction, label: Fraction, /) -> Fraction | float: ...

    @property
    def lipschitz(self) -> Fraction:
        """The most that the loss moves for each unit that the prediction moves."""
        ...

    def range(self, reach: Number) -> tuple[Fraction, Fraction]:
        """The least and greatest loss of predictions between -reach and reach."""
        ...


class _Elementwise(ABC):
    """A loss of one prediction, or of each in an array."""

    @overload
    def __call__(self, prediction: Number, label: Number, /) -> Fraction | float: ...
    @overload
    def __call__(self, prediction: "ArrayLike", label: "ArrayLike", /) -> "NDArray[np.float64]": ...
    def __call__(self, prediction: object, label: object, /) -> object:
        return self._of(*_numbers(prediction, label))

    @abstractmethod
    def _of(self, prediction: Any, label: Any) -> Any: ...


def _numbers(*values: Any) -> Any:
    """The values as they are if all are exact. Otherwise as floats: unsigned arrays would wrap."""
    if all(isinstance(value, int | Fraction) for value in values):
        return values
    import numpy as np

    try:
        return np.broadcast_arrays(*(np.asarray(value, dtype=float) for value in values))
    except (TypeError, ValueError) as error:
        raise DataError(f"A loss needs predictions and labels that are numbers: {error}") from None


def _clipped(value: Any, low: int, high: float) -> Any:
    return value.clip(low, high) if hasattr(value, "clip") else min(max(value, low), high)


def _size(name: str, value: Number) -> Fraction:
    if (exact := fraction(name, value)) < 0:
        raise PremiseError(f"A loss needs the premise '{name} >= 0', but {name} is {value}.")
    return exact


@dataclass(frozen=True)
class Hinge(_Elementwise):
    """max(0, 1 - label * prediction), for labels -1 and 1. It is never below the 0-1 loss."""

    lipschitz = Fraction(1)

    def _of(self, prediction: Any, label: Any) -> Any:
        return _clipped(1 - label * prediction, 0, math.inf)

    def range(self, reach: Number) -> tuple[Fraction, Fraction]:
        greatest = linear.hinge_loss_bound.term(radius=1, data_norm=_size("reach", reach))
        return Fraction(self(_size("reach", reach), 1)), fraction("The loss", greatest)


@dataclass(frozen=True)
class Absolute(_Elementwise):
    """|prediction - label|, for labels between -label_bound and label_bound."""

    label_bound: Number
    lipschitz = Fraction(1)

    def _of(self, prediction: Any, label: Any) -> Any:
        return abs(prediction - label)

    def range(self, reach: Number) -> tuple[Fraction, Fraction]:
        greatest = linear.absolute_loss_bound.term(
            radius=1,
            data_norm=_size("reach", reach),
            label_bound=_size("label_bound", self.label_bound),
        )
        return Fraction(0), fraction("The loss", greatest)


@dataclass(frozen=True)
class Ramp(_Elementwise):
    """The hinge loss of prediction/margin, capped at 1. It is bounded, and not convex."""

    margin: Number = 1

    def __post_init__(self) -> None:
        if fraction("margin", self.margin) <= 0:
            raise PremiseError(f"Ramp needs the premise 'margin > 0', but margin is {self.margin}.")

    @property
    def lipschitz(self) -> Fraction:
        return 1 / fraction("margin", self.margin)

    def _of(self, prediction: Any, label: Any) -> Any:
        prediction, label, margin = _numbers(prediction, label, 1 / self.lipschitz)
        return 1 - _clipped(label * prediction, 0, margin) / margin

    def range(self, reach: Number) -> tuple[Fraction, Fraction]:
        return Hinge().range(_size("reach", reach) * self.lipschitz)[0], Fraction(1)


@law(
    NOTES.at("Takeaways, item 1, with the ramp loss and the ranges added here"),
    ["the label is one that the loss allows"],
    role="step",
)
def is_lipschitz_within_its_range(
    loss: Loss, first: Fraction, second: Fraction, label: Fraction | int
) -> bool:
    """A loss moves no faster than its Lipschitz constant, and stays within its stated range."""
    least, greatest = loss.range(max(abs(first), abs(second)))
    one, other = loss(first, Fraction(label)), loss(second, Fraction(label))
    is_slow = max(one - other, other - one) <= loss.lipschitz * abs(first - second)
    return bool(is_slow and least <= min(one, other) and max(one, other) <= greatest)
