"""The same jobs as the commands', on columns from numpy, pandas, polars or plain lists."""

import reprlib
import warnings
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeAlias, TypeVar

from numpy.typing import ArrayLike

from pacimpl.certificates.answering import answer
from pacimpl.certificates.budget import budget, check_expected
from pacimpl.certificates.certificate import Certificate
from pacimpl.certificates.claims.question import Question, as_prevalence
from pacimpl.input_types import Examples, Label
from pacimpl.tables import Check, assumptions, cases_of
from pacimpl.tables.labels import cell_text
from pacspec import ArgumentError, DataError
from pacspec.core.numerics.exact import Number, fraction
from pacspec.power import Plan, sample_size

Column: TypeAlias = ArrayLike | Sequence[Hashable]
Assume: TypeAlias = Check | Sequence[Check]
_X = TypeVar("_X", bound=Examples)
_X_contra = TypeVar("_X_contra", contravariant=True)


class Predictor(Protocol[_X_contra]):
    """A fitted model, which gives a label for each example."""

    def predict(self, X: _X_contra, /) -> Column: ...


@dataclass(frozen=True, repr=False)
class Thresholds:
    """With probability at least 1 - delta, every threshold in `safe` meets every requirement.

    It is true in an `if` or an `assert` if some threshold is safe.
    """

    safe: tuple[tuple[float, float], ...]
    """The intervals of safe thresholds, each as its lowest and its highest."""
    step: float | None
    """If not None, only the thresholds on a grid with this step were tested."""
    assessment: Certificate
    """The certificate for the threshold to use; or, if none is safe, for the nearest to safe."""

    @property
    def threshold(self) -> float | None:
        """The threshold to use: the middle of the longest interval, or None if none is safe."""
        return self.assessment.threshold

    def __bool__(self) -> bool:
        return bool(self.assessment)

    def __str__(self) -> str:
        return str(self.assessment)

    def __repr__(self) -> str:
        return f"<Thresholds safe={self.safe}: {self.assessment!r}>"

    def _repr_html_(self) -> str:
        return self.assessment._repr_html_()


def certify(
    model: Predictor[_X],
    X: _X,
    y: Column,
    delta: Number = 0.05,
    candidates: int = 1,
    *,
    predictor: str | None = None,
    cluster: Column | None = None,
    assume: Assume = (),
) -> Certificate:
    """Bound a fitted model's error rate, from examples that it was not trained on.

    The bound holds with probability at least 1 - `delta`. If you used these examples to choose the
    model from several, give their number as `candidates`. `predictor` names the model in the
    certificate. Rows with the same `cluster`, such as a patient, may depend on each other, and each
    cluster has the same weight. `assume` names checks of the rows to skip, such as "copies".
    """
    budget(delta, candidates)
    if isinstance(model, type) or not callable(getattr(model, "predict", None)):
        raise ArgumentError(
            f"model must be a fitted model with a predict method, but it is {reprlib.repr(model)}."
        )
    shape: Any = getattr(X, "shape", [len(X)] if isinstance(X, list) else ())
    if len(shape) and shape[0] != (n := cases_of({"truth": y}).n):
        raise DataError(f"X has {shape[0]} rows, but y has {n} labels.")
    columns = {"truth": y, "prediction": model.predict(X), "cluster": cluster}
    name = f"this {type(model).__name__}" if predictor is None else predictor
    features = X if hasattr(X, "shape") and len(shape) == 2 else None
    return _answer(columns, _question(columns), delta, candidates, name, assume, features=features)


