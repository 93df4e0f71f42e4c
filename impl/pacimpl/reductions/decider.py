"""Any proper PAC learner decides consistency, and so 3-colouring, in RP.

Nothing that the learner does is trusted. A yes rests on the verifier alone.
"""

import math
import random
from dataclasses import dataclass
from functools import cache
from numbers import Real
from typing import Any, Generic, Literal, Protocol, TypeAlias, TypeVar

from pacimpl.reductions.solving import Instance, Witness, decoded, examples_of, learning_problem
from pacspec import ArgumentError, dnf, hardness
from pacspec.consistency import Dataset
from pacspec.core.errors import quoted
from pacspec.core.numerics.exact import whole
from pacspec.core.time_limit import within
from pacspec.learning import EfficientPACLearner, Example
from pacspec.problems import NPProblem, checked

Outcome: TypeAlias = Literal["verified", "rejected", "raised", "overran"]
_Instance = TypeVar("_Instance", contravariant=True)
_Witness = TypeVar("_Witness", contravariant=True)

MAX_REPEATS = 1000


class _ReductionFrom(Protocol[_Instance, _Witness]):
    @property
    def source(self) -> NPProblem[_Instance, _Witness]: ...


@dataclass(frozen=True)
class Decision(Generic[Witness]):
    """`runs` says how each run ended, and `errors` holds what the learner raised."""

    witness: Witness | None
    runs: tuple[Outcome, ...]
    errors: tuple[BaseException, ...]

    def __bool__(self) -> bool:
        return "verified" in self.runs


class _CutOff(BaseException):
    """Not an `Exception`, so that a learner does not catch it by accident."""


class _Oracle:
    """Uniform draws from the examples, up to an allowance."""

    def __init__(self, data: Dataset, randomness: random.Random) -> None:
        self._example = cache(lambda n: (data.point(data.rows[n]), data.rows[n].label))
        self._size, self._randomness = len(data), randomness
        self.calls, self.allowance, self.is_cut_off = 0, 0, False

    def __call__(self) -> Example[Any]:
        if self.is_cut_off or self.calls >= self.allowance:
            self.is_cut_off = True
            raise _CutOff
        self.calls += 1
        return self._example(self._randomness.randrange(self._size))


@dataclass(frozen=True)
class Decider(Generic[Instance, Witness]):
    """Uses a PAC learner to decide a learning problem, or a problem that `route` reduces to one.

    It never says yes wrongly, whatever the learner does. A run is stopped when the learner draws
    more examples than its `time_bound`, or after `seconds`. If the learner is a proper PAC learner
    and is not stopped, it says no wrongly with a probability of at most
    `hardness.miss_probability(repeats=repeats)`. So it is a `hardness.RPDecider`.

    Examples
    --------
    >>> from pacimpl.reductions import ProperDNFLearner
    >>> from pacspec.problems import Graph
    >>> from pacspec.reductions import ColouringToDNF
    >>> decider = Decider(ColouringToDNF(), ProperDNFLearner(), repeats=2)
    >>> decider.decide(Graph.complete(3)).runs, decider.decide(Graph.complete(4)).runs
    (('verified',), ('raised', 'raised'))
    """

    route: NPProblem[Instance, Witness] | _ReductionFrom[Instance, Witness]
    learner: EfficientPACLearner[tuple[int, ...]]
    repeats: int = 1
    seconds: float = 600

    def __post_init__(self) -> None:
        learning_problem(self.route)
        object.__setattr__(
            self, "repeats", whole("repeats", self.repeats, 1, below=MAX_REPEATS + 1)
        )
        if not callable(self.learner) or not callable(getattr(self.learner, "time_bound", None)):
            raise ArgumentError(
                f"learner must be callable and have a time_bound, but it is {quoted(self.learner)}."
            )
        if not isinstance(self.seconds, Real) or not 0 < self.seconds < math.inf:
            raise ArgumentError(f"seconds must be positive and finite, not {quoted(self.seconds)}.")

    def __call__(self, instance: Instance, randomness: random.Random, /) -> bool:
        checked("randomness", randomness, random.Random)
        return bool(self._decide(instance, randomness))

    def decide(self, instance: Instance, /, *, seed: int = 0) -> Decision[Witness]:
        """Run the learner until a hypothesis is verified, at most `repeats` times."""
        return self._decide(instance, random.Random(whole("seed", seed)))

    def _decide(self, instance: Instance, randomness: random.Random) -> Decision[Witness]:
        data = examples_of(self.route, instance)
        runs: list[Outcome] = []
        errors, witness = [], None
        while witness is None and len(runs) < self.repeats:
            oracle = _Oracle(data, randomness)
            hypothesis, error = self._run(oracle, data)
            if oracle.is_cut_off:
                runs.append("overran")
            elif error is not None:
                runs.append("raised")
                errors.append(error)
            else:
                witness = decoded(self.route, instance, data, hypothesis)
                runs.append("rejected" if witness is None else "verified")
        return Decision(witness, tuple(runs), tuple(errors))

    def _run(self, oracle: _Oracle, data: Dataset) -> tuple[Any, BaseException | None]:
        """What the learner returned, or what it raised."""
        epsilon = dnf.consistency_epsilon(examples=len(data))
        asked: dict[str, Any] = {"epsilon": epsilon, "delta": hardness.ALLOWED_MISS}

        def learn(_: object) -> tuple[Any, BaseException | None]:
            try:
                oracle.allowance = self.learner.time_bound(d=data.features, **asked)
                return self.learner(oracle, **asked), None
            except BaseException as error:
                return None, error

        # Not in a child process: a copy of the learner would repeat its own random choices on each
        # run, and the chance of a miss falls with `repeats` only if the runs are independent.
        try:
            return within(float(min(self.seconds, 1e9)), learn, stop_python=True)
        except TimeoutError:
            oracle.is_cut_off = True
            return None, None
