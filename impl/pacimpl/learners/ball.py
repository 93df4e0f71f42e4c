"""Empirical risk minimisation over an l1 or l2 ball, with its guarantees."""

import itertools
import warnings
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Literal, Self

import numpy as np
from scipy import sparse
from sklearn.base import RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from pacimpl import inputs
from pacimpl.capacity import norms
from pacimpl.input_types import Features, Labels
from pacimpl.inputs import Floats, Matrix
from pacimpl.learners import labels
from pacimpl.learners.ball_guarantee import Guarantee, Setting
from pacimpl.learners.ball_solver import Minimiser, Problem
from pacimpl.learners.base import Learner, LinearLearner
from pacspec import Evaluation, PremiseError, linear, losses

_UNDECLARED = (
    "needs data_norm (and label_bound, for regression) to be set before fitting. They must "
    "bound every possible example, so they cannot be read off the sample."
)


class _BallLearner(Learner):
    radius_: float
    empirical_risk_: float
    optimisation_gap_: float
    n_iter_: int
    _guarantee: Guarantee | None
    _takes_sparse = True

    def __init__(
        self,
        *,
        norm: Literal[1, 2] = 2,
        radius: float | Literal["srm"] = 1.0,
        data_norm: float | None = None,
        delta: float = 0.05,
        base_radius: float = 0.25,
        tol: float = 1e-4,
        max_iter: int = 200,
    ) -> None:
        self.norm = norm
        self.radius = radius
        self.data_norm = data_norm
        self.delta = delta
        self.base_radius = base_radius
        self.tol = tol
        self.max_iter = max_iter

    def risk_bound(self) -> Evaluation[float]:
        """With probability at least 1 - delta, the mean loss on new examples is at most this."""
        return self._fitted_guarantee().risk(self.empirical_risk_)

    def excess_risk_bound(self) -> Evaluation[float]:
        """With probability at least 1 - delta, the risk is within this of the best in the ball."""
        return self._fitted_guarantee().excess_risk(self.optimisation_gap_)

    def _fitted_guarantee(self) -> Guarantee:
        check_is_fitted(self)
        if self._guarantee is None:
            raise PremiseError(f"A guarantee {_UNDECLARED}")
        return self._guarantee

    def _minimise(
        self, X: Any, a: Matrix, b: Floats, floor: int, loss: losses.Loss | None
    ) -> Floats:
        """Fit, and record all but the weights. `loss` is None if its range was not declared."""
        norm = norms.ball_norm(self.norm)
        inputs.positive("tol", self.tol)
        max_iter = inputs.count("max_iter", self.max_iter)
        inputs.rate("delta", self.delta)
        setting = None
        if self.data_norm is not None:
            data_norm = inputs.positive("data_norm", self.data_norm)
            setting = Setting(a, norm, loss, data_norm) if loss else None

        def fitted(radius: float) -> Minimiser:
            return Problem(a, b, floor, norm, radius).minimise(max_iter)

        guarantee: Guarantee | None
        if isinstance(self.radius, str) and self.radius == "srm":
            radius, guarantee, best = self._least_bound(setting, fitted)
        else:
            radius = float(inputs.positive('radius, unless it is "srm",', self.radius))
            guarantee = setting.guarantee(radius, self.delta) if setting else None
            best = fitted(radius)

        self._match_features(X, reset=True)
        self.radius_, self._guarantee, self.n_iter_ = radius, guarantee, best.steps
        self.empirical_risk_, self.optimisation_gap_ = best.loss, best.gap
        return best.weights

    def _warn_if_unfinished(self) -> Self:
        """Last of all, so that a warning raised as an error leaves a whole fit behind."""
        if self.optimisation_gap_ > self.tol:
            warnings.warn(
                f"After step {self.n_iter_}, the loss may be {self.optimisation_gap_:.3g} above "
                f"its minimum, which is more than tol = {self.tol}. The bounds still hold. Scale "
                "the features, or raise max_iter.",
                ConvergenceWarning,
                stacklevel=3,
            )
        return self

    def _least_bound(
        self, setting: Setting | None, fitted: Callable[[float], Minimiser]
    ) -> tuple[float, Guarantee, Minimiser]:
        """Structural risk minimisation, over the whole infinite grid of radii."""
        if setting is None:
            raise PremiseError(f'radius="srm" {_UNDECLARED}')
        base, least = Fraction(float(inputs.positive("base_radius", self.base_radius))), np.inf
        for level in itertools.count():
            radius = float(linear.grid_radius.term(base_radius=base, level=level))
            guarantee = setting.guarantee(radius, linear.grid_delta(delta=self.delta, level=level))
            # The penalty only grows, so once it loses by itself no later level can win.
            if guarantee.risk(0).value >= least:
                break
            found = fitted(radius)
            if (bound := guarantee.risk(found.loss).value) < least:
                least, best = bound, (radius, guarantee, found)
        return best


