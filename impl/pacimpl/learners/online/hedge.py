"""Hedge, or exponential weights, for experts with losses in [0, 1]."""

import math
from typing import Self

import numpy as np
from scipy.special import softmax

from pacimpl import inputs
from pacimpl.input_types import Features
from pacimpl.inputs import Floats
from pacimpl.learners.base import Learner
from pacspec import PremiseError


class Hedge(Learner):
    """Gives each expert a weight in proportion to exp(-rate * its total loss so far).

    The rate is sqrt(8 ln(experts)/rounds), which is the one of `online.hedge_regret`. Row t of X
    holds each expert's loss in round t.

    Parameters
    ----------
    rounds : int
        The most rounds that will be played. More are refused, as the bound would not cover them.

    Attributes
    ----------
    weights_ : array
        Each expert's weight in the next round. They add up to 1, and start equal.
    loss_, regret_ : float
        Its total loss, and by how much that exceeds the best expert's.
    expert_losses_ : array
    n_rounds_ : int

    Examples
    --------
    >>> learner = Hedge(rounds=100).fit([[0, 1], [0, 1]])
    >>> learner.weights_.round(2).tolist(), round(learner.regret_, 2)
    ([0.62, 0.38], 0.94)
    """

    weights_: Floats
    expert_losses_: Floats
    loss_: float
    regret_: float
    n_rounds_: int

    def __init__(self, *, rounds: int) -> None:
        self.rounds = rounds

    def fit(self, X: Features, y: None = None) -> Self:
        """Start afresh, and play each row in order."""
        return self._play(X, is_first=True)

    def partial_fit(self, X: Features, y: None = None) -> Self:
        """Play more rounds."""
        return self._play(X, is_first=not hasattr(self, "n_rounds_"))

    def _rate(self, experts: int, rounds: int) -> float:
        return math.sqrt(8 * math.log(experts) / rounds)

    def _play(self, X: Features, is_first: bool) -> Self:
        rounds = inputs.count("rounds", self.rounds, most=10**18)
        losses: Floats = self._table(X) if is_first else self._table_like_training(X)
        for t, h in np.argwhere((losses < 0) | (losses > 1))[:1]:
            raise PremiseError(
                f"Each loss must lie in [0, 1], but row {t}, column {h} is {losses[t, h]}."
            )
        experts = losses.shape[1]
        played, own, before = (
            (0, 0.0, np.zeros(experts))
            if is_first
            else (self.n_rounds_, self.loss_, self.expert_losses_)
        )
        if (played := played + len(losses)) > rounds:
            raise PremiseError(
                f"The rate is tuned to rounds = {rounds}, but these rows would make {played}. "
                f"Start again with rounds = {played} or more."
            )
        totals = np.cumsum(np.vstack([before, losses]), axis=0)
        shares = softmax(-self._rate(experts, rounds) * totals, axis=1)
        self._match_features(X, reset=is_first)
        self.weights_, self.expert_losses_ = shares[-1].copy(), totals[-1].copy()
        self.n_rounds_, self.loss_ = played, own + float((shares[:-1] * losses).sum())
        self.regret_ = self.loss_ - float(totals[-1].min())
        return self
