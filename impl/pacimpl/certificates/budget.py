"""The chance of failure that a certificate may spend, and the exact numbers that it takes."""

from fractions import Fraction

from pacspec import PremiseError
from pacspec.core.numerics.exact import as_fraction, rational, shown
from pacspec.core.numerics.exact import whole as exact_whole


def budget(delta: object, candidates: object) -> tuple[Fraction, int]:
    """The two settings of every certificate, checked, so that a caller can refuse them early."""
    exact = rational("delta", delta)
    if not 0 < exact < 1:
        raise PremiseError(
            f"A certificate needs the premise '0 < delta < 1', but delta is {shown(exact)}. "
            "For 95% confidence, delta is 0.05."
        )
    return as_fraction(exact), whole("candidates", candidates, least=1)


def check_expected(risk: Fraction, target: Fraction, risk_name: str, target_name: str) -> None:
    """A test can be planned only for a model that is better than the target."""
    if not 0 <= risk < target:
        raise PremiseError(
            f"{risk_name} must be at least 0 and below {target_name}, which is {shown(target)}, "
            f"but it is {shown(risk)}. No test is likely to pass a model that misses the target."
        )


def whole(name: str, value: object, least: int = 0) -> int:
    return exact_whole(name, value, least, error=PremiseError)
