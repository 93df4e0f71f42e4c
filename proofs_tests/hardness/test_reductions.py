"""Each reduction keeps the answer. Brute force judges the source and cvc5 the image, and the maps
are run on the witnesses that they, and z3, happen to find."""

from fractions import Fraction
from itertools import combinations, compress, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacimpl.reductions import solve
from pacimpl.reductions.unit_search import outputs
from pacspec import DataError, dnf, hardness
from pacspec.consistency import (
    DNF,
    Dataset,
    DNFConsistency,
    HalfspaceConsistency,
    Intersection,
    NetworkConsistency,
)
from pacspec.halfspaces import Halfspace
from pacspec.learning import is_consistent
from pacspec.networks import Network
from pacspec.problems import CNF, Colouring, Graph, Satisfiability
from pacspec.reductions import (
    ColouringToDNF,
    ColouringToHalfspaces,
    ColouringToNetwork,
    HalfspacesToNetwork,
    OneMoreColour,
    SatisfiabilityToColouring,
    pins,
)
from pacspec.testing.instances import formulas, graphs
from proofs_tests.effort import effort
from proofs_tests.hardness import second_opinion
from proofs_tests.ledger.marks import evidence
from proofs_tests.strategies import small_samples

WHEEL = Graph(6, [*((5, i) for i in range(5)), *((i, (i + 1) % 5) for i in range(5))])
TO_GRAPH = SatisfiabilityToColouring()


def subsets(things):
    return (list(compress(things, bits)) for bits in product((0, 1), repeat=len(things)))


def all_graphs(most):
    for n in range(1, most + 1):
        yield from (Graph(n, edges) for edges in subsets(list(combinations(range(n), 2))))


def coloured(graph, k=3):
    every = product(range(k), repeat=graph.vertices)
    return next((c for c in every if all(c[i] != c[j] for i, j in graph.edges)), None)


def satisfied(formula):
    return next(filter(formula, product((False, True), repeat=formula.variables)), None)


def ours(route, instance):
    answer = solve(route, instance)
    assert answer.verdict != "unknown"
    return answer.hypothesis


def through_dnf(graph, fit):
    formula = fit(ColouringToDNF().image(graph))
    return dnf.colouring_reduces_to_consistency(graph, coloured(graph), formula)


def through_halfspaces(graph, k, fit):
    region = fit(ColouringToHalfspaces(k).image(graph), k)
    return hardness.colouring_reduces_to_halfspaces(graph, k, coloured(graph, k), region)


def through_network(graph, k, fit):
    network = fit(ColouringToNetwork(k).image(graph), k)
    return hardness.colouring_reduces_to_training(graph, k, coloured(graph, k), network)


def our_dnf(data, k=3):
    return ours(DNFConsistency(k), data)


def our_intersection(data, k):
    return ours(HalfspaceConsistency(k), data)


def our_network(data, k):
    return ours(NetworkConsistency(k), data)


@evidence("exhaustive", dnf.colouring_reduces_to_consistency, scope="up to 5 vertices, by cvc5")
def test_every_small_graph_is_colourable_just_when_a_dnf_fits():
    every = list(all_graphs(5))
    assert (len(every), sum(coloured(graph) is None for graph in every)) == (1099, 67)
    assert all(through_dnf(graph, second_opinion.dnf) for graph in every)


def each_k(law, scope):
    """The ledger gets a line for each, as four is checked only in a deep run."""
    marks = {k: [evidence("exhaustive", law, scope=f"k = {k}, {scope}")] for k in (3, 4)}
    deep = pytest.param(4, marks=[*marks[4], pytest.mark.deep])
    return pytest.mark.parametrize("k", [pytest.param(3, marks=marks[3]), deep])


@each_k(hardness.colouring_reduces_to_halfspaces, "up to 5 vertices, by cvc5")
def test_every_small_graph_is_colourable_just_when_halfspaces_fit(k):
    assert all(through_halfspaces(graph, k, second_opinion.intersection) for graph in all_graphs(5))


@each_k(hardness.colouring_reduces_to_training, "up to 4 vertices, by cvc5")
def test_every_small_graph_is_colourable_just_when_a_network_fits(k):
    assert all(through_network(graph, k, second_opinion.network) for graph in all_graphs(4))


