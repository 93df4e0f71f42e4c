"""The difference of two risks, as the rate of disagreement times the lead within it."""

from functools import partial

from pacspec import means, paired, rates
from pacspec.logic import (
    POINTS,
    equal,
    iff,
    indicator,
    larger,
    lemma,
    lift,
    on_average,
    opened,
    proves,
    total,
    upper_limit,
    when,
    z,
)
from pacspec.logic.library.chance import BadEvents, averaging
from pacspec.logic.library.congruence import agree
from pacspec.logic.library.guarantees import promised
from pacspec.settings.classifiers import error_rate
from pacspec.settings.conditional import ConditionalEvent


@lemma
def one_side_is_enough(p):
    """With q >= 0, the sign of the lead says which limit of q matters."""
    q, lead, most_lead, least, most = map(p.real, ("q", "lead", "most_lead", "least", "most"))
    p.given((q >= 0) & (least >= 0) & (lead <= most_lead))
    p.given(((lead >= 0) & (q <= most)) | ((lead < 0) & (least <= q)))
    return p.have(q * lead <= larger(most_lead * most, most_lead * least))


@proves(paired.difference)
def two_rates(p):
    n, delta, b, c = p.n, p.delta, p.b, p.c

    def differs(x):
        return indicator(~iff(p.new(x) > 0, p.old(x) > 0))

    among, overall = ConditionalEvent(differs, p.new), ConditionalEvent(lambda _: lift(1), differs)
    q, alone, everything, again = (
        on_average(lambda x, f=f: indicator(f(x)))
        for f in (among.meets, among.has_event, overall.meets, overall.has_event)
    )
    t, gap = p.let("t", when(q > 0, alone / q, 0)), error_rate(p.new) - error_rate(p.old)
    masses = [
        averaging(p, z, each)
        for each in (alone >= 0, alone <= q, q <= 1, equal(everything, 1), equal(again, q))
    ]
    product = p.have(
        equal(gap, q * (2 * t - 1)), averaging(p, z, equal(gap, 2 * alone - q)), masses
    )

    def counts(m):
        new_only, old_only = (total(m, partial(opened, each)) for each in (b, c))
        return (
            equal(among.count(m), new_only)
            & equal(among.rows(m), new_only + old_only)
            & equal(overall.count(m), new_only + old_only)
            & equal(overall.rows(m), m)
        )

    counted = p.induct(n, counts)

    def by(limit, bad, cases, rate, share):
        values = {"condition": cases.condition, "event": cases.event, "rate": rate, "delta": share}
        guarantee = p.use(limit, masses, **values)
        return bad.unless(f"{limit.name} fails", ~promised(guarantee.claim), guarantee)

    def given_the_sign(sign, limit):
        def is_within(known):
            bad = BadEvents(p)
            holds = [
                by(rates.upper, bad, among, t, 4 * delta / 5),
                by(limit, bad, overall, q, delta / 5),
            ]
            in_range = p.have(promised(p.goal).args[0], holds, counted)
            limits = {
                "most_lead": 2 * upper_limit(b, b + c, 4 * delta / 5) - 1,
                "least": 1 - upper_limit(n - (b + c), n, delta / 5),
                "most": upper_limit(b + c, n, delta / 5),
            }
            why = [holds, counted, in_range, known, masses]
            bounded = p.use(one_side_is_enough, why, q=q, lead=2 * t - 1, **limits)
            return bad.union_bound(p.have(promised(p.goal), bounded, product, in_range), delta)

        return p.suppose(sign, is_within)

    return given_the_sign(2 * t >= 1, rates.upper), given_the_sign(2 * t < 1, rates.lower)


@proves(paired.leave_one_out_difference)
def as_a_mean(p):
    def score(x):
        return indicator(p.new(x) > 0) - indicator(p.old(x) > 0)

    gain = on_average(lambda x: when(lift(1) > 0, p.difference - score(x), 0))
    gap = error_rate(p.new) - error_rate(p.old)
    premises = [
        p.for_all(POINTS, lambda x: score(x) <= 1),
        [averaging(p, z, equal(gain, p.difference - gap)), averaging(p, z, gap <= 1)],
        p.is_the_difference,
    ]
    values = {"score": score, "condition": lambda _: 1, "mean": p.difference, "high": 1}
    guarantee = p.use(means.leave_one_out_upper, premises, **values)
    return guarantee, agree(p, guarantee.claim, p.goal)