def assess(
    truth: Column | None = None,
    prediction: Column | None = None,
    *,
    correct: Column | None = None,
    gold: Column | None = None,
    score: Column | None = None,
    score_range: tuple[float, float] | None = None,
    metrics: Sequence[str] = (),
    require: Sequence[str] = (),
    positive: Label | None = None,
    lower_is_positive: bool = False,
    prevalence: Number | None = None,
    abstain: Label | None = None,
    by: Column | None = None,
    cluster: Column | None = None,
    count: ArrayLike | None = None,
    sequential: bool = False,
    assume: Assume = (),
    delta: Number = 0.05,
    candidates: int = 1,
    predictor: str = "this model",
) -> Certificate:
    """Confidence limits for a model's metrics, from held-out cases.

    Give the columns `truth` and `prediction`, or `correct`, or `score`. `delta`, `candidates`,
    `cluster`, `assume` and `predictor` are as for `certify`.

    Parameters
    ----------
    truth, prediction : the true and the predicted labels
        With a `score_range` they are numbers, and the score is their absolute difference.
    correct : whether the model got each case right
    gold : the true passes and fails, if `correct` holds an automatic judge's verdicts
        Give them for a random sample of the rows, and None or NaN for the others.
    score : a number for each case
        Alone, it gives a mean or a quantile. With `truth`, it gives the AUC.
    score_range : the least and the greatest possible score
    metrics : names such as "recall", "auc" or "p95"
        Their limits hold together, with probability at least 1 - `delta`.
    require : requirements such as "recall >= 0.9"
        The result is true only if the rows show that all of them hold.
    positive : the positive class
        Without it, a metric such as recall gets a limit for each class.
    lower_is_positive : for the AUC, whether positive cases have the lower scores
    prevalence : the positive class's share of new cases, if it differs from the test's
    abstain : the prediction that means no answer
    by : each case's group, to get limits for each group
    count : how many cases each row stands for
    sequential : whether the limits must hold however often you add rows and test again

    Examples
    --------
    >>> truth, said = ["spam"] * 100 + ["ham"] * 100, ["spam"] * 95 + ["ham"] * 105
    >>> assess(truth, said, metrics=["recall"], positive="spam")
    <Certificate: recall (spam) >= 89.7%, observed 95.00% of 100>
    """
    columns = {"truth": truth, "prediction": prediction, "correct": correct, "score": score}
    columns |= {"gold": gold, "group": by, "cluster": cluster}
    question = _question(
        columns,
        metrics=_listed(metrics),
        require=_listed(require),
        positive=None if positive is None else cell_text(positive),
        lower_is_positive=lower_is_positive,
        prevalence=None if prevalence is None else as_prevalence(prevalence),
        abstain=None if abstain is None else cell_text(abstain),
        score_range=score_range,
        sequential=sequential,
    )
    return _answer(columns, question, delta, candidates, predictor, assume, count)


def compare(
    new: Column,
    baseline: Column,
    *,
    truth: Column | None = None,
    score_range: tuple[float, float] | None = None,
    is_loss: bool = False,
    margin: Number | None = None,
    by: Column | None = None,
    cluster: Column | None = None,
    count: ArrayLike | None = None,
    sequential: bool = False,
    assume: Assume = (),
    delta: Number = 0.05,
    candidates: int = 1,
    predictor: str = "the new model",
) -> Certificate:
    """An upper limit on the new model's risk minus the baseline's, from the same held-out cases.

    The limit is the result's `value`. If it is negative, the new model is shown to be better.
    With `truth`, the columns `new` and `baseline` are predictions. With only a `score_range`, they
    are scores, where higher is better unless `is_loss` is true. Otherwise they say whether each
    case passed. With a `margin`, the result is true only if the new model is shown to be worse by
    at most that much. The other arguments are as for `assess`.

    Examples
    --------
    >>> compare([0] * 20 + [1] * 1361, [1] * 1336 + [0] * 45).value
    -0.007988
    """
    if baseline is None:
        raise ArgumentError("baseline must be the old model's column, but it is None.")
    role = "prediction" if truth is not None else "correct" if score_range is None else "score"
    columns = {"truth": truth, role: new, "baseline": baseline, "group": by, "cluster": cluster}
    question = _question(
        columns,
        require=[] if margin is None else [f"difference <= {fraction('margin', margin)}"],
        score_range=score_range,
        is_loss=is_loss,
        sequential=sequential,
    )
    return _answer(columns, question, delta, candidates, predictor, assume, count)