@pytest.mark.deep
@evidence("exhaustive", hardness.colouring_reduces_to_training, scope="5-wheel and K5, by cvc5")
@pytest.mark.parametrize(("graph", "k"), [(WHEEL, 3), (WHEEL, 4), (Graph.complete(5), 4)])
def test_the_wheel_needs_four_units_and_the_complete_graph_five(graph, k):
    assert through_network(graph, k, second_opinion.network)


@evidence(
    "property",
    dnf.colouring_reduces_to_consistency,
    hardness.colouring_reduces_to_halfspaces,
    hardness.colouring_reduces_to_training,
    scope="up to 8 vertices, by z3",
)
@effort(15)
@given(graphs(), st.sampled_from([3, 4]))
def test_larger_graphs_keep_their_answers(graph, k):
    assert through_dnf(graph, our_dnf)
    assert through_halfspaces(graph, k, our_intersection)
    assert through_network(graph, k, our_network)


@pytest.mark.parametrize(
    ("graph", "k"), [(WHEEL, 3), (Graph.complete(5), 4), (Graph(2, [(0, 1), (1, 1)]), 3)]
)
def test_our_solver_says_no_to_the_wheel_the_complete_graph_and_a_loop(graph, k):
    for reduction in (ColouringToDNF, ColouringToHalfspaces, ColouringToNetwork):
        assert solve(reduction(k), graph).verdict == "no"


@evidence("exhaustive", hardness.more_colours_are_no_easier, scope="up to 5 vertices")
def test_a_vertex_joined_to_all_needs_one_more_colour():
    for graph, k in [*product(all_graphs(4), [1, 2]), *product(all_graphs(5), [3])]:
        extended = second_opinion.colouring(OneMoreColour(k).image(graph), k + 1)
        assert hardness.more_colours_are_no_easier(graph, k, coloured(graph, k), extended)


def through_colouring(formula):
    colouring = second_opinion.colouring(TO_GRAPH.image(formula))
    return hardness.satisfiability_reduces_to_colouring(formula, satisfied(formula), colouring)


@evidence(
    "exhaustive",
    hardness.satisfiability_reduces_to_colouring,
    scope="every CNF of 2 variables, and every clause of 3 under every assignment, by cvc5",
)
def test_every_small_formula_is_satisfiable_just_when_its_graph_is_colourable():
    assert all(through_colouring(CNF(2, each)) for each in subsets(list(dnf.all_clauses(2))))
    for clause, values in product([(), *dnf.all_clauses(3)], product((0, 1), repeat=3)):
        assert through_colouring(CNF(3, [clause, *([literal] for literal in enumerate(values))]))
    assert through_colouring(CNF(0, []))


@evidence("property", hardness.satisfiability_reduces_to_colouring, scope="clauses of up to 6")
@effort(20)
@given(formulas(max_width=6))
def test_larger_formulas_keep_their_answers(formula):
    assert through_colouring(formula)


@evidence("property", hardness.reductions_compose, scope="from a CNF to a DNF or a network")
@pytest.mark.parametrize("rest", [ColouringToDNF(), ColouringToNetwork()], ids=["dnf", "network"])
@effort(8)
@given(formulas(max_variables=3))
def test_a_learnt_hypothesis_decodes_to_a_satisfying_assignment(rest, formula):
    hypothesis = ours(TO_GRAPH.then(rest), formula)
    assert hardness.reductions_compose(TO_GRAPH, rest, formula, satisfied(formula), hypothesis)


def test_four_hidden_units_decode_to_a_satisfying_assignment():
    formula = CNF(2, [[(0, False)], [(0, True), (1, True)]])
    rest = OneMoreColour().then(ColouringToNetwork(4))
    network = ours(TO_GRAPH.then(rest), formula)
    assert hardness.reductions_compose(TO_GRAPH, rest, formula, (False, True), network)


@evidence("property", hardness.reductions_compose, scope="from any examples through halfspaces")
@effort(25)
@given(small_samples(values=range(-2, 3), max_features=2), st.integers(1, 2))
def test_any_examples_fit_halfspaces_just_when_their_image_fits_a_network(sample, k):
    reduction = HalfspacesToNetwork(k)
    region, network = second_opinion.intersection(sample, k, fresh=True), ours(reduction, sample)
    assert hardness.keeps_the_answer(reduction, sample, region, network)


