"""The kinds of classifier that a file can hold. Each maps features to the position of a label.

No result depends on the other rows in the batch, not even in the last bit.
"""

from fractions import Fraction
from itertools import combinations
from typing import Annotated, Literal, Self, TypeAlias

import numpy as np
from pydantic import Field, NonNegativeInt, model_validator
from scipy.spatial.distance import cdist

from pacimpl.fitting.stored.data import Integers, Matrix, Record, Vector, require

_BLOCK_ENTRIES = 2**20


class Halfspace(Record):
    """Label 1 where the exact score is above 0, and otherwise label 0."""

    kind: Literal["halfspace"] = "halfspace"
    weights: Vector
    bias: float

    def fits(self, features: int, labels: int) -> bool:
        return (features, labels) == (len(self.weights), 2)

    def predict(self, table: Matrix) -> Integers:
        scores = table @ self.weights + self.bias
        # No feature is beyond 1, so this is far more than rounding can do.
        roundoff = (np.abs(self.weights).sum() + abs(self.bias)) * 1e-15 * (table.shape[1] + 2)
        is_above = scores > 0
        for row in np.flatnonzero(np.abs(scores) <= roundoff + 1e-300):
            pairs = zip(self.weights, table[row], strict=True)
            is_above[row] = sum(Fraction(w) * Fraction(x) for w, x in pairs) > -Fraction(self.bias)
        return is_above.astype(np.int64)


class KernelMachine(Record):
    """A vote of SVMs with the Gaussian kernel, one for each pair of labels, in LIBSVM's layout."""

    kind: Literal["svm"] = "svm"
    gamma: float
    vectors: Matrix
    """The support vectors of the first label, then those of the second, and so on."""
    counts: Integers
    """How many each label has."""
    coefficients: Matrix
    """A column for each vector, with its coefficient against each other label."""
    intercepts: Vector

    def fits(self, features: int, labels: int) -> bool:
        size = self.counts.sum()
        return bool(
            (self.counts >= 0).all()
            and (len(self.counts), len(self.intercepts)) == (labels, labels * (labels - 1) // 2)
            and (self.vectors.shape, self.coefficients.shape)
            == ((size, features), (labels - 1, size))
        )

    def predict(self, table: Matrix) -> Integers:
        blocks = 1 + len(table) * len(self.vectors) // _BLOCK_ENTRIES
        return np.concatenate([self._vote(each) for each in np.array_split(table, blocks)])

    def _vote(self, table: Matrix) -> Integers:
        kernel = np.exp(
            -self.gamma * cdist(np.ascontiguousarray(table), self.vectors, "sqeuclidean")
        )
        ends = np.cumsum(self.counts)[:-1]
        kernels, weights = np.hsplit(kernel, ends), np.hsplit(self.coefficients, ends)
        votes = np.zeros((len(self.counts), len(table)), dtype=np.int64)
        for (i, j), bias in zip(combinations(range(len(votes)), 2), self.intercepts, strict=True):
            terms = np.hstack([kernels[i] * weights[i][j - 1], kernels[j] * weights[j][i]])
            # A running sum has one order of addition. That of a matrix product varies.
            prefers_first = terms.cumsum(axis=1)[:, -1:].sum(axis=1) + bias > 0
            votes[i] += prefers_first
            votes[j] += ~prefers_first
        return np.asarray(votes.argmax(axis=0))


class Rule(Record):
    ones: tuple[NonNegativeInt, ...]
    zeros: tuple[NonNegativeInt, ...]
    label: NonNegativeInt


class DecisionList(Record):
    """The label of the first rule whose features are 1 and 0 as it asks, or else `otherwise`."""

    kind: Literal["decision list"] = "decision list"
    rules: tuple[Rule, ...]
    otherwise: NonNegativeInt

    def fits(self, features: int, labels: int) -> bool:
        return self.otherwise < labels and all(
            rule.label < labels and max(rule.ones + rule.zeros, default=-1) < features
            for rule in self.rules
        )

    def predict(self, table: Matrix) -> Integers:
        found = np.full(len(table), self.otherwise)
        for rule in reversed(self.rules):
            fires = table[:, list(rule.ones)].all(axis=1) & ~table[:, list(rule.zeros)].any(axis=1)
            found[fires] = rule.label
        return found


class Tree(Record):
    """A row goes left if its feature is at most the node's value. A leaf's value is the result."""

    feature: Integers
    """For each node, or -1 for a leaf. The root is first, and children follow their parent."""
    value: Vector
    left: Integers
    right: Integers

    @model_validator(mode="after")
    def _check(self) -> Self:
        size, splits = len(self.feature), np.flatnonzero(self.feature >= 0)
        require(size == len(self.value) == len(self.left) == len(self.right) > 0, "ragged")
        children = np.array([self.left[splits], self.right[splits]])
        is_tree = np.array_equal(np.sort(children, axis=None), np.arange(1, size))
        require(is_tree and (children > splits).all(), "not a tree")
        return self

    def results(self, table: Matrix) -> Vector:
        found, reaching = np.empty(len(table)), {0: np.arange(len(table))}
        for node, (feature, value) in enumerate(zip(self.feature, self.value, strict=True)):
            rows = reaching.pop(node)
            if feature < 0:
                found[rows] = value
            else:
                goes_left = table[rows, feature] <= value
                reaching[self.left[node]] = rows[goes_left]
                reaching[self.right[node]] = rows[~goes_left]
        return found


class DecisionTree(Record):
    """A tree whose leaves hold the positions of labels."""

    kind: Literal["decision tree"] = "decision tree"
    tree: Tree

    def fits(self, features: int, labels: int) -> bool:
        leaves = self.tree.value[self.tree.feature < 0]
        return bool(self.tree.feature.max() < features and np.isin(leaves, range(labels)).all())

    def predict(self, table: Matrix) -> Integers:
        return self.tree.results(table).astype(np.int64)


class BoostedTrees(Record):
    """The label of the greatest score. Of two labels only the second has one, against 0."""

    kind: Literal["boosted trees"] = "boosted trees"
    baselines: Vector
    trees: tuple[tuple[Tree, ...], ...]
    """For each score, the trees that add to its baseline."""

    def fits(self, features: int, labels: int) -> bool:
        return len(self.baselines) == len(self.trees) == (1 if labels == 2 else labels) and all(
            tree.feature.max() < features for trees in self.trees for tree in trees
        )

    def predict(self, table: Matrix) -> Integers:
        scores = [
            sum((tree.results(table) for tree in trees), np.full(len(table), baseline))
            for baseline, trees in zip(self.baselines, self.trees, strict=True)
        ]
        return np.asarray(scores[0] > 0 if len(scores) == 1 else np.argmax(scores, 0), np.int64)


Classifier: TypeAlias = Annotated[
    Halfspace | KernelMachine | DecisionList | DecisionTree | BoostedTrees,
    Field(discriminator="kind"),
]
