"""What is proved is what runs: the claims' instances and witnesses are those of the reductions."""

import random
from fractions import Fraction
from functools import partial
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from pacimpl.reductions import Decider
from pacspec import dnf, hardness
from pacspec.consistency import DNF, Intersection
from pacspec.halfspaces import Halfspace
from pacspec.logic import lift, symbol
from pacspec.logic.kernel.models import Model, value
from pacspec.logic.language.scope import stated
from pacspec.networks import Network
from pacspec.problems import Colouring, Graph
from pacspec.reductions import (
    ColouringToDNF,
    ColouringToHalfspaces,
    ColouringToNetwork,
    OneMoreColour,
    SatisfiabilityToColouring,
    pins,
)
from pacspec.settings import dnf as dnf_claims
from pacspec.settings import hardness as hardness_claims
from pacspec.settings import training
from pacspec.testing.instances import formulas
from proofs_tests.effort import effort
from proofs_tests.hardness.steps import graph_of, sides
from proofs_tests.strategies import dnfs


class Reading:
    """A statement's own claim, with values for its symbols. A list stands for a function."""

    def __init__(self, statement, **values):
        self.s = stated(statement)
        self.values = {self.s.symbols[name]: _function(each) for name, each in values.items()}

    def __call__(self, term, also=None):
        found = value(lift(term), Model({**self.values, **(also or {})}))
        return found if isinstance(found, bool) else Fraction(int(found.p), int(found.q))

    def table(self, function, *limits):
        """The function's values, as nested lists."""
        indices = [symbol("i", "whole") for _ in limits]
        term = function(*indices)

        def rows(*chosen):
            if len(chosen) == len(limits):
                return self(term, dict(zip(indices, chosen, strict=True)))
            return [rows(*chosen, i) for i in range(limits[len(chosen)])]

        return rows()

    def verdicts(self):
        """Whether the claim takes the given witnesses as such, for the instance and its image."""
        assert all(map(self, self.s.premises))
        return [self(sides(each)[0]) for each in self.s.goal.args]


def _function(given):
    if not isinstance(given, list | tuple):
        return given

    def entry(*indices):
        found = given
        for index in indices:
            found = found[index]
        return int(found) if isinstance(found, bool) else found

    return entry


def _graph_values(graph):
    u, v = ([edge[end] for edge in graph.edges] for end in (0, 1))
    return {"vertices": graph.vertices, "edges": len(graph.edges), "u": u, "v": v}


@st.composite
def coloured_graphs(draw):
    """A graph, k and k-colours for it. One in three has an extra edge, which may spoil them."""
    k = draw(st.integers(1, 3))
    colours = draw(st.lists(st.integers(0, k - 1), min_size=1, max_size=4))
    pairs = st.tuples(*[st.integers(0, len(colours) - 1)] * 2)
    edges = [(i, j) for i, j in draw(st.lists(pairs, max_size=6)) if colours[i] != colours[j]]
    if draw(st.integers(0, 2)) == 0:
        edges.append(draw(pairs))
    return Graph(len(colours), edges), k, colours


def _perturbed(data, rows):
    """The table of numbers, perhaps with one changed."""
    rows = [list(each) for each in rows]
    row = rows[data.draw(st.integers(0, len(rows) - 1))]
    row[data.draw(st.integers(0, len(row) - 1))] += data.draw(st.sampled_from([0, 0, 1, -1, 400]))
    return rows


@effort(10)
@given(formulas(max_variables=3), st.data())
def test_the_graph_of_a_formula(formula, data):
    formula = type(formula)(formula.variables, formula.clauses[:3])
    reduction, n = SatisfiabilityToColouring(), formula.variables
    graph, x = reduction.image(formula), data.draw(st.tuples(*[st.booleans()] * n))
    (colours,) = _perturbed(data, [reduction._forward(formula, x)])
    variable, sign = ([[each[at] for each in c] for c in formula.clauses] for at in (0, 1))
    padded = {"variable": [[*c, 0, 0, 0] for c in variable], "value": [[*c, 0, 0, 0] for c in sign]}
    sizes = {"n": n, "m": len(sign), "width": [len(each) for each in sign]}
    read = Reading(
        hardness.satisfiability_reduces_to_colouring, **sizes, **padded, x=x, colour=colours
    )
    s, edges, joined = read.s, set(), symbol("joined")
    claimed = hardness_claims.CNF(s.n, s.m, s.width, s.variable, s.value)

    def record(i, j):
        edges.add((min(i, j), max(i, j)))
        return 1

    assert read(claimed.every_edge(lambda i, j: joined(i, j) > 0), also={joined: record})
    assert Graph(int(read(claimed.start(s.m))), edges) == graph
    assert read.verdicts() == [formula(x), reduction.target.verifies(graph, colours)]
    built = read.table(partial(claimed.colour_from, s.x), graph.vertices)
    assert built == list(reduction._forward(formula, x))
    decoded = read.table(partial(hardness_claims.assignment_from, s.colour), n)
    assert decoded == list(reduction._back(formula, colours))


