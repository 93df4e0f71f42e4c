from fractions import Fraction

from pacspec import finite_class
from pacspec.authoring import Count, Expression, log, upper_bound
from pacspec.logic import Proof, Reasons, Scope, Term, by_logs, proves
from pacspec.settings.classifiers import classifiers, misled


def consistent_failure_bound(s: Scope) -> Term:
    classifiers(s, s.class_size)
    s.let("epsilon", s.bound())
    return misled(s) <= Fraction(1, 20)


@upper_bound("risk", claim=consistent_failure_bound, given=["n > 3 + log(class_size)"], falls=["n"])
def rule_of_three(*, class_size: Count, n: Count) -> Expression:
    """With 95% confidence, each of class_size models that passes n tests has a risk below this."""
    return (3 + log(class_size)) / n


@proves(rule_of_three)
def by_the_union_bound(p: Proof) -> Reasons:
    is_rate = p.have((p.epsilon > 0) & (p.epsilon < 1), p.context)
    tail = p.formula(finite_class.failure_probability)
    is_small = p.have(tail <= Fraction(1, 20), by_logs(tail, Fraction(1, 20)))
    return [p.use(finite_class.failure_probability, is_rate), is_small]
