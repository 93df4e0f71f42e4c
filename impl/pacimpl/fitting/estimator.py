"""A classifier that comes with a guarantee on its error rate."""

import math
import reprlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import Any, Literal, Protocol, Self, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.frozen import FrozenEstimator
from sklearn.utils import Tags, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from pacimpl import inputs
from pacimpl.certificates.budget import budget
from pacimpl.certificates.certificate import Certificate
from pacimpl.certificates.types import Method
from pacimpl.fitting.enclosing import check_enclosing
from pacimpl.fitting.examples import (
    check_ignores_ids,
    check_truths,
    check_unsorted,
    declared_labels,
    indexable,
    labelled_rows,
    one_of_each,
)
from pacimpl.fitting.fitted_parts import check_unfitted
from pacimpl.fitting.methods import METHODS
from pacimpl.fitting.methods.task import Rows, Task, check_row_by_row, last_step
from pacimpl.fitting.repeatable import seed_parts
from pacimpl.input_types import Classifier, Examples, LabelArray, Labels
from pacimpl.learners.base import Learner
from pacimpl.tables import Check, assumptions, check_examples, cluster_codes, id_features
from pacimpl.tables.agreement import never_predicted
from pacimpl.tables.options import ASSUMPTIONS
from pacspec import ArgumentError, DataError, PacspecError, PremiseError
from pacspec.core.errors import suggestion
from pacspec.core.numerics.exact import Number, fraction

MethodName: TypeAlias = Literal["auto", "all"] | Method
_Function = TypeVar("_Function", bound=Callable[..., object])

_WITH_A_BASE = ("pick_to_learn", "compression", "occam", "vc", "margin", "pac_bayes")
# Each with its default, and the methods that use it.
_SETTINGS_OF_METHODS = {
    "base_fraction": (None, (*_WITH_A_BASE, "all")),
    "holdout_fraction": (0.3, ("holdout", "all")),
    "max_picks": (1000, ("pick_to_learn", "all")),
    "n_models": (None, ("lottery",)),
}


class FittedClassifier(Protocol):
    classes_: LabelArray

    def predict(self, X: Examples, /) -> LabelArray: ...


def _if_the_estimator_has_it(method: _Function) -> _Function:
    def has_it(model: "CertifiedClassifier") -> bool:
        return hasattr(getattr(model, "estimator_", model.estimator), method.__name__)

    return cast(_Function, available_if(has_it)(method))


