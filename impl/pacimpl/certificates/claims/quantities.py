"""What each case contributes to a metric, from the roles that its columns play."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pacimpl.certificates.claims.metrics import RATES, Outcomes
from pacimpl.certificates.claims.question import MODEL_ROLES, Question
from pacimpl.tables import Cases
from pacimpl.tables.agreement import ABSTAINED, INVALID, classes_of
from pacspec import ArgumentError, DataError


class Quantity(NamedTuple):
    counted: Any
    """Whether each entry meets the metric's condition."""
    values: Any


class Quantities:
    def __init__(self, cases: Cases, question: Question) -> None:
        self._cases, self._question = cases, question
        self._model = next(each for each in MODEL_ROLES if each in question.roles)
        self.labels = None
        if question.has_labels:
            self.labels = classes_of(cases, question.positive, question.abstain)
        elif cases.options.similar_labels is not None:
            raise ArgumentError("--similar-labels is for true and predicted labels. Leave it out.")

    @property
    def classes(self) -> list[str]:
        """Those that get a claim."""
        if self.labels is None:
            return []
        names, positive = self.labels.names, self.labels.positive
        return sorted(names) if positive is None else [names[positive]]

    @cached_property
    def losses(self) -> Any:
        """For each entry, its score or whether it is wrong; or how much worse than the baseline."""
        question = self._question
        is_numeric = question.is_scored or question.is_ranked
        read = self._scores if is_numeric else self._wrong
        own = read(self._model)
        if "baseline" not in question.roles:
            return own
        if not is_numeric:
            return own.astype(int) - read("baseline")
        worse = difference(own, read("baseline"))
        is_loss = question.is_loss or question.is_regression
        return np.clip(worse if is_loss else -worse, *question.ends("difference") or (None, None))

    @cached_property
    def ranking(self) -> Any:
        """The scores for an AUC, turned so that a positive case should have the higher."""
        return -self.losses if self._question.lower_is_positive else self.losses

    @cached_property
    def true_classes(self) -> tuple[list[str], Any]:
        """Those that some row has, in order, and the position of each entry's among them."""
        assert self.labels is not None
        names, truth = self.labels.names, self.labels.codes["truth"]
        seen = sorted(np.unique(truth).tolist(), key=names.__getitem__)
        places = np.zeros(len(names), int)
        places[seen] = np.arange(len(seen))
        return [names[at] for at in seen], places[truth]

    @cached_property
    def gold(self) -> tuple[Any, Any]:
        """Whether each entry has a gold label, and whether that is a pass."""
        cases = self._cases
        if not (has_gold := cases.has_value("gold")).any():
            raise DataError(
                f"{cases.place('gold')} is empty. Fill in the true grade for a random sample of "
                "the rows."
            )
        return has_gold, cases.outcomes("gold", may_be_missing=True)

    def refuse_invalid(self, harm: str) -> None:
        """For a metric that an invalid prediction could improve."""
        if (
            self.labels is not None
            and (invalid := self.labels.codes["prediction"] == INVALID).any()
        ):
            raise DataError(
                "Some predictions are not one of the classes, as in row "
                f"{self._cases.rows[invalid].min()}. {harm} Run the model again on those rows, "
                "recode the predictions with --map FROM=TO, or if they mean that the model gave "
                "no answer, name them with --abstain."
            )

    def is_of(self, label: str) -> Any:
        """Whether each entry's truth is this class."""
        assert self.labels is not None
        return self.labels.codes["truth"] == self.labels.names.index(label)

    def quantity(self, metric: str, label: str | None) -> Quantity:
        if metric not in RATES:
            return Quantity(np.ones(len(self.losses), bool), self.losses)
        return Quantity(*RATES[metric].counts(self._outcomes(label)))

    def _outcomes(self, label: str | None) -> Outcomes:
        if self.labels is None:
            everything = np.ones(len(self.losses), bool)
            return Outcomes(everything, everything, self.losses)
        said = self.labels.codes["prediction"]
        answered, valid = said != ABSTAINED, said >= 0
        if label is None:
            return Outcomes(answered, valid, self.losses)
        positive = self.is_of(label)
        called = np.where(said == INVALID, ~positive, said == self.labels.names.index(label))
        return Outcomes(answered, valid, self.losses, positive, called, answered & ~called)

    def _wrong(self, role: str) -> Any:
        if self.labels is None:
            return ~self._cases.outcomes(role)
        return self.labels.codes[role] != self.labels.codes["truth"]

    def _scores(self, role: str) -> Any:
        cases, question = self._cases, self._question
        scores: Any = cases.numbers(role)
        if question.is_regression:
            scores = np.abs(difference(scores, cases.numbers("truth")))
        low, high = question.score_range or (-1e100, 1e100)
        for at in np.flatnonzero(~((low <= scores) & (scores <= high)))[:1]:
            what = "an absolute error" if question.is_regression else "a score"
            raise DataError(
                f"Row {cases.rows[at]} has {what} of {scores[at]:g}, outside the range {low:g} to "
                f"{high:g}. The range must hold for every possible case, and be fixed beforehand."
            )
        return scores


def difference(a: Any, b: Any) -> Any:
    """As decimals where both have at most 15 digits, so that 1.1 - 0.1 is 1, and else as floats."""
    with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
        size = np.floor(np.log10(np.maximum(np.abs(a), np.abs(b))))
        scale = 10.0 ** np.clip(14 - size, 0, 22)  # These powers are exact.
        whole_a, whole_b = np.round(a * scale), np.round(b * scale)
        are_short = (whole_a / scale == a) & (whole_b / scale == b)
        return np.where(are_short, (whole_a - whole_b) / scale, a - b)
