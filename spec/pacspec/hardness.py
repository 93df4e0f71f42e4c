"""Decision problems: NP, RP, reductions and NP-completeness.

Here are the statements that carry hardness from 3SAT to the training of a network; `reductions` has
the maps. That each map keeps the answer is proved, for every instance. That it runs in polynomial
time is outside the logic, and is the assumption `polynomial_time`.
"""

import random
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import Any, Protocol, TypeVar

from pacspec.authoring import Count, Expression, Source, assumption, law, misstatement, upper_bound
from pacspec.consistency import Intersection, NetworkConsistency
from pacspec.core.statements.definition import definition
from pacspec.learning import FiniteDistribution, is_consistent
from pacspec.networks import Network
from pacspec.problems import CNF, Colouring, Graph, NPProblem
from pacspec.reductions import (
    ColouringToHalfspaces,
    ColouringToNetwork,
    OneMoreColour,
    Reduction,
    SatisfiabilityToColouring,
    pins,
)
from pacspec.settings import hardness as claims
from pacspec.settings import training
from pacspec.sources import NOTES, SHALEV_SHWARTZ, SLIDES

__all__ = [
    "NPCompleteProblem",
    "RPDecider",
    "certificates_settle_the_answer",
    "colouring_reduces_to_halfspaces",
    "colouring_reduces_to_training",
    "cook_levin",
    "is_one_sided",
    "is_yes",
    "keeps_the_answer",
    "miss_probability",
    "more_colours_are_no_easier",
    "pins_force_the_and",
    "polynomial_time",
    "reductions_compose",
    "rp_is_not_np",
    "satisfiability_reduces_to_colouring",
    "training_needs_no_pins",
]

Instance = TypeVar("Instance")
Witness = TypeVar("Witness")
Image = TypeVar("Image")
ImageWitness = TypeVar("ImageWitness")
Instance_contra = TypeVar("Instance_contra", contravariant=True)

_ONE_MISS_IN = 3
ALLOWED_MISS = Fraction(1, _ONE_MISS_IN)
EVERY_WITNESS = "in a call of this predicate, a witness is None only where none exists"

_COOK = Source("S. Cook", "The Complexity of Theorem-Proving Procedures (1971)")
_COLOURING = Source(
    "M. Garey, D. Johnson and L. Stockmeyer", "Some Simplified NP-Complete Graph Problems (1976)"
)
_TRAINING = SLIDES.at('Theorem "Hardness of Training", stated there without a reduction')
_PINS = Source("pacspec", "a lemma of its own, for hardness.colouring_reduces_to_training")


def is_yes(
    problem: NPProblem[Instance, Witness], instance: Instance, certificates: Iterable[Witness]
) -> bool:
    """The answer, given every possible certificate."""
    return any(problem.verifies(instance, certificate) for certificate in certificates)


@definition(NOTES.at("Definition 11"), known_as="RP")
class RPDecider(Protocol[Instance_contra]):
    """A decision problem is in RP if a randomised polynomial-time algorithm accepts each
    yes-instance with probability at least 2/3, and never accepts a no-instance.

    This is such an algorithm: its answers are `is_one_sided` on each instance. Its running time is
    not checked.
    """

    def __call__(self, instance: Instance_contra, randomness: random.Random, /) -> bool: ...


def is_one_sided(answers: FiniteDistribution[bool], *, truth: bool) -> bool:
    """Whether the random answers never accept a no, and miss a yes at most one time in three."""
    wrong = answers.probability(lambda answer: answer != truth)
    return wrong <= (ALLOWED_MISS if truth else 0)


def keeps_the_answer(
    reduction: Reduction[Instance, Witness, Image, ImageWitness],
    instance: Instance,
    witness: Witness | None,
    image_witness: ImageWitness | None,
) -> bool:
    """Whether both sides have a witness or neither has, and each one maps to a witness."""
    if witness is None or image_witness is None:
        return witness is image_witness
    there, back = reduction.forward(instance, witness), reduction.back(instance, image_witness)
    is_forward = reduction.target.verifies(reduction.image(instance), there)
    return is_forward and reduction.source.verifies(instance, back)