def test_the_chain_through_halfspaces_agrees_with_the_direct_one():
    first, second = ColouringToHalfspaces(), HalfspacesToNetwork()
    for graph in (Graph(2, []), Graph.complete(3), Graph.complete(4)):
        network = ours(first.then(second), graph)
        assert hardness.reductions_compose(first, second, graph, coloured(graph), network)


def test_the_forward_network_is_the_stated_one():
    network = ColouringToNetwork().forward(Graph.complete(3), [2, 0, 1])
    assert network.rows(0) == (
        [[0, -2, 0, 0, 3], [0, 0, -202, -60, 3], [-802, 0, 0, -120, 3]],
        [0, 300, 1200],
    )
    assert network.rows(1) == ([[1, 1, 1]], [-2])


def test_a_network_decodes_whichever_way_its_units_face():
    graph, reduction = Graph.complete(3), ColouringToNetwork()
    rows, biases = reduction.forward(graph, [2, 0, 1]).rows(0)
    for signs in product((1, -1), repeat=3):
        hidden = [[s * w for w in row] for s, row in zip(signs, rows, strict=True)]
        turned = hidden, [s * bias for s, bias in zip(signs, biases, strict=True)]
        assert reduction.back(graph, Network.dense(turned, ([signs], [-2]))) == (2, 0, 1)


def sides(points):
    """Every labelling by a line, and perhaps more: those on it may fall either way."""
    for p, q in combinations(points, 2):
        across = [(x - p[0]) * (q[1] - p[1]) - (y - p[1]) * (q[0] - p[0]) for x, y in points]
        on_it = [i for i, each in enumerate(across) if each == 0]
        for above in subsets(on_it):
            yield [each > 0 or i in above for i, each in enumerate(across)]


