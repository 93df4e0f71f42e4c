"""Hoeffding's inequality with a union bound: losses in [0, 1] over a finite class."""

from functools import partial

from pacspec import finite_class, networks, rademacher
from pacspec.logic import at, log, opened, proves, some
from pacspec.logic.library.chance import BadEvents, any_of
from pacspec.logic.library.deviations import hoeffdings_inequality
from pacspec.logic.library.guarantees import consequence
from pacspec.settings.losses import Losses


def _stay_near(p, count, sides, share, distance):
    """On each side, every hypothesis is within Hoeffding's deviation at this share of delta."""
    losses, bad = Losses(count, p.n, p.loss), BadEvents(p)
    t = p.let("t", p.formula(rademacher.mcdiarmid, kappa=1, delta=share))

    def none_strays(name, side):
        def strays(h):
            return ~(side * losses.shortfall(h) <= t)

        @p.every(count)
        def each(h):
            values = {"f": partial(p.loss, h), "side": side, "delta": share}
            return p.use(hoeffdings_inequality, at(p.is_bounded, h), **values)

        return bad.unless(name, some(count, strays), any_of(p, count, strays, each))

    near, covered = [none_strays(*each) for each in sides.items()], p.have(t <= p.bound())
    is_near = p.for_all(
        count,
        lambda h: distance(losses.shortfall(h)) <= p.bound(),
        lambda h: [covered, [at(each, h) for each in near]],
    )
    return bad.union_bound(is_near, p.delta)


@proves(finite_class.deviation)
def deviation(p):
    sides = {"too_low": 1, "too_high": -1}
    return _stay_near(p, p.class_size, sides, p.delta / (2 * p.class_size), abs)


@proves(networks.validation_gap)
def validation_gap(p):
    return _stay_near(p, p.iterates, {"too_low": 1}, p.delta / p.iterates, lambda x: x)


@proves(finite_class.agnostic_sample_size)
def agnostic_sample_size(p):
    """The minimiser and its rival each stray by at most epsilon/2."""
    losses = Losses(p.class_size, p.n, p.loss)
    t = p.let("t", p.formula(finite_class.deviation))
    in_logs = p.have(2 * log(2 * p.class_size / p.delta) <= p.n * p.epsilon**2, p.is_enough)
    has_draws = p.have(p.n >= 1, in_logs)
    squared = p.have(4 * p.n * t**2 <= p.n * p.epsilon**2, in_logs, has_draws)
    small = p.have(2 * t <= p.epsilon, squared, has_draws)
    good = partial(opened, losses.minimisers_are_within(p.epsilon, p.rival))

    def are_good(near):
        reasons = [at(near, p.rival), small, has_draws]
        return p.for_all(p.class_size, good, lambda h: [at(near, h), reasons])

    return consequence(p, p.use(finite_class.deviation, has_draws), are_good, has_draws), has_draws