@definition(NOTES.at("Definition 12"), known_as="NP-completeness")
class NPCompleteProblem(NPProblem[Instance, Witness], Protocol[Instance, Witness]):
    """A decision problem is NP-complete if it is in NP, and every problem in NP reduces to it in
    polynomial time."""

    def reduction_from(
        self, other: NPProblem[Image, ImageWitness], /
    ) -> Reduction[Image, ImageWitness, Instance, Witness]: ...


@upper_bound(
    "failure_probability",
    source=NOTES.at("a consequence of Definition 11"),
    claim=claims.miss_probability,
    assuming=["the runs are independent", "the answer is yes if any run says yes"],
    falls=["repeats"],
    trivial="1",
    known_as="Amplification of one-sided error",
)
def miss_probability(*, repeats: Count) -> Expression:
    """This many runs of an RP decider all miss a yes with at most this probability."""
    return _ONE_MISS_IN**-repeats


@assumption(NOTES.at("after Definition 11"), known_as="RP ≠ NP")
def rp_is_not_np() -> None:
    """Some problem in NP has no RP decider. Nobody has proved this."""


@assumption(_COOK, known_as="The Cook-Levin theorem")
def cook_levin() -> None:
    """3SAT is NP-complete. This is a theorem, whose proof is not checked here."""


@assumption(
    Source("pacspec", "its own reductions, verifiers and learners"),
    known_as="The reductions run in polynomial time",
)
def polynomial_time() -> None:
    """Each reduction and verifier here runs in polynomial time, and so does elimination.

    The logic has no model of computation, so no running time is proved. The size of each
    reduction's image is checked on every instance that is tested.
    """


@law(NOTES.at("Definition 10, applied here to each problem"), known_as="Membership in NP")
def certificates_settle_the_answer(
    problem: NPProblem[Instance, Witness],
    instance: Instance,
    certificates: Iterable[Witness],
    *,
    truth: bool,
) -> bool:
    """The verifier of each problem here accepts some certificate of a yes, and none of a no.

    So each is in NP, given hardness.polynomial_time.
    """
    return is_yes(problem, instance, certificates) == truth


@law(
    NOTES.at("the reductions of Definition 12, composed here"),
    [EVERY_WITNESS],
    known_as="Transitivity of reductions",
)
def reductions_compose(
    first: Reduction[Instance, Witness, Any, Any],
    second: Reduction[Any, Any, Image, ImageWitness],
    instance: Instance,
    witness: Witness | None,
    image_witness: ImageWitness | None,
) -> bool:
    """One reduction after another is a reduction. So hardness passes down a chain, and a witness
    at its end decodes to one at its start."""
    return keeps_the_answer(first.then(second), instance, witness, image_witness)


@law(
    _COLOURING,
    [EVERY_WITNESS],
    claim=claims.satisfiability_reduces_to_colouring,
    known_as="The reduction from 3SAT to 3-colouring",
)
def satisfiability_reduces_to_colouring(
    formula: CNF, assignment: Sequence[bool] | None, colouring: Sequence[int] | None
) -> bool:
    """A CNF with at most three literals to a clause is satisfiable just when its graph is
    3-colourable.

    So 3-colouring is NP-complete, given hardness.cook_levin and hardness.polynomial_time: running
    times are not proved. The reduction also takes longer clauses, for which it is only tested.

    For n variables and m clauses of at most three literals, the graph has 3 + 2n + 6m vertices and
    3 + 3n + 12m edges. Each further literal adds 3 vertices and 5 edges.
    """
    reduction, n, m = SatisfiabilityToColouring(), formula.variables, len(formula.clauses)
    graph, further = reduction.image(formula), sum(len(each[3:]) for each in formula.clauses)
    sizes = 3 + 2 * n + 6 * m + 3 * further, 3 + 3 * n + 12 * m + 5 * further
    is_small = (graph.vertices, len(graph.edges)) == sizes
    return is_small and keeps_the_answer(reduction, formula, assignment, colouring)


