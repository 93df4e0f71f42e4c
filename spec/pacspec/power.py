"""How many examples a test needs, for a good classifier to pass it.

Main results: `chance`, `sample_size`.
"""

from typing import NamedTuple

from pacspec import rates
from pacspec.authoring import Count, Expression, Natural, NonNegative, lower_bound, procedure
from pacspec.core.errors import PremiseError
from pacspec.core.numerics.exact import Number, fraction, shown
from pacspec.core.special import binomial_tail
from pacspec.core.statements.procedure import as_rate
from pacspec.settings import power as claims
from pacspec.sources import CLOPPER_PEARSON, IID, ZERO_ONE_LOSS

__all__ = ["Plan", "at_size", "chance", "sample_size"]

_SETTING = (IID, "the classifier's true risk is at most `risk`", ZERO_ONE_LOSS)


@lower_bound(
    "power",
    source=CLOPPER_PEARSON.at("the binomial distribution of a count"),
    assuming=_SETTING,
    given=["risk <= 1"],
    rises=["errors"],
    falls=["n", "risk"],
    claim=claims.chance,
    known_as="The power of a test set",
)
def chance(*, errors: Natural, n: Count, risk: NonNegative) -> Expression:
    """A classifier whose risk is at most `risk` makes at most `errors` errors on n examples with at
    least this probability.

    >>> chance(errors=12, n=969, risk=0.01)
    0.8210217075130485
    """
    return binomial_tail(errors, n, risk)


class Plan(NamedTuple):
    """A test of n examples, which allows so many errors, and is passed with this probability."""

    n: int
    errors: int | None
    """None if even a classifier that makes no error fails."""
    power: float


def at_size(*, n: int, risk: Number, max_risk: Number, delta: Number) -> Plan:
    """How likely a classifier of this risk is to pass holdout.risk <= max_risk, on n examples.

    >>> at_size(n=590, risk=0.01, max_risk=0.02, delta=0.05)
    Plan(n=590, errors=6, power=0.6224428238630338)
    """
    errors = rates.allowed_count(rows=n, at_most=max_risk, delta=delta)
    passes = chance(errors=errors or 0, n=n, risk=risk)
    return Plan(n, errors, 0.0 if errors is None else passes)


@procedure(
    CLOPPER_PEARSON.at("the power of its test"),
    _SETTING,
    known_as="The size of a test set for a given power",
)
def sample_size(*, risk: Number, max_risk: Number, power: Number, delta: Number) -> Plan:
    """With this many examples, and with no fewer, a classifier of the given risk passes the gate
    holdout.risk <= max_risk with probability at least `power`.

    Power is not monotone in n: it falls until one more error is allowed, and then jumps. So a
    somewhat larger test may have less, which `at_size` shows. For a rate such as recall, n counts
    the rows that meet its condition.

    >>> sample_size(risk=0.01, max_risk=0.02, power=0.8, delta=0.05)[:2]
    (969, 12)
    """
    from pacspec.core.numerics.planning import candidate_sizes

    gate, wanted = as_rate("max_risk", max_risk), as_rate("power", power)
    if not 0 <= fraction("risk", risk) < fraction("max_risk", max_risk):
        raise PremiseError(
            f"A test can be planned only for 0 <= risk < max_risk, "
            f"but risk is {shown(risk)} and max_risk is {shown(max_risk)}."
        )
    rough = float(risk), float(gate), float(wanted), float(as_rate("delta", delta))
    plans = (
        at_size(n=n, risk=risk, max_risk=max_risk, delta=delta) for n in candidate_sizes(*rough)
    )
    return next(x for x in plans if fraction("power", x.power) >= fraction("power", power))
