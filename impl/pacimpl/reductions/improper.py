"""Learning a 3-term DNF in polynomial time, by answering with a 3-CNF.

A positive example falsifies a clause just when it has the negation of each of its literals. So it
is enough to record which triples of literals some positive has had, which is a matrix product.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pacimpl.reductions.sampling import blocks
from pacspec import dnf
from pacspec.consistency import Dataset, Examples, Row, boolean
from pacspec.core.numerics.exact import Number
from pacspec.learning import ExampleOracle
from pacspec.problems import CNF, check_length, limited

MAX_FEATURES = 500
_BLOCK_ROWS = 4096


def _literals(data: Dataset, rows: Iterable[Row]) -> NDArray[np.bool_]:
    """For each row, whether each literal is true. Literal i is "not x_i", and d + i is "x_i"."""
    bits = np.array([data.point(row) for row in rows], dtype=bool).reshape(-1, data.features)
    return np.hstack([~bits, bits])


class ThreeCNF:
    """The AND of every clause of up to three literals that all the positive examples satisfy.

    It equals the result of `pacspec.dnf.eliminate`, and takes d**3 bytes for d features.

    Examples
    --------
    >>> learnt = ThreeCNF([((0, 1), True), ((1, 0), True)])
    >>> learnt((0, 1)), learnt((1, 1)), learnt.formula().clauses
    (True, False, (((0, False), (1, False)), ((0, True), (1, True))))
    """

    def __init__(self, examples: Examples) -> None:
        data = boolean(examples)
        self.variables = limited("features in a 3-CNF", data.features, MAX_FEATURES)
        size = 2 * self.variables
        # Bit c of entry (a, b) is set once a positive has had the literals a, b and c.
        self._seen = np.zeros((size, size, -(-size // 8)), dtype=np.uint8)
        self._eliminate(data)

    def _eliminate(self, data: Dataset) -> None:
        positives = [row for row in data.rows if row.label]
        for start in range(0, len(positives), _BLOCK_ROWS):
            true = _literals(data, positives[start : start + _BLOCK_ROWS])
            for a, has_a in enumerate(true.T):
                # A sum of 0s and 1s is positive or zero, however it is rounded.
                rows = true[has_a].astype(np.float32)
                self._seen[a] |= np.packbits(rows.T @ rows > 0, axis=1)

    def __call__(self, x: Sequence[int]) -> bool:
        check_length(x, self.variables)
        data = boolean([(x, True)])
        (true,) = _literals(data, data.rows)
        return not np.any(np.packbits(true) & ~self._seen[np.ix_(true, true)])

    def formula(self) -> CNF:
        """The clauses themselves, of which there may be up to `dnf.clause_count`."""
        d = self.variables

        def is_falsified(clause: Sequence[tuple[int, bool]]) -> bool:
            a, b, c = [index + d * (not value) for index, value in (*clause, *clause, *clause)][:3]
            return bool(self._seen[a, b, c // 8] & 0x80 >> c % 8)

        return CNF(d, (clause for clause in dnf.all_clauses(d) if not is_falsified(clause)))

    def __repr__(self) -> str:
        return f"<3-CNF of {self.variables} variables>"


@dataclass(frozen=True)
class ImproperDNFLearner:
    """Draws `dnf.improper_sample_size` examples, and eliminates clauses as they arrive."""

    def time_bound(self, *, d: int, epsilon: Number, delta: Number) -> int:
        """The number of examples that it draws. Each costs of the order of d**3 operations."""
        return dnf.improper_sample_size(d=d, epsilon=epsilon, delta=delta)

    def __call__(
        self, oracle: ExampleOracle[Sequence[int]], /, *, epsilon: Number, delta: Number
    ) -> ThreeCNF:
        drawn = blocks(oracle, lambda d: self.time_bound(d=d, epsilon=epsilon, delta=delta))
        hypothesis = ThreeCNF(next(drawn))
        for block in drawn:
            hypothesis._eliminate(block)
        return hypothesis
