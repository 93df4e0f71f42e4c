"""The Rademacher bounds on risk and excess risk, for one ball of weights and one sample."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from pacimpl.capacity import norms
from pacimpl.inputs import Matrix
from pacspec import Evaluation, PremiseError, linear, rademacher
from pacspec.core.numerics.exact import Number, float_above, rational
from pacspec.losses import Loss


@dataclass(frozen=True)
class Guarantee:
    complexity: float
    least_loss: Fraction
    greatest_loss: Fraction
    n: int
    delta: Number

    def risk(self, empirical_risk: float) -> Evaluation[float]:
        gap = rademacher.sharp_empirical_gap(**self._arguments())
        value = float_above(rational("The bound", Fraction(empirical_risk) + Fraction(gap)))
        return Evaluation(value, vacuous=value >= self.greatest_loss)

    def excess_risk(self, optimisation_gap: float) -> Evaluation[float]:
        bound = rademacher.approximate_excess_risk
        return bound.evaluate(optimisation_gap=Fraction(optimisation_gap), **self._arguments())

    def _arguments(self) -> dict[str, Any]:
        c = rademacher.centred_loss_bound(width=self.greatest_loss - self.least_loss)
        return {"rademacher": self.complexity, "c": c, "n": self.n, "delta": self.delta}


class Setting:
    """A loss and a sample, under a declared bound on the norm of every possible example."""

    def __init__(self, table: Matrix, norm: int, loss: Loss, data_norm: Fraction) -> None:
        self._loss, (self._n, self._d) = loss, table.shape
        row_norms = norms.dual_norms(table, norm)
        # Rows scaled to exactly data_norm miss it by a rounding, so widen it, in the bound too.
        self._data_norm = data_norm * (1 + Fraction(4 * norms.relative_error(self._d)))
        if (largest := float(row_norms.max())) > self._data_norm:
            kind = "Euclidean norm" if norm == 2 else "largest absolute feature"
            raise PremiseError(
                f"data_norm must bound the {kind} of every example, but it is "
                f"{float(data_norm):g} and row {row_norms.argmax()} has {largest:.12g}."
            )
        self._frobenius_norm = norms.length(row_norms) if norm == 2 else None
        self._column_norm = float(np.max(norms.dual_norms(table.T, norm=2)))

    def guarantee(self, radius: float, delta: Number) -> Guarantee:
        given: dict[str, Any] = {"radius": Fraction(radius), "n": self._n}
        if self._frobenius_norm is None:
            bound = linear.sharp_l1_rademacher(column_norm=self._column_norm, d=self._d, **given)
        else:
            bound = linear.sharp_l2_rademacher(frobenius_norm=self._frobenius_norm, **given)
        complexity = rademacher.contraction(lipschitz=self._loss.lipschitz, rademacher=bound)
        losses = self._loss.range(Fraction(radius) * self._data_norm)
        return Guarantee(complexity, *losses, self._n, delta)
