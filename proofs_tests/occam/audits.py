"""Occam's bound, on small classes in which no member need be right."""

from fractions import Fraction

from pacspec import occam
from proofs_tests.finite_class.audits import agnostic
from proofs_tests.ledger.audit import Audit, at


def occam_ratio(case, bound):
    given = {"n": case.n, "class_size": len(case.error_sets), "delta": case.delta}
    limits = [Fraction(bound(errors=errors, **given)) for errors in range(case.n + 1)]
    return case.ratio(lambda errors, true_risk: true_risk > limits[errors])


AUDITS = [
    Audit(
        occam.risk,
        agnostic(),
        occam_ratio,
        weakenings={"no union bound over the class": at(class_size=1)},
    ),
]
