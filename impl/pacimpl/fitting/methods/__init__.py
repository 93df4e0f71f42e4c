"""The ways to learn with a guarantee. Each gives a predictor, and the counts that certify it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pacimpl.fitting.methods import compression, linear, lottery, occam, pick_to_learn, steps
from pacimpl.fitting.methods.task import Finding, Task, last_step, trained
from pacspec import PremiseError


@dataclass(frozen=True)
class Method:
    learn: Callable[[Task], Finding]
    check_model: Callable[[Any], None] | None = None
    """None for a method that takes any estimator, and retrains a pipeline as a whole."""

    def check(self, estimator: Any, has_base: bool) -> None:
        """Refuse what can be refused without a look at the data."""
        if self.check_model:
            self.check_model(last_step(estimator))
            if not has_base and (name := steps.first_learner(estimator)):
                raise PremiseError(
                    f"the step {name} may learn from the certified rows. Set base_fraction to fit "
                    "it on rows of its own, or fit it elsewhere and wrap it in FrozenEstimator."
                )


def _holdout(task: Task) -> Finding:
    if not task.base:
        raise PremiseError(
            "no rows are left to train on. Give more rows, or a lower holdout_fraction."
        )
    model = trained(task.estimator, task.training(range(task.base)))
    return Finding(model, {"errors": task.pool.errors(model), "n": task.n})


METHODS = {
    "lottery": Method(lottery.learn),
    "holdout": Method(_holdout),
    "pick_to_learn": Method(pick_to_learn.learn),
    "compression": Method(steps.behind_fixed_steps(compression.learn), compression.check),
    "occam": Method(occam.learn, occam.check),
    "vc": Method(steps.with_two_labels(linear.vc), linear.check),
    "margin": Method(steps.with_two_labels(linear.margin), linear.check),
    "pac_bayes": Method(steps.with_two_labels(linear.pac_bayes), linear.check),
}
