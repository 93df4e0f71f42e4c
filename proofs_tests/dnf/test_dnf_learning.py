"""Theorem 9 as it runs: the two learners, and the decider that trusts neither."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache
from itertools import cycle, product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import proper_and_improper
from pacimpl import SeededOracle
from pacimpl.reductions import Decider, ImproperDNFLearner, ProperDNFLearner, ThreeCNF, solve
from pacspec import NoSolutionError, dnf, hardness
from pacspec.consistency import DNF
from pacspec.learning import FiniteDistribution, is_consistent, risk
from pacspec.problems import CNF, Colouring, Graph
from pacspec.reductions import ColouringToDNF, ColouringToNetwork, SatisfiabilityToColouring
from pacspec.testing.instances import graphs
from proofs_tests.effort import effort
from proofs_tests.enumeration import probability_by_seen_set
from proofs_tests.hardness.test_reductions import WHEEL, all_graphs, coloured
from proofs_tests.ledger.marks import evidence
from proofs_tests.strategies import dnfs, points

K3, K4 = Graph.complete(3), Graph.complete(4)
TO_DNF = ColouringToDNF()
RESTS_ON = "hardness itself rests on the assumptions in hardness; running times are not proved"


class Learner:
    def __init__(self, learn, draws=100):
        self.learn, self.draws = learn, draws

    def time_bound(self, **_):
        return self.draws

    def __call__(self, oracle, **_):
        return self.learn(oracle)


@cache
def fitted(seen):
    """The learner's answer, which depends only on the examples that it has seen."""
    return ProperDNFLearner()(cycle(seen).__next__, epsilon=0.5, delta=0.5)