def safe_thresholds(
    truth: Column,
    score: Column,
    *,
    positive: Label,
    require: Sequence[str],
    lower_is_positive: bool = False,
    score_range: tuple[float, float] | None = None,
    cluster: Column | None = None,
    count: ArrayLike | None = None,
    assume: Assume = (),
    delta: Number = 0.05,
    candidates: int = 1,
    predictor: str = "this score",
) -> Thresholds:
    """Find the thresholds on a score at which a classifier is shown to meet every requirement.

    A case is called `positive` if its score is at or above the threshold; or at or below it, if
    `lower_is_positive`. A requirement on precision, npv, error, accuracy or f1 is tested on a grid
    over `score_range`, which is (0, 1) by default. The other arguments are as for `assess`.

    Examples
    --------
    >>> truth = [0] * 50 + [1] * 50
    >>> safe_thresholds(truth, range(100), positive=1, require="recall >= 0.9").safe
    ((0.0, 51.0),)
    """
    columns = {"truth": truth, "score": score, "cluster": cluster}
    question = _question(
        columns,
        is_threshold=True,
        require=_listed(require),
        positive=None if positive is None else cell_text(positive),
        score_range=score_range,
        lower_is_positive=lower_is_positive,
    )
    found = _answer(columns, question, delta, candidates, predictor, assume, count)
    assert found.cuts is not None
    return Thresholds(found.cuts.safe, found.cuts.step, found)


def plan(
    *,
    expect: Number,
    max_risk: Number,
    power: Number = 0.8,
    delta: Number = 0.05,
    candidates: int = 1,
) -> Plan:
    """How many test cases are needed to show that an error rate is at most `max_risk`.

    The result's `n` is the least size at which a model whose true error rate is `expect` passes
    with probability at least `power`. Its `errors` is the most errors that still pass.

    Examples
    --------
    >>> plan(expect=0.01, max_risk=0.02).n
    969
    """
    total, choices = budget(delta, candidates)
    check_expected(fraction("expect", expect), fraction("max_risk", max_risk), "expect", "max_risk")
    return sample_size(risk=expect, max_risk=max_risk, power=power, delta=total / choices)


def _listed(texts: Sequence[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _question(columns: dict[str, Any], is_threshold: bool = False, **asked: Any) -> Question:
    for name in asked.keys() & {"sequential", "is_loss", "lower_is_positive"}:
        if asked[name] not in (True, False):
            raise ArgumentError(f"{name} must be True or False, not {reprlib.repr(asked[name])}.")
        asked[name] = bool(asked[name])
    if (ends := asked.get("score_range")) is not None:
        try:
            asked["score_range"] = tuple(map(float, ends))
        except (TypeError, ValueError, OverflowError):
            raise ArgumentError(
                f"score_range must be a pair of numbers, such as (0, 1), not {reprlib.repr(ends)}."
            ) from None
    question = Question(roles=[role for role in columns if columns[role] is not None], **asked)
    question.check(is_threshold=is_threshold)
    return question


def _answer(
    columns: dict[str, Any],
    question: Question,
    delta: Number,
    candidates: int,
    predictor: str,
    assume: Assume,
    count: ArrayLike | None = None,
    features: Any = None,
) -> Certificate:
    total, choices = budget(delta, candidates)
    assumptions(assume)  # A misspelt name is refused before the work.
    cases = cases_of(columns, count=count, others=features)
    overridden = (assume,) if isinstance(assume, str) else tuple(assume)
    cases = replace(cases, options=replace(cases.options, assume=overridden))
    found = answer(cases, question, total, choices, predictor)
    for note in cases.notes:
        warnings.warn(note, stacklevel=3)
    return found
