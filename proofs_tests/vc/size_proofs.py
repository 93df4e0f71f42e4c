"""The sample size of Blumer, Ehrenfeucht, Haussler and Warmuth, from their tail bound."""

from fractions import Fraction

from pacspec import vc
from pacspec.logic import axioms, by_logs, lemma, log, proves, subsets
from pacspec.logic.library.counting import is_positive, log_of_subsets


@lemma
def blumer_tangent(p):
    """Why 13 is enough: ln y lies below its tangent at 5."""
    x, y, epsilon = p.real("x", 1), p.real("y", 7), p.real("epsilon", Fraction(1, 2))
    p.given((epsilon > 0) & (epsilon < 1))
    p.given((x > 0) & (y > 0))
    product = p.given(log(y) + log(x) >= log(epsilon) + log(log(2)) - log(2) - log(4))
    is_large = p.given(2 * (log(13) - log(epsilon)) <= y)
    return p.have(1 - log(x) <= y, product, is_large, axioms.log_below_tangent(y, 5))


@proves(vc.sample_size)
def blumer_size(p):
    """Half of the exponent covers delta, and half the growth function."""
    k, epsilon, delta, n, is_large = p.vc, p.epsilon, p.delta, p.n, p.is_enough
    half = p.let("half", epsilon * n * log(2) / 4)
    y = p.let("y", half / k)
    covers_delta = p.have(log(2) - log(delta) <= half, is_large)
    covers_growth = p.have(2 * (log(13) - log(epsilon)) <= y, is_large)
    applies = p.have(epsilon * n >= 8 * k, covers_growth)
    in_range = p.have((n >= 8 / epsilon) & (n >= k) & (n >= 1), applies)

    x, growth = p.let("x", k / (2 * n)), subsets(k, 2 * n)
    positive = is_positive(p, k, 2 * n)
    signs = p.have((x > 0) & (y > 0), in_range, show=False)
    split = p.have(log(y) + log(x) >= log(epsilon) + log(log(2)) - log(2) - log(4), in_range)
    per_dimension = p.use(blumer_tangent, split, covers_growth, signs, x=x, y=y)
    counted = (
        p.chain(log(growth))
        .le(
            k * (1 - log(x)), p.use(log_of_subsets, in_range, k=k, n=2 * n, x=x), positive, in_range
        )
        .le(half, per_dimension, in_range)
    )
    tail = p.formula(vc.failure_probability)
    rare = p.have(tail <= delta, by_logs(tail, delta), counted.links, covers_delta, positive)
    return [p.use(vc.failure_probability, in_range), rare]