class CertifiedClassifier(MetaEstimatorMixin, ClassifierMixin, Learner):
    """Trains an estimator, and bounds the error rate of `predict` with probability 1 - delta.

    Put every step that learns inside `estimator`, as a pipeline. Whatever was fitted, selected or
    tuned on the same rows beforehand voids the guarantee, and mostly cannot be detected here.

    Parameters
    ----------
    estimator : a scikit-learn classifier or pipeline
    method : default "auto"
        How the bound is obtained. "auto" is "lottery", which is nearly always the tightest: it
        tests a model on each of many splits, and draws one of the best. "holdout" uses one split.
        "pick_to_learn" adds misclassified rows to the training set until none is left. These three
        take any estimator. "compression" takes the perceptron and SVMs. "occam" takes conjunctions,
        decision lists and trees. "vc", "margin" and "pac_bayes" take linear models. "all" runs each
        method that takes the estimator, except the lottery, at an equal share of delta, and keeps
        the lowest bound. A setting that the method has no use for is refused.
    delta : default 0.05
        The chance that the bound fails.
    candidates : default 1
        If you will choose among several fits on these rows, their number. Fix them all beforehand.
    base_fraction : default 1/2 for "pick_to_learn", and otherwise 0
        The share of rows that may be trained on freely, and that do not count towards the bound.
        Under "compression", "occam" and the linear methods, a pipeline's earlier steps are
        fitted on these rows alone.
    holdout_fraction : default 0.3
        The share of rows that "holdout" tests on.
    max_picks : default 1000
        The most rows that "pick_to_learn" adds. Each error that then remains counts as one more.
    labels : optional
        Every label that can occur. Without it, "occam" and the linear methods take the labels from
        a few rows, which then do not count towards the bound.
    shuffle : default True
        If False, the rows must be in random order already, and `base_fraction` takes the first.
    random_state : int, RandomState or None, default 0
        Shuffles the rows, and seeds whatever in the estimator has no seed. Trying several and
        keeping the best voids the guarantee.
    n_models : default 36, or 12 past 4,000 rows, or 6 past 9,000
        How many models the lottery trains.
    n_jobs : optional
        The most workers to use. Only the lottery uses more than one, with the same result.
    assume : names of checks, such as ["copies"]
        Skips these checks of the rows. The certificate's sentence states each assumption.

    Attributes
    ----------
    certificate_ : Certificate
    estimator_ : the fitted predictor that it covers
    certificates_, refusals_ : dict
        By method: the certificate of each that ran, and the reason of each that refused.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> from sklearn.svm import SVC
    >>> model = CertifiedClassifier(SVC(), method="holdout").fit(*load_digits(return_X_y=True))
    >>> model.certificate_.n, model.certificate_.risk < 0.05
    (540, True)
    """

    certificate_: Certificate
    certificates_: dict[str, Certificate]
    refusals_: dict[str, str]
    estimator_: FittedClassifier
    classes_: LabelArray

    def __init__(
        self,
        estimator: Classifier,
        method: MethodName = "auto",
        *,
        delta: Number = 0.05,
        candidates: int = 1,
        base_fraction: Number | None = None,
        holdout_fraction: Number = 0.3,
        max_picks: int = 1000,
        labels: Labels | None = None,
        shuffle: bool = True,
        random_state: int | np.random.RandomState | None = 0,
        n_models: int | None = None,
        n_jobs: int | None = None,
        assume: Sequence[Check] = (),
    ) -> None:
        self.estimator = estimator
        self.method = method
        self.delta = delta
        self.candidates = candidates
        self.base_fraction = base_fraction
        self.holdout_fraction = holdout_fraction
        self.max_picks = max_picks
        self.labels = labels
        self.shuffle = shuffle
        self.random_state = random_state
        self.n_models = n_models
        self.n_jobs = n_jobs
        self.assume = assume

    def fit(self, X: Examples, y: Labels, *, cluster: ArrayLike | None = None) -> Self:
        """Train and certify. If a premise fails, a `PremiseError` says which.

        `cluster` has a hashable value for each row, such as its patient. Rows of one cluster may
        depend on each other in any way, and the bound is for a random case of a new cluster.
        """
        delta, candidates = budget(self.delta, self.candidates)
        choices, warnings = check_enclosing(self)
        candidates *= choices
        wanted, rows, assumed = self._wanted(), labelled_rows(X, y), assumptions(self.assume)
        task = self._task(rows, cluster, delta)
        warnings += check_unfitted(self.estimator)
        check_truths(rows.y, self.assume)
        check_examples(rows.X, rows.y, self.assume, cluster=cluster)
        ids = [] if ASSUMPTIONS["ids"] in assumed else id_features(rows.X)
        bases = {name: self._base(name, len(task.rows)) for name in wanted}
        refusals: dict[str, PacspecError] = {}
        for name in wanted:
            with _recording_refusal(refusals, name):
                METHODS[name].check(task.estimator, has_base=bases[name] > 0)
        # Counted before any row is looked at. A method that refuses later has had its share.
        accepted = [name for name in wanted if name not in refusals]
        candidates *= len(accepted)
        predictors, certificates = {}, {}
        for name in accepted:
            with _recording_refusal(refusals, name):
                own = replace(task, base=bases[name], delta=delta / candidates)
                found = METHODS[name].learn(own)
                predicted = check_row_by_row(found.predictor.predict, task.rows, "the model")
                classes, codes = np.unique(np.append(task.rows.y, predicted), return_inverse=True)
                if ids:
                    check_ignores_ids(found.predictor.predict, rows.X, ids)
                predictors[name] = found.predictor
                certificates[name] = Certificate(
                    name,
                    found.counts,
                    delta=delta,
                    candidates=candidates,
                    predictor=f"this {type(last_step(task.estimator)).__name__}",
                    warnings=[*warnings, *never_predicted(classes.tolist(), *np.split(codes, 2))],
                    cluster=None
                    if cluster is None
                    else str(getattr(cluster, "name", None) or "cluster"),
                    assumed=assumed,
                )
        if not certificates:
            name = (accepted or wanted)[0]
            raise _with_method_name(refusals[name], name)

        best = min(certificates, key=lambda name: certificates[name].risk)
        self._match_features(X, reset=True)
        self.classes_ = np.array(task.labels) if task.labels else np.unique(rows.y)
        self.estimator_, self.certificate_ = predictors[best], certificates[best]
        self.certificates_ = certificates
        self.refusals_ = {name: str(error) for name, error in refusals.items()}
        return self

    def predict(self, X: Examples) -> LabelArray:
        """The labels whose error rate `certificate_` bounds."""
        return self._passed_on("predict", X)

    @_if_the_estimator_has_it
    def predict_proba(self, X: Examples) -> NDArray[np.floating]:
        """The model's class probabilities, which the certificate does not cover.

        A class that its training rows lacked has probability 0.
        """
        known = self._passed_on("predict_proba", X)
        table = np.zeros((len(known), len(self.classes_)), known.dtype)
        table[:, np.searchsorted(self.classes_, self.estimator_.classes_)] = known
        return table

    @_if_the_estimator_has_it
    def decision_function(self, X: Examples) -> NDArray[np.floating]:
        """The model's scores, which the certificate does not cover."""
        scores = self._passed_on("decision_function", X)
        if len(self.estimator_.classes_) < len(self.classes_):
            raise DataError("The model's training rows lacked a class, so it has no score for it.")
        return scores

    def _passed_on(self, name: str, X: Any) -> NDArray[Any]:
        check_is_fitted(self)
        with inputs.reworded_errors():
            found = np.asarray(getattr(self.estimator_, name)(indexable(X)))
        self._match_features(X, reset=False)
        return found

    def _wanted(self) -> list[str]:
        if not isinstance(self.method, str) or self.method not in ("auto", "all", *METHODS):
            raise DataError(
                f"There is no method {reprlib.repr(self.method)}. The methods are auto, all, "
                f"{', '.join(METHODS)}." + suggestion(str(self.method), METHODS)
            )
        wanted = ["lottery" if self.method == "auto" else str(self.method)]
        if self.method == "all":
            wanted = [name for name in METHODS if name != "lottery"]
        for name, (default, methods) in _SETTINGS_OF_METHODS.items():
            if getattr(self, name) != default and not set(wanted) & set(methods):
                raise ArgumentError(
                    f"method={self.method!r} has no use for {name}. Leave it unset, or choose one "
                    f"of the methods that use it: {', '.join(methods)}."
                )
        return wanted

    def _task(self, rows: Rows, cluster: ArrayLike | None, delta: Fraction) -> Task:
        max_picks = inputs.count("max_picks", self.max_picks, least=0)
        randomness, clusters = generator(self.random_state), None
        labels = declared_labels(self.labels, rows)
        # Every split is of a shuffle that ignores the data. Stratifying would look at the labels.
        if cluster is not None:
            if not self.shuffle:
                raise ArgumentError("Clusters are always shuffled, so leave shuffle=True.")
            if len(codes := cluster_codes(cluster)) != len(rows):
                raise DataError(f"X has {len(rows):,} rows, but cluster has {len(codes):,}.")
            rows, clusters = one_of_each(rows, codes, randomness)
        elif self.shuffle:
            rows = rows[randomness.permutation(len(rows))]
        else:
            check_unsorted(rows.y)
        estimator = _seeded(self.estimator, int(randomness.integers(2**31)))
        models = None if self.n_models is None else inputs.count("n_models", self.n_models)
        drawing = int(randomness.integers(2**63)), models, self.n_jobs
        return Task(estimator, rows, 0, labels, max_picks, delta, *drawing, clusters)

    def _base(self, method: str, rows: int) -> int:
        share = Fraction(method == "pick_to_learn", 2)
        if self.base_fraction is not None:
            share = fraction("base_fraction", self.base_fraction)
            if not 0 <= share < 1:
                raise PremiseError(
                    f"base_fraction must be at least 0 and below 1, but it is {self.base_fraction}."
                )
        trained_on = 1 - inputs.rate("holdout_fraction", self.holdout_fraction)
        return math.floor(rows * (trained_on if method == "holdout" else share))

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()  # type: ignore[no-untyped-call]
        if hasattr(self.estimator, "__sklearn_tags__"):
            inner = get_tags(self.estimator)
            tags.input_tags = inner.input_tags
            tags.classifier_tags = inner.classifier_tags or tags.classifier_tags
        if tags.classifier_tags:
            tags.classifier_tags.multi_label = False
            tags.classifier_tags.multi_class &= self.method not in ("vc", "margin", "pac_bayes")
        return tags


