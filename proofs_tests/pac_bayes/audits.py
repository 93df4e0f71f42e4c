"""The PAC-Bayes bounds, with the exact probability that each is wrong."""

import math
from dataclasses import dataclass
from fractions import Fraction

import mpmath
from hypothesis import strategies as st

from pacspec import (
    pac_bayes,
)
from pacspec.testing.bound_audit.probabilities import unseen_probabilities
from proofs_tests.holdout.cases import (
    HALF,
    RARE,
    SIZES,
    Coin,
    binomial_mass,
    cases_of,
    failure_over_delta,
)
from proofs_tests.ledger.audit import DELTAS, Audit, at_delta_times

_ROUNDING = Fraction(1, 10**12)


def _just_below(value):
    """A float from a library, as a rational that is surely no greater. It favours failure."""
    return max(Fraction(float(value)) - _ROUNDING, 0)


@dataclass(frozen=True)
class VersionSpace:
    """The prior is uniform on the classifiers that err on `wrong` of some equally likely points,
    and the posterior on those among them that are consistent."""

    n: int
    delta: Fraction
    points: int
    wrong: int

    def failure(self, bound):
        def limit(unseen):
            share = math.log(math.comb(self.points, self.wrong) / math.comb(unseen, self.wrong))
            return bound(
                empirical_risk=0, divergence=_just_below(share), n=self.n, delta=self.delta
            )

        chances = unseen_probabilities(self.points, Fraction(1, self.points), self.n)
        return sum(
            chance
            for unseen, chance in enumerate(chances)
            if chance and unseen >= self.wrong and Fraction(self.wrong, self.points) > limit(unseen)
        )


@dataclass(frozen=True)
class Gaussian:
    """x = 1, and the label is negative with probability `risk`, so every w > 0 has that risk.

    The prior is N(0, 1), and the posterior is N(w, 1) for the w that makes the bound least.
    """

    n: int
    delta: Fraction
    risk: Fraction

    def failure(self, bound):
        def limit(k, w):
            agrees = mpmath.ncdf(float(w))
            rate = _just_below((k * agrees + (self.n - k) * (1 - agrees)) / self.n)
            return bound(empirical_risk=rate, divergence=w * w / 2, n=self.n, delta=self.delta)

        return sum(
            chance
            for k in range(self.n + 1)
            if (chance := binomial_mass(k, self.n, self.risk))
            and any(self.risk > limit(k, w) for w in (Fraction(1, 100), 1, 2))
        )


def _the_prior(k, n):
    return {"empirical_risk": Fraction(k, n), "divergence": 0}


def _half_the_divergence(bound, *, divergence, **given):
    return bound(divergence=Fraction(divergence) / 2, **given)


AUDITS = [
    Audit(
        pac_bayes.risk,
        cases_of(Coin, _the_prior)
        | st.builds(VersionSpace, SIZES, DELTAS, st.integers(10, 30), st.integers(1, 9)),
        failure_over_delta,
        examples=25,
        chosen=[VersionSpace(50, HALF, 400, 100), Coin(14, RARE, _the_prior)],
        weakenings={
            "half the divergence": _half_the_divergence,
            "3 times delta": at_delta_times(3),
        },
    ),
    Audit(
        pac_bayes.linear_risk,
        st.builds(Gaussian, SIZES, DELTAS, st.sampled_from([HALF, Fraction(9, 10), 1])),
        failure_over_delta,
        examples=8,
        chosen=[Gaussian(40, HALF, 1)],
        weakenings={"no factor 2": lambda _, **given: pac_bayes.risk(**given)},
    ),
]