@effort(20)
@given(coloured_graphs(), st.integers(0, 3))
def test_one_more_colour(case, last):
    graph, k, colours = case
    reduction, longer = OneMoreColour(k), [*colours, last]
    read = Reading(hardness.more_colours_are_no_easier, **_graph_values(graph), k=k, colour=longer)
    in_image = reduction.target.verifies(reduction.image(graph), longer)
    assert read.verdicts() == [Colouring(k).verifies(graph, colours), in_image]
    assert read.table(read.s.extended, len(longer)) == list(reduction._forward(graph, colours))
    longer[0] = k
    assert read.table(read.s.swapped, graph.vertices) == list(reduction._back(graph, longer))


def _terms(formula):
    features = range(formula.variables)
    return [[[(j, v) in term for v in (0, 1)] for j in features] for term in formula.terms]


@effort(20)
@given(coloured_graphs(), st.data())
def test_the_examples_for_a_dnf(case, data):
    graph, k, colours = case
    reduction, d = ColouringToDNF(k), graph.vertices
    examples, built = reduction.image(graph), reduction._forward(graph, colours)
    extra = data.draw(st.lists(st.tuples(st.integers(0, d - 1), st.booleans()), max_size=1))
    formula = DNF(d, [*built.terms[1:], [*built.terms[0], *extra]])
    values = {**_graph_values(graph), "k": k, "colour": colours, "term": _terms(formula)}
    read = Reading(dnf.colouring_reduces_to_consistency, **values)
    s, fits = read.s, reduction.target.verifies(examples, formula)
    points = read.table(partial(dnf_claims.boolean_example, graph_of(s)), len(examples), d)
    assert points == [list(x) for x, _ in examples]
    assert read.verdicts() == [Colouring(k).verifies(graph, colours), fits]
    assert read.table(partial(dnf_claims.term_from, s.colour), k, d, 2) == _terms(built)
    if fits:
        decoded = read.table(partial(dnf_claims.first_to_accept, graph_of(s), s.k, s.term), d)
        assert decoded == list(reduction.back(graph, formula))


@effort(20)
@given(coloured_graphs(), st.data())
def test_the_examples_for_halfspaces(case, data):
    graph, k, colours = case
    reduction, d = ColouringToHalfspaces(k), graph.vertices
    examples, built = reduction.image(graph), reduction._forward(graph, colours).halfspaces
    w, bias = _perturbed(data, [each.weights for each in built]), [each.bias for each in built]
    region = Intersection(map(Halfspace, map(tuple, w), bias))
    values = {**_graph_values(graph), "k": k, "colour": colours, "w": w, "bias": bias}
    read = Reading(hardness.colouring_reduces_to_halfspaces, **values)
    s, fits = read.s, reduction.target.verifies(examples, region)
    points = read.table(partial(training.midpoint_example, graph_of(s)), len(examples), d)
    assert points == [list(x) for x, _ in examples]
    assert read.verdicts() == [Colouring(k).verifies(graph, colours), fits]
    weights = read.table(partial(training.halfspace_weight, s.colour), k, d)
    assert (weights, bias) == ([list(each.weights) for each in built], [3] * k)
    if fits:
        decoded = read.table(partial(training.first_to_reject, graph_of(s), s.k, s.w, s.bias), d)
        assert decoded == list(reduction.back(graph, region))