@contextmanager
def _recording_refusal(refusals: dict[str, PacspecError], method: str) -> Iterator[None]:
    try:
        with inputs.reworded_errors("the estimator failed. "):
            yield
    except PacspecError as error:
        refusals[method] = error


def _with_method_name(error: PacspecError, method: str) -> PacspecError:
    error.args = (f"No guarantee by {method}: {error}",)
    return error


def generator(seed: Any) -> np.random.Generator:
    if isinstance(seed, np.random.RandomState):
        seed = seed.randint(2**31)
    with inputs.reworded_errors("random_state must be a seed, a RandomState or None. "):
        # A child stream, since the same seed may well have made or ordered the user's data.
        return np.random.default_rng(seed).spawn(1)[0]


def _seeded(estimator: Any, seed: int) -> Any:
    """An unfitted copy that gives the same model whenever it is given the same rows."""
    is_estimator = all(hasattr(estimator, name) for name in ("fit", "get_params"))
    # A stack offers predict only once it is fitted.
    is_estimator &= hasattr(estimator, "predict") or isinstance(
        last_step(estimator), ClassifierMixin
    )
    if isinstance(estimator, type) or not is_estimator:
        raise ArgumentError(
            f"estimator must be a classifier, such as SVC(), but it is {reprlib.repr(estimator)}."
        )
    if isinstance(last_step(estimator), FrozenEstimator):
        raise PremiseError(
            "estimator is a FrozenEstimator, which cannot be trained. For a model that is fitted "
            "already, use certify, with rows that it has not seen."
        )
    if hasattr(estimator, "__sklearn_tags__"):
        tags = get_tags(estimator)
        if tags.input_tags.pairwise:
            raise PremiseError(
                "A precomputed kernel makes each row's features depend on the other rows. Give the "
                "estimator the raw features and a kernel function."
            )
        if tags.estimator_type not in ("classifier", None):
            raise ArgumentError(f"estimator must be a classifier, not a {tags.estimator_type}.")
    copy = clone(estimator)
    seed_parts(copy, seed)
    return copy
