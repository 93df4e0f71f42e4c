"""The Littlestone dimension of a finite class, and of its subclasses."""

from itertools import pairwise

from pacimpl.capacity import set_system
from pacimpl.input_types import Features
from pacspec import TooLargeError

MAX_STEPS = 10**8
"""How many points one search may try as the root of a tree."""


class Subclasses:
    """A subclass is a whole number, with a bit for each distinct row of the matrix."""

    def __init__(self, matrix: Features) -> None:
        table = set_system.read(matrix).tocsc()
        self.whole: int = (1 << table.shape[0]) - 1
        self.accepting = [
            sum(1 << h for h in table.indices[start:end].tolist())
            for start, end in pairwise(table.indptr)
        ]
        self._known: dict[tuple[int, int], bool] = {}
        self._steps = 0

    def part(self, members: int, x: int, label: bool) -> int:
        """Those of the members that give the point this label."""
        return members & self.accepting[x] if label else members & ~self.accepting[x]

    def dimension(self, members: int) -> int:
        """The depth of the deepest tree that they shatter, or -1 if there are none."""
        self._steps, depth = 0, -1
        while self._shatter_a_tree(members, depth + 1):
            depth += 1
        return depth

    def _shatter_a_tree(self, members: int, depth: int) -> bool:
        if members.bit_count() < 2**depth:  # by online.littlestone_below_log
            return False
        if depth and (members, depth) not in self._known:
            self._steps += len(self.accepting)
            if self._steps > MAX_STEPS:
                raise TooLargeError(
                    f"The Littlestone dimension takes more than the limit of {MAX_STEPS:,} steps. "
                    "It lies between the VC dimension and log2 of the number of hypotheses."
                )
            sides = {members & each for each in self.accepting}
            # The smaller side first, as it is the likelier to fail.
            splits = (sorted((side, members ^ side), key=int.bit_count) for side in sides)
            self._known[members, depth] = any(
                all(self._shatter_a_tree(side, depth - 1) for side in split) for split in splits
            )
        return not depth or self._known[members, depth]


def littlestone_dimension(matrix: Features) -> int:
    """The Littlestone dimension of a class given as a 0/1 matrix, with a row for each hypothesis.

    It is the number of mistakes that an adversary can force on the best online learner.

    Examples
    --------
    >>> littlestone_dimension([[x >= cut for x in range(7)] for cut in range(8)])
    3
    """
    subclasses = Subclasses(matrix)
    return subclasses.dimension(subclasses.whole)
