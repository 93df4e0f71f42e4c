"""A network trained by SGD, as a scikit-learn classifier."""

import math
import warnings
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from pacimpl import inputs
from pacimpl.input_types import Features, LabelArray, Labels
from pacimpl.inputs import Floats
from pacimpl.learners import labels
from pacimpl.learners.base import Learner
from pacimpl.networks.float_network import FloatNetwork
from pacimpl.networks.training import StepSize, sgd
from pacspec import DataError, Evaluation, PremiseError, networks
from pacspec.core.errors import quoted
from pacspec.core.numerics.exact import Number, float_above, fraction, rational
from pacspec.networks import Architecture, Layer
from pacspec.networks.layered import Activation

_FEWEST_HELD_OUT = 10
_LARGEST_DEFAULT_STEP = 0.05


class NetworkClassifier(ClassifierMixin, Learner):
    """Runs `sgd` on the log loss, and keeps the iterate with the fewest validation errors.

    Parameters
    ----------
    hidden : default (128,)
        The hidden layers: a width for a dense one, or any `Layer`. A dense output layer follows.
    activation : default "relu"
        For the layers given by width: "relu", "tanh", "sigmoid" or "identity".
    step_size : a number, a sequence, a function of i = 1, 2, ..., or None
        None falls linearly to 0, from the lesser of 0.05 and 1/(the mean of |x|**2).
    regularisation : default 1e-4
    max_iter : default 40
        The number of passes; there is no early stop. A pass draws as many rows as there are to
        train on. After each, the network is scored on the held-out rows.
    validation_fraction : default 0.1
        The share of rows held out, at random. If that is fewer than 10 rows, none is held out, and
        the iterates are compared on the training rows.
    standardise : default True
        Whether to give each feature mean 0 and variance 1 on the training rows.
    random_state : default 0

    Attributes
    ----------
    network_ : FloatNetwork
        It reads the features after `scaler_`, and has one output for two classes.
    scaler_ : StandardScaler
    validation_errors_ : list of int
        The number of validation errors at the start and after each pass.
    n_validation_, n_iter_ : int
        The rows held out, and the passes made.

    Examples
    --------
    >>> corners, xor = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "differ", "differ", "same"]
    >>> NetworkClassifier().fit(corners, xor).predict(corners).tolist()
    ['same', 'differ', 'differ', 'same']
    """

    classes_: LabelArray
    network_: FloatNetwork
    scaler_: StandardScaler
    validation_errors_: list[int]
    n_validation_: int
    n_iter_: int

    def __init__(
        self,
        hidden: Sequence[int | Layer] = (128,),
        *,
        activation: Activation = "relu",
        step_size: StepSize | None = None,
        regularisation: float = 1e-4,
        max_iter: int = 40,
        validation_fraction: float = 0.1,
        standardise: bool = True,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.step_size = step_size
        self.regularisation = regularisation
        self.max_iter = max_iter
        self.validation_fraction = validation_fraction
        self.standardise = standardise
        self.random_state = random_state

    def fit(self, X: Features, y: Labels) -> Self:
        passes, table = inputs.count("max_iter", self.max_iter), self._table(X)
        classes, codes = labels.encoded(labels.label_column(y, len(table)))
        targets = np.equal.outer(codes, np.arange(len(classes)) if len(classes) > 2 else [1])
        with inputs.reworded_errors("random_state must be a seed. "):
            randomness = np.random.default_rng(self.random_state)
        # Neither the split nor the scaling looks at the held-out rows, as `risk_bound` requires.
        held_out, kept = np.split(randomness.permutation(len(table)), [self._held_out(len(table))])
        if not isinstance(self.standardise, bool | np.bool_):
            raise DataError(f"standardise must be True or False, not {quoted(self.standardise)}.")
        scaler = StandardScaler(with_mean=self.standardise, with_std=self.standardise)
        scaler.set_output(transform="default")
        rows = scaler.fit_transform(table[kept])
        judged = held_out if len(held_out) else kept
        judged_rows, errors = scaler.transform(table[judged]), []

        def errors_then_loss(network: FloatNetwork) -> float:
            scores = _scores(network, judged_rows, len(classes))
            errors.append(int(np.sum(scores.argmax(axis=1) != codes[judged])))
            shortfall = 1 - softmax(scores, axis=1)[np.arange(len(judged)), codes[judged]].mean()
            return float(errors[-1] + shortfall / 2)

        run = sgd(
            self._architecture(table.shape[1], targets.shape[1]),
            (rows, targets[kept]),
            iterations=passes * len(rows),
            step_size=_falling(rows, passes) if self.step_size is None else self.step_size,
            regularisation=self.regularisation,
            validation=errors_then_loss,
            validate_every=len(rows),
            loss="log",
            seed=int(randomness.integers(2**63)),
        )
        self._match_features(X, reset=True)
        self.classes_, self.network_, self.scaler_ = classes, run.network, scaler
        self.validation_errors_, self.n_validation_, self.n_iter_ = errors, len(held_out), passes
        self._trained_on_every_class = len(np.unique(codes[kept])) == len(classes)
        if run.step == 0 and min(errors) > 0:
            warnings.warn(
                "No pass did better on validation than the random start, so the network is "
                "untrained. Try another step_size.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def predict(self, X: Features) -> LabelArray:
        best = self._scores(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Features) -> Floats:
        return np.asarray(softmax(self._scores(X), axis=1))

    def risk_bound(self, delta: Number = 0.05) -> Evaluation[float]:
        """With probability at least 1 - delta, the error rate on new cases is at most this.

        It is the validation error plus `networks.validation_gap`. A union bound allows for the
        choice among iterates, but not for a choice among settings or seeds.
        """
        check_is_fitted(self)
        if not self.n_validation_:
            raise PremiseError(
                f"risk_bound needs at least {_FEWEST_HELD_OUT} held-out rows, and there are none. "
                "Raise validation_fraction, or fit on more rows."
            )
        if not self._trained_on_every_class:
            raise PremiseError(
                "A class occurs only in the held-out rows, so they changed the network's outputs "
                "and no bound holds. Add examples of the rare classes, or drop those classes."
            )
        n, errors = self.n_validation_, self.validation_errors_
        gap = networks.validation_gap(iterates=len(errors), n=n, delta=delta)
        value = float_above(rational("The bound", Fraction(min(errors), n) + Fraction(gap)))
        return Evaluation(value, vacuous=value >= 1)

    def _scores(self, X: Any) -> Floats:
        table = self._table_like_training(X)
        return _scores(self.network_, self.scaler_.transform(table), len(self.classes_))

    def _held_out(self, n: int) -> int:
        if not 0 <= (share := fraction("validation_fraction", self.validation_fraction)) < 1:
            raise DataError(
                f"validation_fraction must be at least 0 and below 1, "
                f"but it is {quoted(self.validation_fraction)}."
            )
        return math.floor(share * n) if share * n >= _FEWEST_HELD_OUT else 0

    def _architecture(self, width: int, outputs: int) -> Architecture:
        layers: list[Layer] = []
        for each in self.hidden if np.iterable(self.hidden) else [self.hidden]:
            if not isinstance(each, Layer):
                each = Layer.dense(width, inputs.count("A width in hidden", each), self.activation)
            layers.append(each)
            width = len(each.units)
        return Architecture(*layers, Layer.dense(width, outputs, "identity"))


def _scores(network: FloatNetwork, rows: Floats, classes: int) -> Floats:
    """A column for each class. Of two classes, the first scores 0."""
    outputs = network.outputs(rows)
    return outputs if classes > 2 else np.column_stack([np.zeros(len(rows)), outputs])[:, :classes]


def _falling(rows: Floats, passes: int) -> StepSize:
    first = 1 / max(1 / _LARGEST_DEFAULT_STEP, float(np.vdot(rows, rows)) / len(rows))
    return lambda i: first * (1 - (i - 1) / (passes * len(rows)))
