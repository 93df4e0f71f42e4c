"""One run of someone's learner on one sample.

The grader's worker process runs this file as its script. It imports nothing from pacspec, so that
the worker starts without loading sympy.
"""

import copy
import importlib.util
import numbers
import random
import reprlib
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

_FOLDER = Path(__file__).parent
_SAY_LABELS = " If it uses -1 and 1, give --labels=-1,1, or labels=(-1, 1) in Python."
_loaded: Any = None
_GLOBAL_GENERATORS = threading.RLock()


class Case(NamedTuple):
    X: Array
    y: Array
    labellings: Array | None = None
    """The class given to an ERM. Row j holds the labels of its member j for the points 0, 1, ..."""
    seed: int = 0
    """For the global generators of `random` and numpy, should the learner use them."""
    labels: tuple[Any, Any] = (0, 1)
    """What the learner sees, and must say, for the 0 and the 1 of y."""
    homogeneous: bool = False
    """Whether halfspaces pass through the origin."""


class Response(NamedTuple):
    """What the learner did."""

    fault: str = ""
    """Why there are no predictions."""
    refused: bool = False
    """Whether the fault is a ValueError from training."""
    on_sample: Sequence[int] = ()
    on_probes: Sequence[int] = ()
    changed: str = ""
    updates: float | str | None = None
    """`n_updates_`, as text if it is no number."""
    seconds: float = 0.0


class Runner(Protocol):
    """A learner, in this process or in another."""

    @property
    def learner(self) -> object:
        """None if it is in another process."""

    def respond(self, case: Case, probes: Array) -> Response: ...

    def forget(self) -> None:
        """Drop whatever the learner kept from earlier calls, if that can be done."""

    def source(self) -> tuple[list[str], str]:
        """Lines of Python, and an expression that is the learner after them."""


class ContractError(Exception):
    """The learner returned the wrong sort of thing, or its process ended."""


def is_learner(learner: object) -> bool:
    return callable(learner) or is_estimator(learner)


def is_estimator(learner: object) -> bool:
    return hasattr(learner, "fit") or hasattr(learner, "partial_fit")


def attempt(learner: Any, case: Case, probes: Array) -> Response:
    """Train on copies of the sample, and then predict the sample and the probes."""
    names = np.array(case.labels)
    X, y, again, points = case.X.copy(), names[case.y], case.X.copy(), probes.copy()
    members = [] if case.labellings is None else [_member(names[row]) for row in case.labellings]
    given = members.copy()
    predict, start = None, time.thread_time()
    try:
        with _seeded(case.seed):
            predict, model = trained(learner, X, y, *([given] if members else []))
            on_sample = checked_labels(predict(again), len(case.X), case.labels)
            # numpy.sign gives 0 on the boundary, where a probe may lie but no example may.
            ties = (0,) if case.labels == (-1, 1) else ()
            on_probes = checked_labels(predict(points), len(probes), (*case.labels, *ties))
            updates = getattr(model, "n_updates_", None)
    except (Exception, SystemExit) as error:
        return Response(described(error), refused=predict is None and isinstance(error, ValueError))
    kept = {
        "X while training": np.array_equal(X, case.X),
        "y": np.array_equal(y, names[case.y]),
        "the list of hypotheses": list(map(id, given)) == list(map(id, members)),
        "X while predicting": np.array_equal(again, case.X) and np.array_equal(points, probes),
    }
    return Response(
        on_sample=on_sample,
        on_probes=on_probes,
        changed=" and ".join(name for name, is_kept in kept.items() if not is_kept),
        updates=None if updates is None else _number(updates),
        seconds=time.thread_time() - start,
    )


