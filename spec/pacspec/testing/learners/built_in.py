"""The kinds of learner that have a name."""

from typing import Literal, TypeAlias, get_args

from pacspec.core.errors import UnknownNameError, quoted, suggestion
from pacspec.testing.learners import cases, laws, probes
from pacspec.testing.learners.boosting_kinds import ADABOOST
from pacspec.testing.learners.constructed import Constructed
from pacspec.testing.learners.kind import Law, LearnerKind
from pacspec.testing.learners.online_kinds import HEDGE, WINNOW
from pacspec.testing.learners.other_kinds import BACKPROPAGATION, DECISION_LIST

ClassifierName: TypeAlias = Literal[
    "conjunction", "elimination", "box", "tightest_box", "halfspace", "perceptron", "erm"
]
KindName: TypeAlias = Literal[
    ClassifierName, "decision_list", "backpropagation", "winnow", "hedge", "adaboost"
]
KINDS: tuple[KindName, ...] = get_args(KindName)
"""The names of the built-in kinds of learner."""

_BITS = Constructed(
    cases.of_conjunctions,
    probes.on_the_cube,
    cases.has_a_conjunction,
    "X holds 0s and 1s, and some conjunction gives the labels y",
    int,
)
_BOXES = Constructed(
    cases.of_boxes, probes.round_a_box, cases.has_a_box, "some box gives the labels y", float
)
_SEPARABLE = Constructed(
    cases.of_halfspaces,
    probes.in_clusters,
    cases.has_a_margin,
    f"the sample is separable, with a mistake bound of at most {cases.MOST_UPDATES}",
    float,
    most_features=32,
    conventions=("labels", "features", "homogeneous"),
    may_refuse_one_class=True,
)
_TABLES = Constructed(
    cases.of_finite_classes,
    probes.whole_domain,
    cases.has_a_class,
    "labellings is a table of 0s and 1s, and X is one column of indices into its rows",
    int,
    most_features=1,
)
CLASSIFIERS: dict[str, tuple[Constructed, list[Law]]] = {
    "conjunction": (_BITS, [laws.consistent, laws.forms_a_conjunction]),
    "elimination": (_BITS, [laws.consistent, laws.forms_a_conjunction, laws.most_specific]),
    "box": (_BOXES, [laws.consistent, laws.forms_a_box]),
    "tightest_box": (_BOXES, [laws.consistent, laws.forms_a_box, laws.tightest]),
    "halfspace": (_SEPARABLE, [laws.consistent, laws.forms_a_halfspace]),
    "perceptron": (_SEPARABLE, [laws.consistent, laws.forms_a_halfspace, laws.mistake_bound]),
    "erm": (_TABLES, [laws.in_the_class, laws.fewest_errors]),
}
_KINDS: dict[str, LearnerKind] = {
    name: LearnerKind(name, samples, [*own, laws.leaves_input_unchanged])
    for name, (samples, own) in CLASSIFIERS.items()
} | {each.name: each for each in (DECISION_LIST, BACKPROPAGATION, WINNOW, HEDGE, ADABOOST)}


def find_kind(kind: str | LearnerKind) -> LearnerKind:
    if isinstance(kind, LearnerKind):
        return kind
    if not isinstance(kind, str) or kind not in KINDS:
        raise UnknownNameError(
            f"No kind of learner is named {quoted(kind)}.{suggestion(str(kind), KINDS)} "
            f"The kinds are {', '.join(KINDS)}."
        )
    return _KINDS[kind]
