"""The tail of a binomial in Arb, which several special functions sum or invert."""

from collections.abc import Callable

from flint import arb, ctx, fmpq

from pacspec.core.errors import TooLargeError
from pacspec.core.numerics.exact import as_fraction
from pacspec.core.numerics.precision import FIRST_PRECISION, exact_bits

_MAX_TRIALS_DIGITS = 1000
_MAX_TRIALS = 10**_MAX_TRIALS_DIGITS
_MAX_EXACT_WORK = 10**10  # bit operations, about a second
_MAX_PRECISION = 512
_MAX_DEPTH = 10**5


def root_accuracy() -> int:
    """The bits to which a root is wanted."""
    return min(ctx.prec, _MAX_PRECISION) * 5 // 8


def settled(
    k: int, n: int, root: fmpq | arb, is_root: Callable[[fmpq, fmpq, fmpq], bool]
) -> fmpq | arb:
    """The exact root, if it is a short rational and that is cheap to tell; else the ball."""
    # A second pass means that the ball left something open, most likely an exact tie.
    p = _rational_in(root) if isinstance(root, arb) and ctx.prec > 2 * FIRST_PRECISION else None
    if p is None or not is_cheap(k, bits=n * p.height_bits()):
        return root
    return p if is_root(p, *exact_tail(k, n, p)) else root


def check_trials(n: int) -> None:
    if n > _MAX_TRIALS:
        raise TooLargeError(f"A binomial has more than the limit of 1e{_MAX_TRIALS_DIGITS} trials.")


def is_cheap(terms: int, bits: int) -> bool:
    return bits <= exact_bits() and terms * bits <= _MAX_EXACT_WORK


def precision_for(n: int) -> int:
    """Logarithms of size n ln n cancel, which costs about as many bits as n has."""
    check_trials(n)
    return min(ctx.prec, _MAX_PRECISION) + n.bit_length()


def log_coefficient(n: int, k: int) -> arb:
    return arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()


def mass_at(k: int, n: int, p: arb, q: arb) -> arb:
    return (log_coefficient(n, k) + k * p.log() + (n - k) * q.log()).exp()


def lower_tail(k: int, n: int, p: arb, q: arb) -> arb:
    """Pr(Binomial(n, p) <= k). Taking q = 1 - p as well keeps both accurate near 0."""
    if k >= n:
        return arb(1)
    if k * q > (n - k) * p:
        return 1 - lower_tail(n - k - 1, n, q, p)
    return mass_at(k, n, p, q) * tail_over_mass(k, n, p, q, ctx.prec - n.bit_length() - 24)


def tail_over_mass(k: int, n: int, p: arb, q: arb, bits: int) -> arb:
    """The tail as a multiple of its last term, to about this many bits, for k below the mean."""
    depth = _likely_depth(k, n, p, q, bits)
    while depth * max(ctx.prec, _MAX_PRECISION) <= _MAX_DEPTH * _MAX_PRECISION:
        ratio = _continued_fraction(k, n, q / p, min(depth, k))
        if depth >= k or not ratio.rad() > arb(2) ** -bits * ratio.mid():
            return ratio
        depth *= 2
    raise TooLargeError(
        "This binomial tail is too slow to compute: near the mean, the count of errors has a "
        "limit of about 1e11."
    )


def _likely_depth(k: int, n: int, p: arb, q: arb, bits: int) -> int:
    """About how deep the fraction must go, so that a hopeless one is refused before the work."""
    variance, shortfall = n * p * q, abs(n * p - k) + 1
    far_out = variance * (bits / shortfall) ** 2 / 9
    depth = far_out.min((variance * bits**2).root(3) / 2).min(arb(2 * _MAX_DEPTH))
    return 16 + min(k, int(float(depth))) if depth.is_finite() else 16


def _continued_fraction(k: int, n: int, odds: arb, depth: int) -> arb:
    """The tail over its last term, from the fraction's first `depth` levels.

    It is the series 2F1(-k, 1; n - k + 1; -odds), which equals 1/(1 - w(1)) by Gauss's fraction
    w(j) = c(j)/(1 + d(j)/(1 - w(j + 1))). The c(j) fall from below 1 to c(k + 1) = 0, so each w(j)
    lies between 0 and c(j), and those two values bracket the part that is cut off.
    """
    m = n - k - 1

    def c(j: int) -> arb:
        return odds * ((k + 1 - j) * (m + j)) / ((m + 2 * j - 1) * (m + 2 * j))

    if not c(1) < 1:
        return arb.nan()
    one, other = arb(0), c(depth + 1)
    for j in range(depth, 0, -1):
        top, d = c(j), odds * (j * (n + j)) / ((m + 2 * j) * (m + 2 * j + 1))
        one, other = top / (1 + d / (1 - one)), top / (1 + d / (1 - other))
    return (1 / (1 - one)).union(1 / (1 - other))


def rough_log_odds(k: int, n: int, surprise: arb) -> arb:
    """Roughly where the probability of k or fewer falls to exp(-surprise)."""
    spread = surprise / (k + 1) + surprise / (n - k)
    return (arb(k + 1) / (n - k)).log() + (spread + (2 * spread).sqrt()).log1p()


def _rational_in(ball: arb) -> fmpq | None:
    """A short rational strictly between 0 and 1 that the ball may stand for."""
    if not ball.is_finite() or not ball > 2.0**-100:
        return None
    guess = as_fraction(ball.mid().fmpq()).limit_denominator(2**100)
    p = fmpq(guess.numerator, guess.denominator)
    return p if 0 < p < 1 and ball.contains(arb(p)) else None


def exact_tail(k: int, n: int, p: fmpq) -> tuple[fmpq, fmpq]:
    """The tail and its last term."""
    term = total = (1 - p) ** n
    for i in range(k):
        term *= p / (1 - p) * fmpq(n - i, i + 1)
        total += term
    return total, term
