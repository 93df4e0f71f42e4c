"""The margin bound, on examples that lie along the axes."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import accumulate

from hypothesis import strategies as st

from pacspec import margin
from proofs_tests.enumeration import profiles_with_probabilities
from proofs_tests.holdout.cases import HALF, RARE, binomial_mass, failure_over_delta
from proofs_tests.ledger.audit import DELTAS, Audit, at, root_below


@dataclass(frozen=True)
class Axes:
    """Positives: x is 0 with probability `blank`, and otherwise a random one of some unit axes.

    With a margin of 1, the worst weights of norm sqrt(budget) are 1 on the axes seen most.
    """

    n: int
    delta: Fraction
    axes: int
    budget: int
    blank: Fraction

    def failure(self, bound):
        fixed = {"n": self.n, "radius": root_below(self.budget), "margin": 1, "delta": self.delta}

        @cache
        def limit(cleared, drawn):
            return bound(margin_errors=self.n - cleared, frobenius_norm=root_below(drawn), **fixed)

        def fails(counts):
            cleared = accumulate(sorted(counts, reverse=True)[: self.budget], initial=0)
            return any(
                1 - used * (1 - self.blank) / self.axes > limit(k, sum(counts))
                for used, k in enumerate(cleared)
            )

        return sum(
            chance * p
            for drawn in range(self.n + 1)
            if (chance := binomial_mass(drawn, self.n, 1 - self.blank))
            for counts, p in profiles_with_probabilities(self.axes, drawn)
            if fails(counts)
        )


AUDITS = [
    Audit(
        margin.risk,
        st.builds(
            Axes,
            st.integers(10, 30),
            DELTAS,
            st.integers(1, 3),
            st.integers(1, 2),
            st.sampled_from([0, HALF, Fraction(9, 10)]),
        ),
        failure_over_delta,
        examples=10,
        chosen=[Axes(100, RARE, 1, 1, HALF), Axes(16, HALF, 1000, 16, 0)],
        weakenings={
            "no Rademacher term": at(frobenius_norm=0),
            "no confidence term": at(delta=1 - Fraction(1, 10**30)),
        },
    ),
]