class BallClassifier(_BallLearner, LinearLearner):
    """Minimises the mean hinge loss of <w, x> over a ball. For an intercept, append a feature.

    The hinge loss is never below the 0-1 loss, so `risk_bound` bounds the error rate too.

    Parameters
    ----------
    norm : 1 or 2
    radius : a number, or "srm"
        "srm" tries the radii base_radius * 2**j, and takes the one with the least `risk_bound`.
        A union bound over the radii allows for that choice.
    data_norm : a number, or None
        A bound on every possible example: on its Euclidean norm for the l2 ball, and on its largest
        absolute feature for the l1 ball. The guarantees need it.
    delta : the probability that each guarantee fails
    tol : `fit` warns if the optimisation gap is above this
    max_iter : the most steps that the solver may take

    Attributes
    ----------
    coef_, radius_
    empirical_risk_ : the mean loss on the sample, rounded up
    optimisation_gap_ : a certified bound on how far that is above the least in the ball
    """

    def fit(self, X: Features, y: Labels) -> Self:
        table, signs, classes = self._examples(X, y)
        rows = sparse.diags_array(signs) @ table
        self._keep(X, classes, self._minimise(X, rows, np.ones(len(signs)), 0, losses.Hinge()))
        return self._warn_if_unfinished()


class BallRegressor(RegressorMixin, _BallLearner):
    """Minimises the mean absolute loss of <w, x> over a ball.

    It takes the parameters of `BallClassifier`, and `label_bound`: a bound on the absolute value of
    every possible label, which the guarantees need.
    """

    coef_: Floats

    def __init__(
        self,
        *,
        norm: Literal[1, 2] = 2,
        radius: float | Literal["srm"] = 1.0,
        data_norm: float | None = None,
        label_bound: float | None = None,
        delta: float = 0.05,
        base_radius: float = 0.25,
        tol: float = 1e-4,
        max_iter: int = 200,
    ) -> None:
        super().__init__(
            norm=norm,
            radius=radius,
            data_norm=data_norm,
            delta=delta,
            base_radius=base_radius,
            tol=tol,
            max_iter=max_iter,
        )
        self.label_bound = label_bound

    def fit(self, X: Features, y: Labels) -> Self:
        table = self._table(X)
        targets = inputs.real_table(labels.label_column(y, table.shape[0])[:, None], "y")[:, 0]
        loss = None
        if self.label_bound is not None:
            declared, largest = inputs.positive("label_bound", self.label_bound), abs(targets).max()
            if largest > float(declared):
                raise PremiseError(
                    f"label_bound is {self.label_bound}, but a label has size {largest}. "
                    "It must bound the absolute value of every possible label."
                )
            loss = losses.Absolute(max(declared, Fraction(float(declared))))
        self.coef_ = self._minimise(X, table, targets, -1, loss)
        return self._warn_if_unfinished()

    def predict(self, X: Features) -> Floats:
        return np.asarray(self._table_like_training(X) @ self.coef_)
