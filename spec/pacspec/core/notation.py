"""The glossary: what each name means, how it is typeset, and the ranges that arguments take."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, TypeAlias

from flint import fmpq

from pacspec.core.numerics.exact import Number, Whole


@dataclass(frozen=True)
class Range:
    """The values of an argument: from `low` upward, and below `high` where there is one."""

    low: int
    high: int | None = None
    includes_low: bool = True
    whole: bool = False

    def __contains__(self, value: fmpq) -> bool:
        # By the floor, since comparing rationals is several times slower.
        whole = value.floor()
        if whole < self.low or (self.high is not None and whole >= self.high):
            return False
        return (self.includes_low or whole > self.low) if value.q == 1 else not self.whole


_COUNT = Range(1, whole=True)
_NATURAL = Range(0, whole=True)
_RATE = Range(0, 1, includes_low=False)

Count: TypeAlias = Annotated[Whole, _COUNT]
Natural: TypeAlias = Annotated[Whole, _NATURAL]
Rate: TypeAlias = Annotated[Number, _RATE]
Positive: TypeAlias = Annotated[Number, Range(0, includes_low=False)]
NonNegative: TypeAlias = Annotated[Number, Range(0)]

WholeName: TypeAlias = Literal[
    "bad_count", "best_mistakes", "bits", "class_size", "count", "d", "draws", "errors", "examples",
    "experts", "iterates", "level", "margin_errors", "n", "new_only", "old_only", "repeats",
    "rounds", "rows", "rules", "size", "sparsity", "tests", "true_positives", "units", "vc",
    "weights",
]  # fmt: skip
"""The arguments that are whole throughout the catalogue."""

RESERVED = {
    "n": _COUNT,
    "d": _COUNT,
    "class_size": _COUNT,
    "vc": _NATURAL,
    "errors": _NATURAL,
    "epsilon": _RATE,
    "delta": _RATE,
}
"""Names that keep their meaning in a typed formula, so that delta=95 is refused there too."""


class Notation(NamedTuple):
    latex: str
    meaning: str


GLOSSARY = {
    "n": Notation("n", "the number of examples"),
    "d": Notation("d", "the number of features"),
    "epsilon": Notation(r"\varepsilon", "the risk that counts as failure"),
    "delta": Notation(
        r"\delta", "the probability that the guarantee fails; 0.05 for 95% confidence"
    ),
    "class_size": Notation("|C|", "the number of hypotheses in the class"),
    "bad_count": Notation(r"|\mathrm{Bad}|", "the number of hypotheses with risk at least epsilon"),
    "errors": Notation("k", "the number of examples that the classifier gets wrong"),
    "risk": Notation("R", "the expected loss on a new example: a classifier's error rate"),
    "failure_probability": Notation(r"\Pr(\mathrm{failure})", "the chance that the method fails"),
    "deviation": Notation(
        r"\sup_h |R - \hat{R}|", "the largest distance of empirical from true risk"
    ),
    "gap": Notation(r"\sup_h (R - \hat{R})", "the most by which true risk exceeds empirical risk"),
    "mean_gap": Notation(
        r"\mathbb{E} \sup_h (R - \hat{R})",
        "the most by which true risk exceeds empirical risk, on average",
    ),
    "excess_risk": Notation(r"R(\hat{h}) - R(h^*)", "the ERM's risk less the best in the class"),
    "optimisation_gap": Notation(r"\eta", "how far the empirical risk is above its minimum"),
    "rademacher": Notation(r"\mathrm{Rad}_S", "the Rademacher complexity on the sample"),
    "expected_rademacher": Notation(
        r"\mathbb{E}\,\mathrm{Rad}_S", "the Rademacher complexity, averaged over samples"
    ),
    "mapped_rademacher": Notation(
        r"\mathrm{Rad}(\varphi \circ A)", "the Rademacher complexity after the Lipschitz maps"
    ),
    "lipschitz": Notation("L", "the Lipschitz constant"),
    "c": Notation("c", "a bound on the absolute value of the loss"),
    "width": Notation("b", "the width of an interval that holds every loss"),
    "change": Notation(r"\Delta", "the most that replacing one example changes a statistic"),
    "kappa": Notation(r"\kappa", "n times the most that replacing one example changes a statistic"),
    "overshoot": Notation(r"f - \mathbb{E} f", "how far a statistic is above its mean"),
    "vector_norm": Notation(r"\max\|a\|_2", "the largest Euclidean norm of a vector in the set"),
    "sample_mean": Notation(
        r"\overline{\mathrm{Rad}}", "the mean of sup <sigma, a>/n over the draws"
    ),
    "envelope_norm": Notation(
        r"\|M\|_2", "the Euclidean norm of M, where M_i is the largest |a_i|"
    ),
    "draws": Notation("K", "the number of random sign vectors"),
    "radius": Notation("B", "the radius of the ball of weights"),
    "base_radius": Notation("B_0", "the smallest radius on the grid"),
    "level": Notation("j", "the position on the grid, from 0"),
    "delta_share": Notation(r"\delta_j", "the share of delta that one level of the grid is given"),
    "data_norm": Notation(r"\rho", "a bound on the norm of an example's features"),
    "frobenius_norm": Notation(r"\|X\|_F", "the square root of the sum of all squared features"),
    "column_norm": Notation(r"\|X\|_{2,\infty}", "the largest Euclidean norm of a column"),
    "label_bound": Notation("Y", "a bound on the absolute value of a label"),
    "sparsity": Notation("r", "the number of weights that are not zero"),
    "ratio": Notation(r"\mathrm{ratio}", "one bound divided by the other"),
    "vc": Notation(r"\mathrm{vc}", "the VC dimension"),
    "labellings": Notation(r"\Pi(n)", "the number of ways in which the class labels n points"),
    "margin": Notation(
        r"\gamma", "a level of y <w, x>: for a unit w, a distance from the separator"
    ),
    "margin_errors": Notation(r"k_\gamma", "the number of examples with y <w, x> below the margin"),
    "margin_share": Notation(r"\hat{R}_\theta", "the share of examples at or below the margin"),
    "edge": Notation(r"\gamma", "how far each weak hypothesis's weighted error is below 1/2"),
    "hull_rademacher": Notation(
        r"\mathrm{Rad}_S(\mathrm{conv}\,H)", "the Rademacher complexity of the convex hull"
    ),
    "trace": Notation(r"\mathrm{tr}\,K", "the sum of the diagonal of the kernel's matrix"),
    "regularisation": Notation(r"\lambda", "the weight of the penalty on the squared norm"),
    "mean_excess_risk": Notation(
        r"\mathbb{E} R(\bar{w}) - R(u)",
        "the output's risk less that of fixed weights, averaged over samples",
    ),
    "mean_overfit": Notation(
        r"\mathbb{E} (R - \hat{R})", "the output's risk less its empirical risk, on average"
    ),
    "size": Notation("s", "the number of examples that the compression keeps"),
    "empirical_risk": Notation(r"\hat{R}", "the mean loss on the examples"),
    "divergence": Notation(
        r"\mathrm{KL}(Q \| P)", "the posterior's relative entropy from the prior"
    ),
    "weight": Notation("w", "a hypothesis's share of delta, fixed before the examples"),
    "bits": Notation("|h|", "the length of a hypothesis's description in a prefix-free code"),
    "noise": Notation(r"\eta", "the probability that a label is flipped"),
    "tests": Notation("m", "the number of conditions that a rule may test"),
    "rules": Notation("r", "the number of rules in a decision list"),
    "rounds": Notation("T", "the number of rounds"),
    "experts": Notation("N", "the number of experts"),
    "best_mistakes": Notation("m", "the number of mistakes of the best expert"),
    "beta": Notation(r"\beta", "the factor by which an error multiplies an expert's weight"),
    "regret": Notation(
        r"\mathrm{regret}", "the learner's total loss, less that of the best fixed choice"
    ),
    "hinge_loss": Notation("L", "the total hinge loss of a vector of weights"),
    "mistakes": Notation("M", "the number of mistakes, each of which causes an update"),
    "weights": Notation("W", "the number of weights, biases included"),
    "units": Notation("N", "the number of computing units, the output included"),
    "hidden_units": Notation("k", "the number of hidden units"),
    "iterates": Notation(r"\tau", "the number of iterates to choose from"),
    "clauses": Notation("K", "the number of clauses of one to three literals"),
    "examples": Notation("N", "the number of examples in the consistency problem"),
    "count": Notation("k", "the number of examples on which an event happened"),
    "rows": Notation("m", "the number of examples that meet a condition"),
    "rate": Notation("p", "the probability of an event, among the cases that meet a condition"),
    "true_positives": Notation(r"\mathrm{TP}", "the number of positives predicted as positive"),
    "f1": Notation("F_1", "the harmonic mean of precision and recall"),
    "new_only": Notation(r"k_\mathrm{new}", "the examples on which only the new classifier errs"),
    "old_only": Notation(r"k_\mathrm{old}", "the examples on which only the old classifier errs"),
    "difference": Notation(r"R_\mathrm{new} - R_\mathrm{old}", "the new risk less the old one"),
    "power": Notation(r"\Pr(\mathrm{pass})", "the chance of passing a test"),
    "value": Notation("X", "a random value"),
    "mean": Notation(r"\mu", "the expectation of a value"),
    "observed": Notation(r"\bar{x}", "the mean of the values seen"),
    "variance": Notation("v", "a bound on the true variance of one value"),
    "shortfall": Notation(r"\mu - \bar{x}", "the expectation less the mean of the values seen"),
    "distance": Notation(r"|\mu - \bar{x}|", "how far the sample mean is from the expectation"),
    "wealth": Notation(r"\sup_t W_t", "the greatest wealth that a gambler ever reaches"),
    "repeats": Notation("j", "the number of independent runs"),
}
