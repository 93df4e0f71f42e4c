"""Short decision lists over 0/1 features, found by local search."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from pacimpl import inputs
from pacimpl.input_types import Features, LabelArray, Labels
from pacimpl.learners import bits, labels
from pacimpl.learners.base import Learner
from pacimpl.progress import progress
from pacspec import TooLargeError
from pacspec.conjunctions import Literal

_BEAM = 8
_MAX_ENTRIES = 2 * 10**8


class Rule(NamedTuple):
    literals: frozenset[Literal]
    label: int
    """An index into `classes_`."""

    def fires(self, table: NDArray[np.bool_ | np.float32]) -> NDArray[np.bool_]:
        fires = np.ones(len(table), dtype=bool)
        for feature, value in self.literals:
            fires &= table[:, feature] == value
        return fires


class DecisionListLearner(ClassifierMixin, Learner):
    """Learns "if this conjunction then this label, else if ..." for any number of labels.

    It adds, replaces or drops one rule at a time for as long as that lowers the number of errors
    plus `literal_cost` for each literal. The best list is NP-hard to find, and this may miss it.

    Parameters
    ----------
    max_literals : default 4
        The most literals in one rule.
    literal_cost : default 2
        How many errors a literal must save. A larger cost gives a shorter list.

    Attributes
    ----------
    rules_ : list of (literals, label)
        Each literal is (feature index, required value), and each label an index into `classes_`.
        The first rule that a row satisfies labels it. The last has no literals.

    Examples
    --------
    >>> X, y = [[0, 0], [0, 1], [1, 0], [1, 1]] * 9, ["no", "no", "yes", "no"] * 9
    >>> print(DecisionListLearner().fit(X, y))
    if x0 AND NOT x1 then 'yes'
    else 'no'
    """

    rules_: list[Rule]
    classes_: LabelArray
    _takes_sparse = True

    def __init__(self, *, max_literals: int = 4, literal_cost: float = 2.0) -> None:
        self.max_literals = max_literals
        self.literal_cost = literal_cost

    def fit(self, X: Features, y: Labels) -> Self:
        max_literals = inputs.count("max_literals", self.max_literals)
        cost = float(inputs.positive("literal_cost", self.literal_cost))
        table = self._table(X)
        classes, targets = labels.encoded(labels.label_column(y, len(table)))
        search = _Search(table.astype(np.float32), targets, len(classes), max_literals, cost)
        commonest = np.argsort(-np.bincount(targets), kind="stable")[:2].tolist()
        rules = min(map(search.from_default, commonest), key=search.objective)
        self._match_features(X, reset=True)
        self.classes_, self.rules_ = classes, rules
        return self

    def predict(self, X: Features) -> LabelArray:
        """The label of the first rule that each row satisfies."""
        table = self._table_like_training(X)
        return np.asarray(self.classes_[_predictions(self.rules_, table)])

    def __str__(self) -> str:
        if not hasattr(self, "rules_"):
            return repr(self)
        names = self.classes_.tolist()
        lines = [
            f"if {self._condition(rule)} then {names[rule.label]!r}" for rule in self.rules_[:-1]
        ]
        return "\nelse ".join([*lines, repr(names[self.rules_[-1].label])])

    def _condition(self, rule: Rule) -> str:
        check_is_fitted(self)
        names = getattr(self, "feature_names_in_", None)
        return " AND ".join(
            ("" if value else "NOT ")
            + (f"x{feature}" if names is None else repr(str(names[feature])))
            for feature, value in sorted(rule.literals)
        )

    def _table(self, X: Any) -> NDArray[np.bool_]:
        words, d = bits.packed_rows(X)
        if len(words) * d > _MAX_ENTRIES:
            raise TooLargeError(f"X has {len(words) * d:,} entries; the limit is {_MAX_ENTRIES:,}.")
        return np.unpackbits(words.view(np.uint8), axis=1, count=d).view(bool)


def _predictions(rules: list[Rule], table: NDArray[np.bool_ | np.float32]) -> NDArray[np.intp]:
    predictions = np.empty(len(table), dtype=np.intp)
    for rule in reversed(rules):
        predictions[rule.fires(table)] = rule.label
    return predictions


@dataclass(frozen=True)
class _Search:
    table: NDArray[np.float32]
    targets: NDArray[np.intp]
    labels: int
    max_literals: int
    cost: float

    def objective(self, rules: list[Rule]) -> float:
        errors = int(np.count_nonzero(_predictions(rules, self.table) != self.targets))
        return errors + self.cost * sum(len(rule.literals) for rule in rules)

    def from_default(self, label: int) -> list[Rule]:
        rules = [Rule(frozenset(), label)]
        with progress("Decision list") as report:
            while True:
                best = min(self._neighbours(rules), key=self.objective)
                if self.objective(best) >= self.objective(rules):
                    return rules
                rules = best
                report(None, f"({len(rules)} rules)")

    def _neighbours(self, rules: list[Rule]) -> Iterator[list[Rule]]:
        reaches = np.ones(len(self.table), dtype=bool)
        for place, rule in enumerate(rules):
            before, rest = rules[:place], rules[place + 1 :]
            for label in range(self.labels):
                yield [*before, *self._best_rule(reaches, label, rules[place:]), *rules[place:]]
            if rest:
                yield [*before, *rest]
                yield [*before, *self._best_rule(reaches, rule.label, rest), *rest]
            reaches &= ~rule.fires(self.table)

    def _best_rule(self, reaches: NDArray[np.bool_], label: int, rest: list[Rule]) -> list[Rule]:
        """The rule, if any, that saves the most when put ahead of the rest, by a beam search."""
        otherwise_right = _predictions(rest, self.table) == self.targets
        gains = ((self.targets == label).astype(np.float32) - otherwise_right) * reaches
        table, gains = self.table[gains != 0], gains[gains != 0]
        beam, best, most = [Rule(frozenset(), label)], [], 0.0
        for length in range(1, self.max_literals + 1):
            if np.count_nonzero(gains > 0) - self.cost * length <= most:
                break
            covered = np.array([rule.fires(table) * gains for rule in beam])
            if_one = covered @ table
            savings = np.stack([covered.sum(axis=1)[:, None] - if_one, if_one], axis=-1)
            ranked = np.argsort(-savings, axis=None, kind="stable")[: _BEAM * length]
            longer = (
                Rule(beam[parent].literals | {(int(feature), bool(value))}, label)
                for parent, feature, value in zip(
                    *np.unravel_index(ranked, savings.shape), strict=True
                )
            )
            beam = list(dict.fromkeys(longer))[:_BEAM]
            if (saving := float(savings.max()) - self.cost * length) > most:
                best, most = beam[:1], saving
        return best
