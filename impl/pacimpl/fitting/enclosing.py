"""What other estimators have already done with the rows when they call `fit`.

An estimator is not told that it ends a pipeline, gets a bootstrap sample or won a search. Each can
void its guarantee, and only the call stack shows it. What is not known to be harmless is refused.
"""

import inspect
from collections.abc import Iterator
from typing import Any

from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.model_selection import GridSearchCV, ParameterGrid, RandomizedSearchCV
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier, OutputCodeClassifier
from sklearn.multioutput import MultiOutputClassifier
from sklearn.pipeline import Pipeline

from pacimpl.fitting.fitted_parts import check_unfitted
from pacimpl.fitting.methods.steps import first_learner
from pacspec import PremiseError

# They pass the features on unchanged, repeat no row, and keep every model that they fit.
_HARMLESS = (
    MultiOutputClassifier,
    OneVsOneClassifier,
    OneVsRestClassifier,
    OutputCodeClassifier,
    VotingClassifier,
)
# The parts of scikit-learn that only call fit, or fit the folds of a cross-validation.
_PLUMBING = ("base", "model_selection", "pipeline", "utils")


def check_enclosing(model: Any) -> tuple[int, list[str]]:
    """How many settings the searches around this model chose it from, and any warnings."""
    choices, warnings = 1, []
    for caller in _enclosing(model):
        name = type(caller).__name__
        if isinstance(caller, Pipeline):
            warnings += _check_pipeline(caller, model)
        elif _is_search(caller):
            if vars(caller).get("best_estimator_") is not model:
                break  # A fold, whose model is only scored. The final fit is checked.
            choices *= _settings_tried(caller)
        elif not _is_harmless(caller, model):
            raise PremiseError(
                f"No guarantee: {name} may have repeated, selected or learnt from the rows to be "
                f"certified. Put it inside: CertifiedClassifier({name}(...))."
            )
        model = caller
    return choices, warnings


def _check_pipeline(pipeline: Pipeline, model: Any) -> list[str]:
    name = first_learner(pipeline) if pipeline[-1] is model else type(model).__name__
    if name:
        raise PremiseError(
            f"No guarantee: the step {name} may have learnt from the rows to be certified. "
            "Put the pipeline inside: CertifiedClassifier(make_pipeline(...))."
        )
    return check_unfitted(pipeline.steps[:-1])


def _is_harmless(caller: Any, model: Any) -> bool:
    if type(caller) is StackingClassifier:
        # The features of the final estimator were learnt from its own rows.
        return vars(caller).get("final_estimator_") is not model
    return type(caller) in _HARMLESS


def _is_search(caller: Any) -> bool:
    is_own = type(caller).__module__.startswith("sklearn.model_selection")
    return is_own and hasattr(caller, "return_train_score")


def _settings_tried(search: Any) -> int:
    if type(search) is GridSearchCV:
        return len(ParameterGrid(search.param_grid))
    if type(search) is RandomizedSearchCV:
        return int(search.n_iter)
    raise PremiseError(
        f"No guarantee: {type(search).__name__} chose the settings on the rows to be certified, in "
        "a way that no union bound covers. Put the search inside: CertifiedClassifier(search)."
    )


def _enclosing(model: Any) -> Iterator[Any]:
    """The other estimators that have a method under way in this thread, from the innermost."""
    frame, helper = inspect.currentframe(), None
    while frame:
        code, module = frame.f_code, str(frame.f_globals.get("__name__")).split(".")
        caller = frame.f_locals.get("self") if code.co_varnames[:1] == ("self",) else None
        if hasattr(type(caller), "get_params") and hasattr(type(caller), "fit"):
            helper = None
            if caller is not model:
                yield (model := caller)
        elif module[0] == "sklearn" and module[1:2] and module[1] not in _PLUMBING:
            helper = module[1]
        frame = frame.f_back
    if helper:
        raise PremiseError(
            f"No guarantee: an estimator of sklearn.{helper} runs this fit in a parallel worker, "
            "which hides what it did with the rows. Leave its n_jobs unset, or put it inside "
            "CertifiedClassifier."
        )
