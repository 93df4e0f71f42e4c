"""Drawing a learner's sample from an oracle, in blocks."""

from collections.abc import Callable, Iterator

from pacimpl.progress import progress
from pacspec import ArgumentError
from pacspec.consistency import Dataset, boolean
from pacspec.core.errors import quoted
from pacspec.halfspaces import Vector
from pacspec.learning import Example, ExampleOracle
from pacspec.problems import check_length, limited

MAX_DRAWS = 10**8
_BLOCK_ENTRIES = 2**18


def blocks(oracle: ExampleOracle[Vector], size: Callable[[int], int]) -> Iterator[Dataset]:
    """Draw `size(d)` Boolean examples, of the first one's length d. Repeats may be left out."""
    if not callable(oracle):
        raise ArgumentError(f"The oracle must be a function, but it is {quoted(oracle)}.")
    first = boolean([oracle()])
    n = limited("examples in a learner's sample", size(first.features), MAX_DRAWS)
    yield first
    step = 1 + _BLOCK_ENTRIES // first.features
    with progress("Learning") as report:
        for start in range(1, n, step):
            block = boolean(_distinct([oracle() for _ in range(min(step, n - start))]))
            check_length(range(block.features), first.features)
            yield block
            report(start / n)


def _distinct(examples: list[Example[Vector]]) -> list[Example[Vector]]:
    try:
        return list(dict.fromkeys((tuple(x), y) for x, y in examples))
    except (TypeError, ValueError):
        return examples  # to be refused, with the cause