def groups_own_their_units(examples):
    """A line cuts at most three neighbouring pairs. If three, it labels one group correctly, and
    puts all the other pins with that group's positives."""
    for side in sides([x for x, _ in examples]):
        cuts = [i for i in range(len(side) - 1) if i % 4 < 3 and side[i] != side[i + 1]]
        if len(cuts) >= 3:
            odd_ones = [i for i, each in enumerate(side) if each != side[0]]
            if odd_ones != [4 * (cuts[0] // 4) + j for j in (1, 3)]:
                return False
    return True


@evidence("exhaustive", hardness.pins_force_the_and, scope="every line, for up to 8 units")
def test_a_line_that_makes_three_cuts_serves_one_group_alone():
    assert all(groups_own_their_units(pins(k)) for k in range(1, 9))
    assert not groups_own_their_units([((a, (-1) ** a), a % 2 == 0) for a in range(8)])


@evidence("property", hardness.pins_force_the_and, scope="networks that cvc5 and z3 find")
@pytest.mark.parametrize("k", [1, 2, 3])
def test_a_network_that_fits_the_pins_is_an_and(k):
    for network in (second_opinion.network(pins(k), k), our_network(pins(k), k)):
        assert is_consistent(network, pins(k))
        assert hardness.pins_force_the_and(network)


def test_the_output_functions_are_all_the_threshold_functions():
    # The known numbers of threshold functions, up to negation and order of the inputs.
    assert [len(outputs(k)) for k in range(1, 6)] == [3, 5, 10, 27, 119]


@effort(40)
@given(small_samples(values=range(2), max_features=5, max_examples=14), st.integers(1, 3))
def test_our_dnf_solver_agrees_with_cvc5_on_any_examples(sample, k):
    formula = our_dnf(sample, k)
    assert (formula is None) == (second_opinion.dnf(sample, k) is None)
    assert formula is None or is_consistent(formula, sample)


@effort(25)
@given(small_samples(values=[1, 0, 2, Fraction(-1, 2)], max_features=2), st.integers(1, 3))
def test_our_other_solvers_agree_with_cvc5_on_any_examples(sample, k):
    rivals = {our_intersection: second_opinion.intersection, our_network: second_opinion.network}
    for fit, rival in rivals.items():
        found = fit(sample, k)
        assert (found is None) == (rival(sample, k, fresh=True) is None)
        assert found is None or is_consistent(found, sample)


def test_four_free_units_fit_what_four_halfspaces_cannot():
    data = ColouringToHalfspaces(4).image(Graph.complete(5))
    assert is_consistent(our_network(data, 4), data)
    assert our_intersection(data, 4) is None


@evidence("exhaustive", hardness.certificates_settle_the_answer, scope="tiny instances of each")
def test_a_verifier_accepts_some_certificate_of_a_yes_and_none_of_a_no():
    settles = hardness.certificates_settle_the_answer
    for graph in all_graphs(4):
        every = product(range(-1, 4), repeat=graph.vertices)
        assert settles(Colouring(), graph, every, truth=coloured(graph) is not None)
    for formula in (CNF(2, each) for each in subsets(list(dnf.all_clauses(2)))):
        every = product(range(3), repeat=2)
        assert settles(Satisfiability(), formula, every, truth=satisfied(formula) is not None)

    terms = [[(0, bool(a)), (1, bool(b))] for a, b in product((0, 1), repeat=2)]
    terms += [[], *([literal] for literal in product((0, 1), repeat=2))]
    dnfs = [DNF(2, each) for size in range(3) for each in combinations(terms, size)]
    cuts = [Halfspace((w,), -w * Fraction(2 * c - 1, 2)) for w in (1, -1) for c in range(5)]
    regions = [Intersection(each) for each in product(cuts, repeat=2)]
    networks = [
        Network.dense(([p.weights, q.weights], [p.bias, q.bias]), ([[1, 1]], [bias]))
        for p, q, bias in product(cuts, cuts, (-1, 1))
    ]
    for labels in product((False, True), repeat=4):
        square = list(zip(product((0, 1), repeat=2), labels, strict=True))
        is_box = sum(labels) != 3 and labels not in [(0, 1, 1, 0), (1, 0, 0, 1)]
        assert settles(DNFConsistency(1), square, dnfs, truth=is_box)
        # Along a line, two units can change the label only twice.
        line = [((t,), y) for t, y in enumerate(labels)]
        runs = "".join("+" if y else " " for y in labels).split()
        assert settles(HalfspaceConsistency(2), line, regions, truth=len(runs) <= 1)
        changes = sum(labels[i] != labels[i + 1] for i in range(3))
        assert settles(NetworkConsistency(2), line, networks, truth=changes <= 2)


@given(small_samples(values=range(2), max_features=4), st.data())
def test_a_verifier_is_plain_consistency(sample, data):
    d = len(sample[0][0])
    numbers = st.lists(st.integers(-2, 2), min_size=d, max_size=d)
    rows, biases = [data.draw(numbers) for _ in range(2)], [data.draw(numbers)[0] for _ in range(2)]
    output = data.draw(st.tuples(*[st.integers(-2, 2)] * 3))
    term = st.lists(st.tuples(st.integers(0, d - 1), st.booleans()), max_size=3)
    for problem, hypothesis in {
        DNFConsistency: DNF(d, [data.draw(term), data.draw(term)]),
        HalfspaceConsistency: Intersection(map(Halfspace, rows, biases)),
        NetworkConsistency: Network.dense((rows, biases), ([output[:2]], output[2:])),
    }.items():
        own = [(x, hypothesis(x)) for x, _ in sample]
        assert problem(2).verifies(own, hypothesis)
        assert not problem(1).verifies(own, hypothesis)
        assert problem(2).verifies(sample, hypothesis) == is_consistent(hypothesis, sample)
    assert list(Dataset.of(sample)) == sample


class _ForgetsAnEdge(ColouringToDNF):
    def image(self, graph, /):
        return super().image(Graph(graph.vertices, graph.edges[1:]))


class _DecodesOneColour(ColouringToDNF):
    def _back(self, graph, formula, /):
        return [0] * graph.vertices


class _EncodesNothing(ColouringToDNF):
    def _forward(self, graph, colours, /):
        return DNF(graph.vertices, [[]])


@pytest.mark.parametrize("broken", [_ForgetsAnEdge(), _DecodesOneColour(), _EncodesNothing()])
def test_a_broken_reduction_is_caught(broken):
    cases = ((g, coloured(g), second_opinion.dnf(broken.image(g))) for g in all_graphs(4))
    assert not all(hardness.keeps_the_answer(broken, *case) for case in cases)


def test_a_map_refuses_what_is_no_witness_and_a_chain_must_join():
    triangle = Graph.complete(3)
    with pytest.raises(DataError, match="does not solve this instance"):
        ColouringToDNF().forward(triangle, [0, 0, 1])
    with pytest.raises(DataError, match="does not solve the reduced instance"):
        ColouringToDNF().back(triangle, DNF(3, [[]]))
    with pytest.raises(DataError, match="cannot be followed"):
        TO_GRAPH.then(ColouringToNetwork(4))