@effort(20)
@given(coloured_graphs(), st.data())
def test_the_examples_for_a_network(case, data):
    graph, k, colours = case
    reduction, d = ColouringToNetwork(k), graph.vertices
    examples, built = reduction.image(graph), reduction._forward(graph, colours)
    rows, biases = built.rows(0)
    # A unit that is turned round, with its outgoing weight, votes as it did.
    signs = data.draw(st.lists(st.sampled_from([1, -1]), min_size=k, max_size=k))
    w = _perturbed(
        data, [[sign * each for each in row] for sign, row in zip(signs, rows, strict=True)]
    )
    bias = [sign * each for sign, each in zip(signs, biases, strict=True)]
    network = Network.dense((w, bias), ([signs], [1 - k]))
    values = {"k": k, "colour": colours, "w": w, "bias": bias, "outgoing": signs, "c": 1 - k}
    read = Reading(hardness.colouring_reduces_to_training, **_graph_values(graph), **values)
    s, fits = read.s, reduction.target.verifies(examples, network)
    points = read.table(partial(training.pinned_example, graph_of(s)), len(examples) - 4 * k, d + 2)
    for t, j in product(range(k), range(4)):
        pin = partial(training.appended, s.vertices, training.zero, *training.pin(lift(t), j))
        points.append(read.table(pin, d + 2))
    assert points == [list(x) for x, _ in examples]
    assert read.verdicts() == [Colouring(k).verifies(graph, colours), fits]
    weights = read.table(partial(training.unit_weight, s.vertices, s.colour), k, d + 2)
    assert (weights, read.table(training.unit_bias, k)) == ([*map(list, rows)], list(biases))
    assert [list(built.rows(1)[0][0]), list(built.rows(1)[1])] == [[1] * k, [1 - k]]
    if fits:
        first_against = partial(training.first_against, graph_of(s), s.k, s.w, s.bias, s.outgoing)
        assert read.table(first_against, d) == list(reduction.back(graph, network))


def test_the_labels_of_the_pins():
    labels, accepts = dict(pins(3)), symbol("accepts")
    fits = training.fits_pins(lift(3), lambda a, b: accepts(a, b) > 0)
    for flipped in [None, *labels]:
        answers = {point: int(label != (point == flipped)) for point, label in labels.items()}
        model = Model({accepts: lambda *point, answers=answers: answers[point]})
        assert value(fits, model) == (flipped is None)


def _clauses(read, has, d):
    """The clauses of a 3-CNF of the claims, as the code writes them."""
    table = read.table(has, *[2 * d + 1] * 3)
    triples = ((a, b, c) for a, b, c in product(range(2 * d + 1), repeat=3) if table[a][b][c])
    return sorted(tuple((n % d, n >= d) for n in each if n < 2 * d) for each in triples)


def test_the_clauses_that_are_counted():
    for d in range(1, 5):
        read = Reading(dnf.clause_count, d=d)
        counted = _clauses(read, partial(dnf_claims.is_clause, read.s.d), d)
        assert counted == sorted(dnf.all_clauses(d))


@effort(6)
@given(dnfs(max_variables=3), st.data())
def test_the_expansion_and_the_elimination(formula, data):
    d = formula.variables
    x = data.draw(st.lists(st.tuples(*[st.integers(0, 1)] * d), max_size=3))
    read = Reading(dnf.elimination_is_consistent, d=d, n=len(x), term=_terms(formula), x=x)
    s = read.s
    expanded = _clauses(read, partial(dnf_claims.expanded, s.d, s.term), d)
    assert expanded == sorted(dnf.expanded(formula).clauses)
    kept = _clauses(read, partial(dnf_claims.survives, s.d, s.n, s.x, s.is_positive), d)
    assert kept == sorted(dnf.eliminate(d, [(each, formula(each)) for each in x]).clauses)


def test_the_decider_draws_and_asks_as_the_claim_says():
    """Each ticket gives its own example, and the learner is asked for 1/(2N) and 1/3."""
    graph, asked = Graph.complete(3), []
    examples = list(ColouringToDNF().image(graph))

    class Listener:
        def time_bound(self, **_):
            return len(examples)

        def __call__(self, oracle, *, epsilon, delta):
            asked.append(([oracle() for _ in examples], epsilon, delta))

    class InTurn(random.Random):
        tickets = iter(range(len(examples)))

        def randrange(self, stop):
            assert stop == len(examples)
            return next(self.tickets)

    assert not Decider(ColouringToDNF(), Listener())(graph, InTurn())
    ((drawn, epsilon, delta),) = asked
    assert (drawn, delta) == (examples, Fraction(1, 3))
    assert 0 <= Fraction(1, 2 * len(examples)) - Fraction(str(epsilon)) < 1e-15