def answers(graph, shrunk_by=1):
    """The exact chances that the decider says yes, with our proper learner."""
    data = TO_DNF.image(graph)
    epsilon = dnf.consistency_epsilon(examples=len(data))
    n = ProperDNFLearner().time_bound(d=data.features, epsilon=epsilon, delta=hardness.ALLOWED_MISS)

    def accepts(seen):
        return bool(Decider(TO_DNF, Learner(lambda _: fitted(seen))).decide(graph))

    yes = probability_by_seen_set(FiniteDistribution.uniform(data), n // shrunk_by, accepts)
    return FiniteDistribution({True: yes, False: 1 - yes})


@evidence(
    "audited",
    dnf.proper_learner_decides_colouring,
    scope=f'every graph of up to 3 vertices; refutes "a fiftieth of the sample"; {RESTS_ON}',
)
def test_a_yes_is_missed_at_most_one_time_in_three():
    assert all(dnf.proper_learner_decides_colouring(answers(g), g) for g in all_graphs(3))
    assert not dnf.proper_learner_decides_colouring(answers(K3, shrunk_by=50), K3)


@pytest.mark.deep
@evidence("exhaustive", dnf.proper_learner_decides_colouring, scope="every sample from K4")
def test_no_sample_from_a_no_is_accepted():
    assert dnf.proper_learner_decides_colouring(answers(K4), K4)


@effort(15)
@given(graphs(max_vertices=6), st.integers(0, 9))
def test_the_real_learner_colours_what_can_be_coloured(graph, seed):
    decision = Decider(TO_DNF, ProperDNFLearner(), repeats=2).decide(graph, seed=seed)
    assert bool(decision) == (coloured(graph) is not None)
    assert Colouring().verifies(graph, decision.witness) == bool(decision)


def test_a_learner_decides_satisfiability_through_the_whole_chain():
    decider = Decider(SatisfiabilityToColouring().then(TO_DNF), ProperDNFLearner())
    assert decider.decide(CNF(2, [[(0, False)], [(0, True), (1, True)]])).witness == (False, True)
    assert not decider(CNF(1, [[(0, False)], [(0, True)]]), random.Random(0))


def test_any_proper_learner_will_do():
    def train(oracle):
        route = ColouringToNetwork()
        return solve(route.target, {oracle() for _ in range(400)}).hypothesis

    decision = Decider(ColouringToNetwork(), Learner(train, draws=400)).decide(K3)
    assert sorted(decision.witness) == [0, 1, 2]


def test_the_learner_is_asked_for_the_stated_accuracy():
    asked = []

    class Recorder(Learner):
        def __call__(self, oracle, **given):
            asked.append(given)

    Decider(TO_DNF, Recorder(None)).decide(Graph(3, [(0, 1)]))
    assert asked == [{"epsilon": Fraction(1, 8), "delta": Fraction(1, 3)}]


class Impostor(DNF):
    def __call__(self, x):
        return sum(x) == 3


def raises(error):
    def learn(_):
        raise error

    return learn


def draws_for_ever(oracle):
    while True:
        oracle()


def hides_its_overrun(oracle):
    try:
        draws_for_ever(oracle)
    except BaseException:
        return TO_DNF.forward(K3, [0, 1, 2])


@evidence(
    "property",
    dnf.proper_learner_decides_colouring,
    scope="no yes to a no from learners that lie, raise or overrun",
)
@pytest.mark.parametrize(
    ("learner", "outcome"),
    [
        (Learner(lambda _: ColouringToDNF(4).forward(K4, range(4))), "rejected"),
        (Learner(lambda _: Impostor(4, [[]])), "rejected"),
        (Learner(lambda _: lambda x: sum(x) == 3), "rejected"),
        (Learner(lambda _: DNF(9, [[(8, True)]])), "rejected"),
        (Learner(lambda _: True), "rejected"),
        (Learner(lambda _: None), "rejected"),
        (ImproperDNFLearner(), "rejected"),
        (ProperDNFLearner(terms=4), "rejected"),
        (ProperDNFLearner(), "raised"),
        (Learner(raises(ZeroDivisionError())), "raised"),
        (Learner(raises(SystemExit(0))), "raised"),
        (Learner(draws_for_ever, draws="many"), "raised"),
        (Learner(draws_for_ever), "overran"),
        (Learner(hides_its_overrun), "overran"),
    ],
)
def test_no_learner_gets_a_yes_for_a_no(learner, outcome):
    decision = Decider(TO_DNF, learner, repeats=2).decide(K4)
    assert (bool(decision), decision.witness, decision.runs) == (False, None, (outcome,) * 2)
    assert len(decision.errors) == 2 * (outcome == "raised")


@evidence("property", dnf.proper_learner_decides_colouring, scope="nor from any DNF as an answer")
@given(dnfs(max_variables=6))
def test_no_formula_gets_a_yes_for_a_no(formula):
    assert not Decider(TO_DNF, Learner(lambda _: formula)).decide(WHEEL)


def test_the_time_bound_is_exact_and_an_overrun_voids_a_right_answer():
    def after(draws):
        right = TO_DNF.forward(K3, [0, 1, 2])
        return Learner(lambda oracle: [oracle() for _ in range(draws)] and right)

    assert Decider(TO_DNF, after(100)).decide(K3).runs == ("verified",)
    assert Decider(TO_DNF, after(101)).decide(K3).runs == ("overran",)
    assert Decider(TO_DNF, Learner(hides_its_overrun)).decide(K3).runs == ("overran",)


def test_a_learner_that_never_returns_is_stopped():
    before = set(threading.enumerate())

    def spins(_):
        while True:
            pass

    assert Decider(TO_DNF, Learner(spins), seconds=0.05).decide(K3).runs == ("overran",)
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


@evidence("exhaustive", dnf.every_dnf_is_a_cnf, scope="2 features")
def test_every_small_dnf_is_a_cnf():
    literals = list(product(range(2), (False, True)))
    terms = [[each for i, each in enumerate(literals) if code >> i & 1] for code in range(16)]
    assert all(dnf.every_dnf_is_a_cnf(DNF(2, each)) for each in product(terms, repeat=3))
    assert not dnf.every_dnf_is_a_cnf(DNF(4, [[(i, True)] for i in range(4)]))


@evidence("property", dnf.every_dnf_is_a_cnf, dnf.elimination_is_consistent)
@effort(60)
@given(dnfs(), st.data())
def test_fast_elimination_is_the_specified_one_and_is_consistent(target, data):
    d = target.variables
    sample = [(x, target(x)) for x in data.draw(st.lists(points(d), min_size=1, max_size=20))]
    fast, plain = ThreeCNF(sample), dnf.eliminate(d, sample)
    assert fast.formula() == plain
    assert all(fast(x) == plain(x) for x in product((0, 1), repeat=d))
    assert dnf.elimination_is_consistent(fast, target, sample)
    assert dnf.every_dnf_is_a_cnf(target)


def test_elimination_is_not_consistent_with_what_no_3_cnf_labels():
    target = DNF(4, [[(i, True)] for i in range(4)])
    sample = [(x, target(x)) for x in product((0, 1), repeat=4)]
    assert not dnf.elimination_is_consistent(ThreeCNF(sample), target, sample)


@pytest.mark.parametrize("learner", [ProperDNFLearner(), ImproperDNFLearner()])
def test_a_learner_draws_its_sample_size_and_learns(learner, monkeypatch):
    monkeypatch.setattr("pacimpl.reductions.sampling._BLOCK_ENTRIES", 100)
    target = DNF(7, [[(0, 1), (1, 0)], [(2, 1), (3, 1), (4, 0)], [(5, 0), (6, 0), (0, 0)]])
    uniform = FiniteDistribution.uniform(product((0, 1), repeat=7))
    oracle = SeededOracle(target, uniform, seed=0)
    assert risk(learner(oracle, epsilon=0.1, delta=0.05), target, uniform) < 0.1
    assert oracle.calls == learner.time_bound(d=7, epsilon=0.1, delta=0.05)
    assert oracle.calls == {ProperDNFLearner: 261, ImproperDNFLearner: 2651}[type(learner)]


def test_the_proper_learner_says_why_it_has_no_answer():
    data = dict(TO_DNF.image(WHEEL))
    for effort_allowed, cause in {10**6: "No 3-term DNF labels", 1: "gave up at effort=1"}.items():
        oracle = SeededOracle(data.get, FiniteDistribution.uniform(list(data)), seed=0)
        with pytest.raises(NoSolutionError, match=cause):
            ProperDNFLearner(effort=effort_allowed)(oracle, epsilon=0.03, delta=0.1)
    assert is_consistent(ThreeCNF(data.items()), data.items())


def test_threads_get_the_answers_of_one_thread():
    cases = list(product([TO_DNF, ColouringToNetwork()], [K3, K4, Graph(5, WHEEL.edges[:2])])) * 2
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda case: solve(*case), cases))
    assert together == [solve(*case) for case in cases]


def test_the_experiment_runs_and_the_manual_has_its_sample_sizes():
    *_, row = proper_and_improper.table(sizes=[50], seeds=1)
    page = (Path(__file__).parents[2] / "docs" / "reference/hardness.md").read_text("utf-8")
    assert "| 0 of 1 |" in row
    assert row.partition("0 of 1")[2] in page