def run_file(path: Path, cleanup: ExitStack) -> ModuleType:
    """Run a user's file as a module. Until `cleanup` closes, it and the files beside it can be
    imported."""
    # Under its own name if that is free, so that its processes and pickles can find it.
    is_free = path.stem not in sys.modules
    if is_free and path.stem.isidentifier() and (other := importlib.util.find_spec(path.stem)):
        is_free = Path(other.origin or "").resolve() == path.resolve()
    name = path.stem if is_free else f"{path.stem}_"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    # Last, so that a neighbour called random.py breaks nobody.
    sys.path.append(folder := str(path.resolve().parent))
    cleanup.callback(sys.path.remove, folder)
    cleanup.callback(sys.modules.pop, name, None)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def load(path: Path, name: str) -> tuple[str, Any]:
    """In a worker, keep the learner of this name; by default `learn`, or the only estimator."""
    global _loaded
    sys.argv[:] = [str(path)]
    try:
        defined = vars(run_file(path, ExitStack()))
    except ModuleNotFoundError as error:
        return "lacks a module", error.name
    except BaseException as error:
        return "raised", described(error)
    own = {k: v for k, v in defined.items() if getattr(v, "__module__", "") == defined["__name__"]}
    estimators = [k for k, v in own.items() if isinstance(v, type) and is_estimator(v)]
    names = [name] if name else ["learn"] if "learn" in defined else estimators
    if len(names) != 1 or not is_learner(_loaded := defined.get(names[0])):
        return "not found", [key for key, each in defined.items() if is_learner(each)]
    return "loaded", names[0]


def attempt_loaded(case: tuple[Any, ...], probes: Array) -> tuple[Any, ...]:
    """`attempt` with the loaded learner, in plain tuples, which unpickle without pacspec."""
    try:
        return tuple(attempt(_loaded, Case(*case), probes))
    except BaseException as error:
        return (described(error),)


def apply_to_loaded(function: Callable[[Any], Any]) -> Any:
    return function(_loaded)


def described(error: BaseException) -> str:
    """What was raised, and at which line of the learner's own file."""
    if isinstance(error, ContractError):
        return str(error)
    text = traceback.format_exception_only(error)[-1].strip()[:300].rstrip(".")
    what = f"tried to exit ({text})" if isinstance(error, SystemExit) else f"raised {text}"
    frames = traceback.extract_tb(error.__traceback__)[1:]
    places = [(x.filename, x.lineno) for x in frames if Path(x.filename).parent != _FOLDER]
    places = [place for place in places if not place[0].startswith("<frozen")]
    if isinstance(error, SyntaxError) and error.filename:
        places = [(error.filename, error.lineno)]
    own = [f" ({Path(name).name}, line {line})" for name, line in places if name == places[0][0]]
    return f"It {what}{''.join(own[-1:])}."


def trained(learner: Any, *arguments: Any) -> tuple[Callable[[Array], Any], object]:
    """The function that predicts, and the object that may count its updates."""
    if is_estimator(learner):
        model = learner() if isinstance(learner, type) else copy.deepcopy(learner)
        model.fit(*arguments)
        return model.predict, model
    model = learner(*arguments)
    predict = getattr(model, "predict", model)
    if not callable(predict):
        raise ContractError(f"It returned {reprlib.repr(model)}, not a function that predicts.")
    return predict, getattr(predict, "__self__", model)


def checked_labels(
    predictions: Any, rows: int, allowed: Sequence[Any], hint_for_signs: str = _SAY_LABELS
) -> list[int]:
    labels = np.asarray(list(predictions) if isinstance(predictions, Iterator) else predictions)
    if labels.shape not in ((rows,), (rows, 1)):
        raise ContractError(
            f"For an X of {rows} row(s) it predicted {reprlib.repr(labels.tolist())}, of shape "
            f"{labels.shape}, not one label for each row."
        )
    said = labels.ravel().tolist()
    for stray in (each for each in said if each not in allowed):
        hint = hint_for_signs if stray == -1 else ""
        raise ContractError(
            f"It predicted {reprlib.repr(stray)}, but the labels are {allowed[0]!r} and "
            f"{allowed[1]!r}.{hint}"
        )
    return [int(each == allowed[1]) for each in said]


def _number(value: Any) -> float | str:
    value = value.item() if getattr(value, "shape", None) == () else value
    try:
        return float(value) if isinstance(value, numbers.Real) else reprlib.repr(value)
    except OverflowError:
        return "beyond the floats"


def _member(labelling: Array) -> Callable[[Any], Any]:
    """A hypothesis, which takes a table of points or a single row."""
    return lambda X: labelling[np.asarray(X, dtype=int)[..., 0]]


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    with _GLOBAL_GENERATORS:
        python_state, numpy_state = random.getstate(), np.random.get_state(legacy=False)
        random.seed(seed)
        np.random.seed(seed)
        try:
            yield
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)
