"""The compression bounds, with the exact probability that each is wrong."""

import math
from dataclasses import dataclass
from fractions import Fraction

from hypothesis import strategies as st

from pacspec import (
    compression,
    holdout,
)
from pacspec.testing.bound_audit.probabilities import unseen_probabilities
from proofs_tests.holdout.cases import HALF, Case, Coin, Staircase, cases_of, failure_over_delta
from proofs_tests.ledger.audit import Audit, at, at_delta_times


@dataclass(frozen=True)
class Memoriser(Case):
    """It keeps one copy of each equally likely point that it saw, and errs on all the others."""

    points: int

    def failure(self, bound):
        limits = self.limits(bound)
        chances = unseen_probabilities(self.points, Fraction(1, self.points), self.n)
        return sum(
            chance
            for unseen, chance in enumerate(chances)
            if chance and Fraction(unseen, self.points) > limits[self.points - unseen]
        )


def _kept(k, n):
    return {"size": k}


def _kept_and_no_errors(k, n):
    return {"size": k, "errors": 0}


def _nothing_kept(k, n):
    return {"size": 0, "errors": k}


def _ignoring_the_subsets(_, *, errors, size, n, delta):
    share = delta / ((size + 1) * (size + 2))
    return holdout.risk(errors=errors, n=n - size, delta=share) if size < n else 1


def _ignoring_the_sizes(_, *, errors, size, n, delta):
    share = delta / math.comb(n, size)
    return holdout.risk(errors=errors, n=n - size, delta=share) if size < n else 1


_POINTS = st.integers(2, 30)


AUDITS = [
    Audit(
        compression.risk,
        cases_of(Coin, _nothing_kept)
        | cases_of(Staircase, _kept_and_no_errors)
        | cases_of(Memoriser, _kept_and_no_errors, _POINTS),
        failure_over_delta,
        examples=25,
        chosen=[Staircase(14, HALF, _kept_and_no_errors), Coin(5, HALF, _nothing_kept)],
        weakenings={
            "no union bound over the subsets": _ignoring_the_subsets,
            "no union bound over the sizes": _ignoring_the_sizes,
            "errors ignored": at(errors=0),
        },
    ),
    Audit(
        compression.preferent_risk,
        cases_of(Coin, _kept) | cases_of(Staircase, _kept) | cases_of(Memoriser, _kept, _POINTS),
        failure_over_delta,
        examples=20,
        chosen=[Staircase(30, Fraction(1, 100), _kept)],
        weakenings={
            "picks as held-out errors": lambda _, *, size, **given: holdout.risk(
                errors=size, **given
            ),
            "1% more delta": at_delta_times(Fraction(101, 100)),
        },
    ),
]
