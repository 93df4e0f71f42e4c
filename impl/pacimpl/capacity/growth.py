"""The growth function of a finite class, by branch and bound."""

import time

from pacimpl import inputs
from pacimpl.capacity import set_system
from pacimpl.capacity.functions import as_matrix
from pacimpl.capacity.set_system import Bracket
from pacimpl.input_types import Hypotheses, Points
from pacimpl.progress import progress


def growth_function(
    matrix: Hypotheses, n: int, *, time_limit: float | None = None, points: Points | None = None
) -> Bracket:
    """The most labellings that the rows of a 0/1 matrix give to any n columns.

    The `witness` is such a set of columns. If `time_limit` seconds run out first, `value` is None.
    With `points`, the class is a list of functions, each called on each point.

    Examples
    --------
    >>> growth_function([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]], 2).value
    3
    """
    matrix = as_matrix(matrix, points)
    stop = set_system.deadline(time_limit)
    table = set_system.read(matrix)
    rows, width = table.shape
    n = min(inputs.count("n", n, least=0), width)
    by_column = table.tocsc()

    def members(column: int) -> list[int]:
        return list(
            by_column.indices[by_column.indptr[column] : by_column.indptr[column + 1]].tolist()
        )

    def most(cells: list[set[int]], remaining: int) -> int:
        """Each further column can at best halve a cell."""
        return sum(min(len(cell), 1 << min(remaining, 62)) for cell in cells)

    order = sorted(range(width), key=lambda column: abs(2 * len(members(column)) - rows))
    everything = [set(range(rows))]
    witness = tuple(order[:n])
    best, upper = set_system.distinct_rows(table[:, order[:n]]).shape[0], most(everything, n)
    # Each entry: the rows grouped by the chosen columns, those columns, and the next to try.
    pending: list[tuple[list[set[int]], tuple[int, ...], int]] = [(everything, (), 0)]
    with progress("Growth function") as report:
        while pending and best < upper:
            if time.monotonic() >= stop:
                return Bracket(best, upper, tuple(sorted(witness)))
            report(pending[0][2] / width, f"is from {best} to {upper}")
            cells, chosen, position = pending.pop()
            remaining = n - len(chosen)
            if width - position < remaining or most(cells, remaining) <= best:
                continue
            if remaining == 0:
                best, witness = len(cells), chosen
                continue
            ones = set(members(order[position]))
            halves = [half for cell in cells for half in (cell & ones, cell - ones) if half]
            pending += [
                (cells, chosen, position + 1),
                (halves, (*chosen, order[position]), position + 1),
            ]
    return Bracket(best, best, tuple(sorted(witness)))
