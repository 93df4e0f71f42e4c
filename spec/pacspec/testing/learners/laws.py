"""The laws of learners, judged from predictions alone.

Each returns None if it holds in a trial, and otherwise says what is wrong. A law rejects only
what no correct learner could do, however it breaks ties and whatever random choices it makes.
"""

from dataclasses import dataclass

import numpy as np

from pacspec import boxes, conjunctions
from pacspec.testing.learners import geometry
from pacspec.testing.learners.running import Array, Case, Response


@dataclass(frozen=True)
class Trial:
    case: Case
    probes: Array
    response: Response

    def predictions(self) -> tuple[Array, Array]:
        """Every point that was asked about, and the learner's label for it."""
        labels = np.array([*self.response.on_sample, *self.response.on_probes])
        return np.vstack([self.case.X, self.probes]), labels


class CannotCheckError(Exception):
    """The learner does not show what the law is about."""


def consistent(trial: Trial) -> str | None:
    """It labels its own training examples rightly."""
    X, y = trial.case.X, trial.case.y
    for row in np.flatnonzero(trial.response.on_sample != y):
        right, wrong = (trial.case.labels[each] for each in (y[row], 1 - y[row]))
        return f"It predicts {wrong} for the example {X[row].tolist()}, labelled {right}."
    return None


def forms_a_conjunction(trial: Trial) -> str | None:
    """Some conjunction makes all its predictions."""
    points, labels = trial.predictions()
    return _unlike("conjunction", points, labels, geometry.box_obstacle(points, labels))


def forms_a_box(trial: Trial) -> str | None:
    """Some axis-aligned box, which may be empty or unbounded, makes all its predictions."""
    points, labels = trial.predictions()
    return _unlike("box", points, labels, geometry.box_obstacle(points, labels))


def forms_a_halfspace(trial: Trial) -> str | None:
    """Some halfspace makes all its predictions, but for those on the boundary."""
    X, d = trial.case.X, trial.case.X.shape[1]
    clusters = trial.probes.reshape(-1, 2 * d + 1, d)
    votes = np.reshape(trial.response.on_probes, (-1, 2 * d + 1))
    agreeing = (votes[:, 1:] == votes[:, :1]).sum(axis=1)
    for lone in np.flatnonzero(agreeing == 0):
        return _unlike("halfspace", clusters[lone], votes[lone], [0, 1, 1 + d])
    # Rounding may put a point of the boundary on either side. Its neighbours then disagree.
    clear, said = clusters[agreeing == 2 * d, 0], votes[agreeing == 2 * d, 0]
    centres = set(map(tuple, clear.tolist()))
    is_clear = np.array([tuple(x) in centres for x in X.tolist()])
    points = np.vstack([clear, X[is_clear]])
    labels = np.concatenate([said, np.array(trial.response.on_sample)[is_clear]])
    if len(set(labels.tolist())) < 2:
        return None
    if not trial.case.homogeneous:
        return _unlike("halfspace", points, labels, geometry.halfspace_obstacle(points, labels))
    # A hyperplane through the origin gives opposite points opposite labels.
    rows = geometry.halfspace_obstacle(np.vstack([points, -points]), np.append(labels, 1 - labels))
    shape = "halfspace through the origin"
    return _unlike(shape, points, labels, [row % len(points) for row in rows])


def most_specific(trial: Trial) -> str | None:
    """It accepts only the points that every conjunction accepting the positives accepts."""
    positives = [(x, True) for x in _positives(trial.case)]
    least = conjunctions.eliminate(trial.case.X.shape[1], positives)
    for x in _accepted(trial):
        if not least(x):
            return f"It accepts {list(x)}, which the most specific conjunction rejects."
    return None


def tightest(trial: Trial) -> str | None:
    """It accepts only the points of the least box round the positives."""
    least = boxes.tightest_box(_positives(trial.case))
    points, labels = trial.predictions()
    accepted = points[labels == 1]
    # If any accepted point lies outside a box, one that is extreme in some feature does.
    for row in [*accepted.argmin(axis=0), *accepted.argmax(axis=0)] if len(accepted) else []:
        if not least(x := accepted[row].tolist()):
            return f"It accepts {x}, which lies outside the tightest box."
    return None


def mistake_bound(trial: Trial) -> str | None:
    """`n_updates_` is at most `perceptron.mistake_bound`, with a feature 1 for any bias."""
    updates = trial.response.updates
    if updates is None:
        raise CannotCheckError("it has no n_updates_")
    if isinstance(updates, str) or updates < 0 or not float(updates).is_integer():
        return f"Its n_updates_ is {updates}, which is not a count."
    bound = geometry.mistake_bound(trial.case)
    if updates > bound:
        return f"It made {updates:.0f} updates, but the mistake bound here is {bound}."
    return None


def in_the_class(trial: Trial) -> str | None:
    """Some member of the class makes all its predictions."""
    points, labels = trial.predictions()
    if (np.asarray(trial.case.labellings)[:, points[:, 0]] == labels).all(axis=1).any():
        return None
    return (
        f"It labels the points 0, 1, ... as {trial.response.on_probes}, and the sample as "
        f"{trial.response.on_sample}. No member of the class does so."
    )


def fewest_errors(trial: Trial) -> str | None:
    """No member of the class makes fewer errors on the sample."""
    X, y = trial.case.X, trial.case.y
    errors = (np.asarray(trial.case.labellings)[:, X[:, 0]] != y).sum(axis=1)
    if (own := (y != trial.response.on_sample).sum()) > errors.min():
        return f"It makes {own} error(s), but member {errors.argmin()} makes {errors.min()}."
    return None


def leaves_input_unchanged(trial: Trial) -> str | None:
    """It does not write to the caller's data."""
    return f"It changed {trial.response.changed}." if trial.response.changed else None


def _positives(case: Case) -> list[tuple[int, ...]]:
    return list(dict.fromkeys(map(tuple, case.X[case.y == 1].tolist())))


def _accepted(trial: Trial) -> list[tuple[int, ...]]:
    points, labels = trial.predictions()
    return list(dict.fromkeys(map(tuple, points[labels == 1].tolist())))


def _unlike(shape: str, points: Array, labels: Array, rows: list[int]) -> str | None:
    if not rows:
        return None
    if (points[rows] == points[rows[0]]).all() and np.ptp(labels[rows]):
        return f"It gives {points[rows[0]].tolist()} different labels at different times."
    accepted, rejected = (
        ", ".join(str(points[row].tolist()) for row in rows if labels[row] == label)
        for label in (1, 0)
    )
    said = [f"accepts {accepted}"] if accepted else []
    if rejected:
        said.append(f"rejects {rejected}")
    return f"It {' but '.join(said)}. No {shape} does so."