@law(
    _COLOURING.at("extended to more colours"),
    [EVERY_WITNESS],
    claim=claims.more_colours_are_no_easier,
    role="step",
)
def more_colours_are_no_easier(
    graph: Graph, k: int, colouring: Sequence[int] | None, extended: Sequence[int] | None
) -> bool:
    """A graph is k-colourable just when it is (k + 1)-colourable with one more vertex, joined to
    all the others."""
    reduction = OneMoreColour(k)
    is_small = reduction.image(graph).vertices == graph.vertices + 1
    return is_small and keeps_the_answer(reduction, graph, colouring, extended)


@law(
    SHALEV_SHWARTZ.at("exercises of Chapter 8"),
    [EVERY_WITNESS],
    claim=training.colouring_reduces_to_halfspaces,
    known_as="Hardness of fitting an intersection of halfspaces",
)
def colouring_reduces_to_halfspaces(
    graph: Graph, k: int, colouring: Sequence[int] | None, region: Intersection | None
) -> bool:
    """A graph is k-colourable just when an intersection of k halfspaces fits its examples.

    They are a negative 2 e_i for each vertex and a positive e_i + e_j for each edge. The running
    time of the reduction is not proved: see hardness.polynomial_time.
    """
    reduction = ColouringToHalfspaces(k)
    data = reduction.image(graph)
    is_small = (len(data), data.features) == (graph.vertices + len(graph.edges), graph.vertices)
    return is_small and keeps_the_answer(reduction, graph, colouring, region)


@law(
    _PINS,
    ["the network has depth 2, with k hidden sign units"],
    claim=training.pins_force_the_and,
    role="step",
)
def pins_force_the_and(network: Network) -> bool:
    """A network of k hidden units that fits the 4k pins computes an AND of its units, each taken
    with the sign of its outgoing weight.

    The pins are examples in the plane, in k groups of four, that zigzag across tangents of a
    parabola. The label changes 3k times within the groups, and a line must pass between the two
    pins each time. A line makes three such cuts only along a group's tangent, so each group takes
    one unit.
    """
    (outgoing,), (bias,) = network.rows(1)
    votes = product((-1, 1), repeat=len(outgoing))
    shares = ([v * h for v, h in zip(outgoing, each, strict=True)] for each in votes)
    is_and = all((sum(each) + bias >= 0) == (min(each) > 0) for each in shares)
    return is_and or not is_consistent(network, pins(len(outgoing)))


@law(
    _TRAINING,
    [EVERY_WITNESS],
    claim=training.colouring_reduces_to_training,
    known_as="Hardness of training a neural network",
)
def colouring_reduces_to_training(
    graph: Graph, k: int, colouring: Sequence[int] | None, network: Network | None
) -> bool:
    """A graph is k-colourable just when a sign network with k hidden units fits its examples and
    the pins.

    So training 3 or 4 hidden units optimally is NP-hard, given hardness.cook_levin and
    hardness.polynomial_time: running times are not proved.

    The output weights are free. The pins add 4k examples and two features.
    """
    reduction = ColouringToNetwork(k)
    data = reduction.image(graph)
    sizes = graph.vertices + len(graph.edges) + 4 * k, graph.vertices + 2
    is_small = (len(data), data.features) == sizes
    return is_small and keeps_the_answer(reduction, graph, colouring, network)


@misstatement(None, corrected_by=colouring_reduces_to_training)
def training_needs_no_pins() -> bool:
    """A network with k hidden units fits the examples made for k halfspaces only if the graph is
    k-colourable.

    Four units fit those of the complete graph on five vertices. Let each vertex fire a pair of
    units of its own. An edge then fires at least three, and the output asks for three.
    """
    graph, owned = Graph.complete(5), list(combinations(range(4), 2))[:5]
    rows = [[int(unit in pair) for pair in owned] for unit in range(4)]
    network = Network.dense((rows, [-1] * 4), ([[1] * 4], [-2]))
    fits = NetworkConsistency(4).verifies(ColouringToHalfspaces(4).image(graph), network)
    return not fits or is_yes(Colouring(4), graph, product(range(4), repeat=5))
