"""How often each kind of claim fails on a population of known truth.

Beside each runs a deliberately invalid variant, to show that the simulation can catch one.
Run `python -m benchmarks.claim_soundness`. Each job draws a sample, and says whether it failed.
"""

import numpy as np
from scipy import stats

from benchmarks.soundness import DELTA, Outcome
from pacimpl import assess, compare, safe_thresholds
from pacspec import lottery

TRIALS = 200


def groups(source, is_sound):
    """Ten groups, each with a recall of 0.7. The variant gives each the whole delta."""
    by, said = np.arange(400) % 10, source.random(400) < 0.7
    asked = {"metrics": ["recall"]} if is_sound else {"require": ["recall >= 0.5"]}
    found = assess(np.ones(400, bool), said, positive=True, by=by, delta=DELTA, **asked)
    return any(each.limit > 0.7 for each in found.claims)


def clusters(source, is_sound):
    by, rates = np.arange(600) // 30, source.beta(0.3, 1.2, 20)
    correct = source.random(600) >= rates[by]
    return assess(correct=correct, cluster=by if is_sound else None, delta=DELTA).value < 0.2


def looks(source, is_sound):
    correct, sizes = source.random(3000) >= 0.3, np.geomspace(5, 3000, 20).astype(int)
    return any(
        assess(correct=correct[:n], sequential=is_sound, delta=DELTA).value < 0.3 for n in sizes
    )


def sorted_file(source, is_sound):
    """A mean's limit ignores the order. The variant stops early in a file sorted by loss."""
    scores, gate = (
        np.sort(source.beta(1, 3, 200)),
        {"require": "mean <= 0.25", "score_range": (0, 1)},
    )
    seen = scores if is_sound else scores[:100]
    return (
        assess(score=seen, sequential=not is_sound, assume="drift", delta=DELTA, **gate).verdict
        == "met"
    )


def quantile(source, is_sound):
    """The variant quotes the sample's own quantile."""
    (claim,) = assess(score=source.random(100), require="p90 <= 1", delta=DELTA).claims
    return (claim.limit if is_sound else claim.observed) < 0.9


def comparison(source, is_sound):
    """Of twenty equally good models, the variant keeps the best with no union bound."""
    (old, *new), candidates = source.random((21, 300)) >= 0.2, 20 if is_sound else 1
    return compare(max(new, key=np.sum), old, delta=DELTA, candidates=candidates).value < 0


def threshold(source, is_sound):
    """Precision is 0.6 at every cut. The variant tunes a cut on the rows that certify it."""
    truth, scores, need = (
        source.random(400) < 0.6,
        source.random(400) ** 3,
        {"positive": True, "require": "precision >= 0.601", "delta": DELTA},
    )
    if is_sound:
        return bool(safe_thresholds(truth, scores, **need).safe)
    order = np.argsort(-scores)
    hits, rows = np.cumsum(truth[order]), np.arange(1, 401)
    cut = scores[order][np.argmin(stats.binom.sf(hits - 1, rows, 0.6))]
    return assess(truth, scores >= cut, **need).verdict == "met"


def drawn_model(source, is_sound):
    """Half of 36 models never err. The variant takes the likeliest model, without the draw."""
    risks, n = np.repeat([0, 0.115], 18), np.repeat([20, 21], 18)
    counts = {"errors": source.binomial(n, risks), "n": n, "delta": DELTA}
    chances = np.array(lottery.chances(**counts), float)
    taken = source.choice(36, p=chances) if is_sound else chances.argmax()
    return risks[taken] > lottery.risk(**counts)


JOBS = [groups, clusters, looks, sorted_file, quantile, comparison, threshold, drawn_model]


def simulate(job, is_sound, trials=TRIALS):
    failed = [float(job(np.random.default_rng([2, number]), is_sound)) for number in range(trials)]
    return Outcome(tuple(failed), (0.5,) * trials)


if __name__ == "__main__":
    print(f"| failures in {TRIALS} | ours | the invalid variant |\n|---|---|---|")
    for job in JOBS:
        outcomes = [simulate(job, is_sound) for is_sound in (True, False)]
        cells = [f"{x.failures}, refuted" if x.is_refuted else str(x.failures) for x in outcomes]
        print(f"| {job.__name__.replace('_', ' ')} | {' | '.join(cells)} |", flush=True)
