"""The metrics and options that a user asks for, and the claims that are planned from them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from pacimpl.certificates.claims.claim import Claim
from pacimpl.certificates.claims.limit import Side
from pacimpl.certificates.claims.limits import STRATIFIED
from pacimpl.certificates.claims.metrics import (
    ABSOLUTE_ERROR,
    GAPS,
    IN_UNIT_RANGE,
    RATES,
    Requirement,
    among,
    metric_named,
    quantile_level,
    rate_of,
    requirements,
)
from pacimpl.certificates.storage import MAX_CLAIMS
from pacspec import ArgumentError, TooLargeError
from pacspec.core.numerics.exact import fraction, shown

MODEL_ROLES = ("prediction", "correct", "score")
_AT_A_PREVALENCE = {
    **dict.fromkeys(("error", "accuracy", "coverage"), "weighted"),
    "precision": "precision",
    "npv": "npv",
}
"""The metrics that a given prevalence changes, with their kinds of claim."""
_OWN_KINDS = {"balanced_accuracy": "balanced", "auc": "ranking", **dict.fromkeys(GAPS, "gap")}


def as_prevalence(value: object) -> float:
    if not 0 < (exact := fraction("prevalence", value)) < 1:
        raise ArgumentError(
            f"A prevalence must lie between 0 and 1, but it is {shown(exact)}. For 2%, write 0.02."
        )
    return float(exact)


@dataclass(frozen=True, kw_only=True)
class Question:
    """The metrics and options. A certificate stores them, so that `confirm` can count again."""

    roles: Sequence[str]
    """Truth and prediction; or correct, with any gold; or score; or truth and score, for an AUC or
    a threshold. Then any of baseline, group and cluster."""
    metrics: Sequence[str] = ()
    require: Sequence[str] = ()
    positive: str | None = None
    abstain: str | None = None
    score_range: Sequence[float] | None = None
    is_loss: bool = False
    """Whether a lower score is the better, in a comparison."""
    lower_is_positive: bool = False
    sequential: bool = False
    prevalence: float | None = None
    """The positive class's share of new cases, if it is not as in the test."""

    @property
    def is_ranked(self) -> bool:
        """Whether a score should tell the positive class from the others."""
        return "truth" in self.roles and "score" in self.roles

    @property
    def is_threshold(self) -> bool:
        return self.is_ranked and any(x.metric != "auc" for x in requirements(self.require))

    @property
    def is_regression(self) -> bool:
        """With a range, a truth and a prediction are numbers, and the score is their distance."""
        return "prediction" in self.roles and self.score_range is not None

    @property
    def is_scored(self) -> bool:
        return self.is_regression or ("score" in self.roles and not self.is_ranked)

    @property
    def has_labels(self) -> bool:
        return "truth" in self.roles and not self.is_regression

    @property
    def reported(self) -> list[str]:
        """The metrics of the report. Without any, and without a gate, they are the usual ones."""
        if self.metrics or self.require:
            return [*dict.fromkeys(map(metric_named, self.metrics))]
        if "baseline" in self.roles:
            return ["difference"]
        if self.is_ranked:
            return ["auc"]
        if self.is_scored:
            return ["mean"]
        return ["error"] if self.abstain is None else ["error", "coverage"]

    def ends(self, metric: str) -> tuple[float, float] | None:
        """The range of what one case contributes to a metric."""
        if metric in IN_UNIT_RANGE:
            return 0, 1
        if not self.is_scored:
            return -1, 1
        if self.score_range is None:
            return None
        low, high = map(float, self.score_range)
        width = float(fraction("high", high) - fraction("low", low))
        return (-width, width) if metric == "difference" else (low, high)

    def check(self, *, is_threshold: bool = False) -> None:
        """Refuses an option that would be ignored, or that could be meant in two senses."""
        given = set(self.roles) - {"baseline", "group", "cluster"}
        allowed = [{"truth", "prediction"}, {"correct"}, {"score"}]
        if "baseline" not in self.roles:
            allowed += [{"truth", "score"}, {"correct", "gold"}]
        if "gold" in given and given not in allowed:
            raise ArgumentError(
                "--gold needs --correct, the column of the judge's verdicts, and cannot be used "
                "with --truth, --prediction or --score."
            )
        if given not in ([{"truth", "score"}] if is_threshold else allowed):
            named = " and ".join(f"--{role}" for role in self.roles if role in given)
            raise ArgumentError(
                "Give --truth and --prediction, or else --correct, or else --score. You gave "
                f"{named or 'none of them'}. In Python, the arguments have no dashes."
            )
        ends = self.score_range
        if ends is not None and not (len(ends) == 2 and -1e100 <= ends[0] < ends[1] <= 1e100):
            raise ArgumentError(
                "The range must be two numbers between -1e100 and 1e100, the lower first, such as "
                f"0:1, but it is {ends}."
            )
        if ends is not None and "correct" in self.roles:
            raise ArgumentError(
                "--correct holds only passes and fails, so it has no range. Leave out --range, or "
                "give graded answers as --score."
            )
        if self.is_loss and not self.is_scored:
            raise ArgumentError(
                "--loss is for scores. If 1 marks an error, give the column as --score, with "
                "--range 0:1 and --loss."
            )
        if self.lower_is_positive and not self.is_ranked:
            raise ArgumentError(
                "--lower-is-positive applies only to the AUC, which needs --truth and --score. "
                "Leave it out."
            )
        if not self.has_labels and (self.positive is not None or self.abstain is not None):
            raise ArgumentError(
                f"--{'abstain' if self.positive is None else 'positive'} needs true and predicted "
                "labels. Give --truth and --prediction without --range, or leave it out."
            )
        needs = requirements(self.require)
        names = [*self.reported, *(each.metric for each in needs)]
        if is_threshold and (not needs or not set(names) <= RATES.keys() - {"coverage"}):
            raise ArgumentError(
                'A threshold needs requirements on rates, such as --require "recall >= 0.9". '
                f"The rates are {', '.join(x for x in RATES if x != 'coverage')}."
            )
        if is_threshold and self.positive is None:
            raise ArgumentError("A threshold needs the positive class. Give it as --positive.")
        if self.is_ranked and not is_threshold:
            self._check_auc(names)
        for text in [*self.metrics, *self.require]:
            self._check_spelling(re.split("[<>≤≥]", str(text))[0].strip().lower())
        for name in names:
            self._check_metric(name)
            self._check_strata(name)
        for need in needs:
            self._check_target(need)
        if self.prevalence is not None:
            self._check_prevalence(self.prevalence, names)
        elif self.positive is not None and not is_threshold and {*map(among, names)} == {"all"}:
            raise ArgumentError(
                f"--positive has no effect on the metric {names[0]}. Leave it out, or ask for a "
                "metric of one class, such as recall."
            )

    def _check_auc(self, names: Sequence[str]) -> None:
        if others := [each for each in names if each != "auc"]:
            raise ArgumentError(
                f"With --truth and --score the only metric is auc, not {others[0]}. For a rate, "
                "give --prediction in place of --score, or use pacspec threshold."
            )
        if self.positive is None:
            raise ArgumentError("An AUC needs --positive, the class that should score higher.")
        if self.abstain is not None:
            raise ArgumentError(
                "An AUC is computed from scores, which cannot abstain. Leave out --abstain."
            )
        if self.score_range is not None:
            raise ArgumentError("An AUC uses only the order of the scores. Leave out --range.")

    def _check_prevalence(self, prevalence: float, names: Sequence[str]) -> None:
        as_prevalence(prevalence)
        if self.positive is None:
            raise ArgumentError(
                "--prevalence is the share of the positive class, so it needs --truth, "
                "--prediction and --positive."
            )
        for name in names:
            if name in (*GAPS, "f1") and among(name) != "truth":
                raise ArgumentError(
                    f"There is no limit for {name} at a given prevalence. Leave out --prevalence, "
                    "or ask for accuracy, ppv or npv."
                )
            if name in ("error", "accuracy") and self.abstain is not None:
                raise ArgumentError(
                    f"At a given prevalence there is no limit for {name} on the cases that are "
                    "answered. Leave out --abstain to count the others as errors, or ask for ppv."
                )
        if not _AT_A_PREVALENCE.keys() & names:
            raise ArgumentError(
                f"--prevalence has no effect on the metric {names[0]}. Leave it out, or ask for "
                "accuracy, ppv or npv."
            )

    def _check_strata(self, name: str) -> None:
        if name in GAPS and "group" not in self.roles:
            raise ArgumentError(f"{name} compares groups. Name the column of groups with --by.")
        if "gold" in self.roles and name not in ("error", "accuracy"):
            raise ArgumentError(f"With --gold the only metrics are error and accuracy, not {name}.")
        if self._kind(name) in STRATIFIED and (self.sequential or "cluster" in self.roles):
            what = "--gold" if "gold" in self.roles else name
            if self._is_reweighted(name):
                what = "--prevalence"
            option = "--sequential" if self.sequential else "--cluster"
            raise ArgumentError(
                f"{what} cannot be used with {option}: its limit needs independent rows, whose "
                "number was fixed beforehand. Leave out one of the two."
            )

    def _check_spelling(self, name: str) -> None:
        if name.startswith("p0.") and (level := quantile_level(name)):
            raise ArgumentError(
                f"{name} has two readings. Write q{name[1:]} for the quantile at {name[1:]}, or "
                f"q{level:.11f}".rstrip("0")
                + f" for the percentile at {name[1:]}%."
            )
        if name in ABSOLUTE_ERROR and not self.is_regression:
            raise ArgumentError(
                f"{name} needs --truth and --prediction, and the possible range of the absolute "
                "errors, such as --range 0:10."
            )

    def _check_metric(self, name: str) -> None:
        if (name == "difference") != ("baseline" in self.roles):
            raise ArgumentError(
                "The metric difference is for comparing two models, and is the only metric of a "
                "comparison. Use pacspec compare for it, and pacspec certify for the others."
            )
        if name == "auc" and not self.is_ranked:
            raise ArgumentError("The metric auc needs --truth, --score and --positive.")
        if name != "difference" and (name in IN_UNIT_RANGE) == self.is_scored:
            needs = "--score, or else numbers as --truth and --prediction with --range"
            if self.is_scored:
                needs = "--correct, or else labels as --truth and --prediction without --range"
            raise ArgumentError(f"The metric {name} needs {needs}.")
        is_of_labels = among(name) != "all" or rate_of(name) in ("coverage", "balanced_accuracy")
        if is_of_labels and not self.has_labels:
            raise ArgumentError(
                f"The metric {name} needs true and predicted labels. Give --truth and --prediction."
            )
        if self.ends(name) is None and not quantile_level(name):
            other = " Without one, ask for a quantile, such as median." if name == "mean" else ""
            raise ArgumentError(
                "A mean needs the range of the scores, fixed beforehand, such as --range 0:1."
                + other
            )
        if "cluster" in self.roles and (name == "f1" or quantile_level(name)):
            raise ArgumentError(
                f"With --cluster there is no limit for {name}. Ask for a mean, or for a rate such "
                "as recall or precision."
            )
        if self.sequential and quantile_level(name):
            raise ArgumentError(
                f"With --sequential there is no limit for a quantile such as {name}. Leave it out, "
                "or ask for the mean."
            )
        is_for_each_class = among(name) != "all" and self.positive is None
        if self.sequential and (is_for_each_class or "group" in self.roles):
            raise ArgumentError(
                "--sequential cannot give a limit for each group or class, since more of them may "
                "appear as rows are added. Name one class with --positive, and select one group "
                "with --where in place of --by."
            )

    def _check_target(self, need: Requirement) -> None:
        if need.is_percentage and self.is_scored and tuple(self.score_range or ()) != (0, 1):
            raise ArgumentError(
                "A percentage is unclear unless the scores lie in the range 0:1. Write the target "
                f"of {need.metric} in the units of the score."
            )
        if (ends := self.ends(need.metric)) is not None:
            low, high = (fraction("The range", each) for each in ends)
            if need.target >= high if need.side == "upper" else need.target <= low:
                raise ArgumentError(
                    f"Every model meets {need}, since the {need.metric} always lies between "
                    f"{ends[0]:g} and {ends[1]:g}. Write the target in those units, such as "
                    "0.02 for 2%."
                )

    def planned(
        self, share: Fraction, classes: Callable[[str], Sequence[str]], groups: Sequence[str | None]
    ) -> list[Claim]:
        """The claims that answer it, as yet without counts. `classes` gives those of a metric.

        A report's metrics share delta equally, and each divides its share among its claims. A gate
        needs all of its requirements, so each is tested at the whole delta, unless a threshold is
        chosen. Any one violation is reported, so the opposite limits share delta.
        """
        needs, claims = requirements(self.require), list[Claim]()

        def add(metric: str, sides: list[Side], delta: Fraction, target: Fraction | None) -> None:
            is_reweighted = self._is_reweighted(metric)
            labels = classes(metric) if among(metric) != "all" or is_reweighted else [None]
            within = [None] if metric in GAPS else groups
            parts = len(labels) * len(within) * len(sides)
            if len(claims) + parts > MAX_CLAIMS:
                raise TooLargeError(
                    "A limit for each metric, class and group would pass the limit of "
                    f"{MAX_CLAIMS:,} claims. Ask for fewer, or name one class with --positive."
                )
            own = delta / parts if target is None else delta
            kind, given = self._kind(metric), self.prevalence if is_reweighted else None
            claims.extend(
                Claim(metric, side, own, kind, {}, label, group, target, prevalence=given)
                for label in labels
                for group in within
                for side in sides
            )

        for metric in self.reported:
            add(metric, self._sides(metric), share / len(self.reported), None)
        for need in needs:
            own = share / len(needs) if self.is_threshold else share
            add(need.metric, [need.side], own, need.target)
        if self.is_threshold:
            return claims
        if len(claims) == 1 and self._is_a_holdout(claims[0]):
            claims = [replace(claims[0], kind="holdout")]
        is_judged = [x.target is not None or x.metric == "difference" for x in claims]
        opposite = share / max(sum(is_judged), 1)
        return [
            replace(claim, opposite_delta=opposite) if judged else claim
            for claim, judged in zip(claims, is_judged, strict=True)
        ]

    def _sides(self, metric: str) -> list[Side]:
        if metric in RATES:
            return [RATES[metric].side]
        if metric in _OWN_KINDS:
            return ["upper" if metric in GAPS else "lower"]
        return ["upper"] if self.is_regression or metric == "difference" else ["lower", "upper"]

    def _kind(self, metric: str) -> str:
        """The kind with the tightest limit that is valid here."""
        if quantile_level(metric):
            return "quantile"
        if metric in _OWN_KINDS:
            return _OWN_KINDS[metric]
        if self._is_reweighted(metric):
            return _AT_A_PREVALENCE[metric]
        if "gold" in self.roles:
            return "judged"
        if self.is_threshold and among(metric) != "truth":
            return "mean path" if "cluster" in self.roles else "path"
        if self.sequential:
            return "sequential mean"
        if self.is_scored or "cluster" in self.roles:
            return "mean"
        return "rate" if metric in RATES else "difference"

    def _is_reweighted(self, metric: str) -> bool:
        return self.prevalence is not None and metric in _AT_A_PREVALENCE

    def _is_a_holdout(self, claim: Claim) -> bool:
        """Whether it bounds the error rate on all of the rows, as `holdout.risk` does."""
        is_on_all = claim.group is None and self.abstain is None
        return is_on_all and (claim.metric, claim.side, claim.kind) == ("error", "upper", "rate")
