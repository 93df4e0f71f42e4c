"""Probabilities in rationals: exact while they are short, and after that rounded down."""

import math
from collections.abc import Callable, Collection
from fractions import Fraction
from itertools import pairwise

from flint import fmpq, fmpz

from pacspec.core.numerics.exact import as_fraction

_EXACT_BITS = 2000
_KEPT_BITS = 1024


def of_counts(counts: Collection[int], n: int, p: Fraction) -> Fraction:
    """Pr(Binomial(n, p) is one of these counts)."""
    if p == 1:
        return Fraction(n in counts)
    hit, total = p.as_integer_ratio()
    ways, favourable = fmpz(total - hit) ** n, fmpz(0)
    for k in range(max(counts, default=-1) + 1):
        if k in counts:
            favourable += ways
        ways = ways * ((n - k) * hit) // ((k + 1) * (total - hit))
    return as_fraction(_shortened(fmpq(favourable, fmpz(total) ** n)))


def of_all(each: Fraction, events: int) -> Fraction:
    """The chance that all of some independent events happen."""
    return _combined(lambda a, b: a * b, fmpq(1), each, events)


def of_any(each: Fraction, events: int) -> Fraction:
    """The chance that at least one of some independent events happens."""
    return _combined(lambda a, b: a + b - a * b, fmpq(0), each, events)


def unseen_probabilities(points: int, each: Fraction, n: int) -> list[Fraction]:
    """Entry u is the chance that n draws miss exactly u of some points of probability `each`."""
    top, bottom = each.as_integer_ratio()
    ways = [(bottom - missed * top) ** n for missed in range(points + 1)]
    # Repeated differences turn "misses these" into "misses these and none of the others".
    exactly = []
    for missed in range(points, -1, -1):
        exactly.append(Fraction(math.comb(points, missed) * ways[-1], bottom**n))
        ways = [fewer - more for fewer, more in pairwise(ways)]
    return exactly[::-1]


def shortened(chance: Fraction) -> Fraction:
    return as_fraction(_shortened(fmpq(*chance.as_integer_ratio())))


def _combined(
    combine: Callable[[fmpq, fmpq], fmpq], result: fmpq, each: Fraction, times: int
) -> Fraction:
    """By squaring. `combine` rises in both arguments, so each rounding only lowers the result."""
    power = fmpq(*each.as_integer_ratio())
    for bit in range(times.bit_length()):
        if times >> bit & 1:
            result = _shortened(combine(result, power))
        power = _shortened(combine(power, power))
    return as_fraction(result)


def _shortened(chance: fmpq) -> fmpq:
    if chance.height_bits() <= _EXACT_BITS:
        return chance
    return fmpq((chance * 2**_KEPT_BITS).floor(), 2**_KEPT_BITS)
