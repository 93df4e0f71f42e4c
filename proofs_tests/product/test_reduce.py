"""`pacspec reduce`, its reader, and what the reductions' functions do with bad input."""

import bz2
import contextlib
import gzip
import io
import json
import lzma
import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacimpl.reductions import (
    Decider,
    ImproperDNFLearner,
    ProperDNFLearner,
    ThreeCNF,
    dimacs,
    read_dimacs,
    solve,
)
from pacspec import DataError, PacspecError, TooLargeError, consistency, reductions
from pacspec.consistency import DNF, Dataset, DNFConsistency, HalfspaceConsistency
from pacspec.problems import CNF, Colouring, Graph, Satisfiability
from pacspec.testing.instances import formulas, graphs
from proofs_tests.effort import effort

PATH, PATH_TEXT = Graph(3, [(0, 1), (1, 2)]), "p edge 3 2\ne 1 2\ne 2 3\n"
PAIR, PAIR_TEXT = CNF(2, [[(0, 0)], [(0, 1), (1, 1)]]), "p cnf 2 2\n-1 0\n1 2 0\n"


def text_of(instance):
    if isinstance(instance, Graph):
        lines = [f"e {i + 1} {j + 1}" for i, j in instance.edges]
        return "\n".join([f"p edge {instance.vertices} {len(lines)}", *lines])
    lines = [" ".join(f"{(i + 1) * (2 * v - 1)}" for i, v in c) + " 0" for c in instance.clauses]
    return "\n".join([f"p cnf {instance.variables} {len(lines)}", *lines])


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "instance"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return save


@pytest.mark.parametrize(
    ("content", "instance"),
    [
        ("c FILE: x\nc\n\np col 3 2\nc between\ne 1 2\n\n  e\t3  2", PATH),
        ("p edge 3 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", PATH),
        ("p edge 3 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", PATH),
        ("p edge 3 4\ne 1 2\ne 2 3\n", PATH),
        ("% title\n# more\nP EDGES 3 2\nn 1 7\nE 1 2 5\ne 2 3 1\n\x1a", PATH),
        (PATH_TEXT.replace("\n", "\r"), PATH),
        (PATH_TEXT.replace("\n", "\r\n").encode("utf-8-sig"), PATH),
        (PATH_TEXT.encode("utf-16"), PATH),
        (f"c Erdős\x85e 1 3\u2028e 1 3\n{PATH_TEXT}", PATH),
        (f"c Grötzsch\n{PATH_TEXT}".encode("cp1252"), PATH),
        *((each.compress(PAIR_TEXT.encode()), PAIR) for each in (gzip, bz2, lzma)),
        ("c\np cnf 2  2 \n -1 0\n1 2 0\n%\n0\n\n", PAIR),
        ("p cnf 2 2\n-1\n0 1\nc inside\n2\n0", PAIR),
        ("p cnf 2 2\n-1 0 +1 2", PAIR),
        ("p cnf 0 0", CNF(0, [])),
    ],
    ids=lambda _: "",
)
def test_files_are_read_as_the_benchmark_sets_write_them(saved, content, instance):
    assert read_dimacs(saved(content)) == instance


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it has no line 'p edge"),
        ("c\ne 1 2", "line 2: expected 'p edge"),
        ("p wcnf 2 2", "line 1: expected"),
        ("p edge 0 0", "line 1: a graph needs at least one vertex"),
        ("p edge 3 -1", "line 1: a count is negative"),
        ("p edge 3 1\n\ne 0 1", "line 3: vertex 0 is not one of 1 to 3"),
        ("p edge 3 1\r\ne 1 4", "line 2: vertex 4"),
        ("p edge 3 1\ne 1", "line 2: expected 'e VERTEX VERTEX'"),
        ("p edge 3 1\ne 1 2.0", "line 2: '2.0' is not a whole number"),
        ("p edge 3 1\ne 1 \x1b[2J", r"line 2: '\x1b[2J' is not"),
        ("p edge 3 3\ne 1 2", "line 1: 3 edges are announced, but 1 are listed"),
        ("p edge 3 1\ne 1 2\ne 2 3", "line 1: 1 edges are announced, but 2"),
        (PATH_TEXT * 2, "line 4: expected 'e VERTEX"),
        ("p cnf 2 1\n1 -3 0", "line 2: variable 3 is not one of 1 to 2"),
        ("p cnf 2 2\n1 2 0", "line 1: 2 clauses are announced, but 1 are listed"),
        ("p cnf 2 1\n1 0\n0", "line 3: there are more clauses than the 1 of line 1"),
        ("p cnf 2 1\n1_0 0", "line 2: '1_0' is not"),
        ("p cnf 2 1\n" + "9" * 5000, "line 2: '999"),
        ("p edge 99999999999 0", "line 1: there may be at most 1,000,000 vertices"),
        ("p cnf 1 99999999999", "line 1: there may be at most"),
        (gzip.compress(PATH_TEXT.encode())[:-9], "ended before"),
        (gzip.compress(bytes(dimacs.MAX_BYTES + 1), 1), "larger than 32 MiB"),
        ("p edge 100000 0", "over the limit of 1,000,000,000 cells"),
    ],
    ids=lambda _: "",
)
def test_a_bad_file_is_refused_with_its_line(run, saved, content, cause):
    status, output, errors = run("reduce", saved(content), "--to", "dnf")
    assert (status, output) == (2, "")
    assert cause in errors
    assert len(errors) < 400


@effort(150)
@given(graphs() | formulas(), st.data())
def test_a_damaged_file_is_read_or_refused(instance, data):
    content = text_of(instance).encode()
    assert dimacs.parse(content) == (instance, [])
    debris = st.binary(max_size=3) | st.sampled_from([b"\n", b" 0", b"-", b"%", b"c", b"9" * 30])
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(content)))
        content = content[:at] + data.draw(debris) + content[at + data.draw(st.integers(0, 4)) :]
    with contextlib.suppress(PacspecError):
        assert isinstance(dimacs.parse(content)[0], Graph | CNF)


def test_the_learning_problem_is_written_as_csv(run, saved, tmp_path, monkeypatch):
    table = "x1,x2,x3,label\n0,1,1,1\n1,0,1,1\n1,1,0,1\n0,0,1,0\n1,0,0,0\n"
    assert run("reduce", saved(PATH_TEXT), "--to", "dnf") == (0, table, "")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(PATH_TEXT.encode())))
    assert run("reduce", "-", "--to", "dnf") == (0, table, "")

    target = tmp_path / "out.csv"
    assert run("reduce", saved(PAIR_TEXT), "--to", "network", "-o", str(target))[0] == 0
    route = reductions.SatisfiabilityToColouring().then(reductions.ColouringToNetwork())
    rows = [[*x, y] for x, y in route.image(PAIR)]
    assert np.loadtxt(target, delimiter=",", skiprows=1).tolist() == rows
    fields = json.loads(run("reduce", saved(PAIR_TEXT), "--to", "network", "--json")[1])
    assert (fields["rows"], fields["columns"][-4:]) == (rows, ["x19", "a", "b", "label"])


@pytest.mark.parametrize("to", ["dnf", "network"])
def test_solving_gives_a_verdict_and_a_witness_in_order(run, saved, to):
    def solved(instance, *options):
        words = ["reduce", saved(text_of(instance)), "--to", to, "--solve", "--json", *options]
        status, output, _ = run(*words)
        return status, json.loads(output)["verdict"], json.loads(output)["witness"]

    k4 = Graph.complete(4)
    assert solved(PAIR) == solved(PAIR, "--colours", "4") == (0, "yes", [False, True])
    assert solved(CNF(0, [])) == (0, "yes", [])
    assert solved(k4) == solved(CNF(1, [[]])) == (1, "no", None)
    assert solved(k4, "--effort", "1e1") == (3, "unknown", None)
    assert Colouring(4).verifies(k4, solved(k4, "--colours", "4")[2])
    assert Colouring(2).verifies(PATH, solved(PATH, "--colours", "2")[2])


def test_a_loop_is_a_no_that_names_its_line(run, saved):
    status, output, _ = run("reduce", saved("p edge 2 1\ne 2 2"), "--to", "dnf", "--solve")
    assert (status, output.splitlines()[0]) == (1, "no")
    assert "Line 2 joins a vertex to itself" in output


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--colours 2", "--colours must be a whole number from 3"),
        ("--effort 5", "needs --solve"),
        ("--solve --effort 0.5", "effort must be a whole number"),
        ("--solve -o -", "Give --output a file"),
        ("--solve --colours 6 -o {}.csv", "at most 5 hidden units"),
        ("-o {}", "would overwrite"),
        ("-o {}/below", "Cannot write"),
    ],
)
def test_a_bad_option_changes_nothing(run, saved, tmp_path, options, cause):
    path = saved(PAIR_TEXT)
    words = [word.format(path) for word in options.split()]
    status, _, errors = run("reduce", path, "--to", "network", *words)
    assert (status, cause in errors) == (2, True), errors
    assert [each.read_text() for each in tmp_path.iterdir()] == [PAIR_TEXT]


def test_an_answer_that_fails_its_verifier_is_no_yes(monkeypatch):
    monkeypatch.setattr("pacimpl.reductions.solving.consistent_dnf", lambda *_: DNF(3, [[]]))
    assert solve(reductions.ColouringToDNF(), PATH).verdict == "unknown"


def test_arrays_and_extreme_numbers_are_examples_too():
    X = np.array([[0, 1], [1, 0], [1, 1]], dtype=bool)
    assert solve(DNFConsistency(2), zip(X, np.array([1, 1, -1]), strict=True)).verdict == "yes"
    line = [((5e-324,), True), ((0.0,), False), ((10**5000,), False)]
    assert [solve(HalfspaceConsistency(k), line).verdict for k in (1, 2)] == ["no", "yes"]
    with pytest.raises(DataError, match="A label must"):
        Dataset.of([((0,), 10**5000)])
    with pytest.raises(DataError, match="0 or 1"):
        solve(DNFConsistency(), line)


def test_sizes_past_a_limit_are_refused():
    for call in (
        lambda: Graph.complete(10**5),
        lambda: reductions.SatisfiabilityToColouring().image(CNF(10**6, [])),
        lambda: reductions.OneMoreColour().image(Graph(10**6, [])),
        lambda: reductions.HalfspacesToNetwork().image(
            reductions.ColouringToDNF().image(Graph(10**4, []))
        ),
        lambda: solve(reductions.ColouringToDNF(100), Graph(100, combinations(range(100), 2))),
        lambda: ThreeCNF([((0,) * 501, True)]),
        lambda: ImproperDNFLearner()(lambda: ((0,) * 400, True), epsilon=0.01, delta=0.1),
    ):
        with pytest.raises(TooLargeError):
            call()


HOSTILE = [
    *(None, math.nan, math.inf, -1, 10**5000, 2.5, "ab", "a\0", b"", [], {}, object(), [None]),
    *([(None, None)], [[(0, "x")]], [((math.nan,), 1)], [((0,), 2)], [((0,), 1), ((0, 1), 1)]),
    *(np.zeros((3, 2)), [((0,), np.ones(2))], [[(0, np.ones(2))]], {5: 1}),
]
_REDUCTIONS = [getattr(reductions, name) for name in reductions.__all__ if name != "Reduction"]
_SOURCES = {Colouring: PATH, Satisfiability: PAIR, HalfspaceConsistency: [((0,), True)]}


def _calls(v):
    yield from (lambda: Graph(v, []), lambda: Graph(2, v), lambda: Graph.complete(v))
    for kind in (CNF, DNF):
        yield from (lambda k=kind: k(v, []), lambda k=kind: k(2, v), lambda k=kind: k(2, [[]])(v))
    yield from (lambda: Dataset.of(v), lambda: consistency.Intersection(v), lambda: read_dimacs(v))
    for kind in _REDUCTIONS:
        each = kind()
        good = _SOURCES[type(each.source)]
        yield from (lambda e=each: e.image(v), lambda e=each: e.then(v))
        yield from (lambda e=each, g=good: e.forward(g, v), lambda e=each, g=good: e.back(g, v))
        yield lambda e=each: e.target.verifies(v, v)
        if kind is not reductions.SatisfiabilityToColouring:
            yield lambda k=kind: k(v)
    problem, learner, sample = DNFConsistency(), ProperDNFLearner(), [((0,), True)]
    yield from (lambda: solve(v, PATH), lambda: solve(problem, v))
    yield lambda: solve(problem, sample, effort=v)
    yield from (lambda: ThreeCNF(v), lambda: ThreeCNF(sample)(v), lambda: ProperDNFLearner(v))
    for one in (learner, ImproperDNFLearner()):
        yield lambda one=one: one(v, epsilon=0.5, delta=0.5)
        yield lambda one=one: one(lambda: v, epsilon=0.5, delta=0.5)
        yield lambda one=one: one(lambda: sample[0], epsilon=v, delta=0.5)
    yield from (lambda: Decider(v, learner), lambda: Decider(problem, v))
    yield from (lambda: Decider(problem, learner, v), lambda: Decider(problem, learner)(sample, v))
    yield lambda: Decider(problem, learner, seconds=v).decide(sample, seed=v)


@pytest.mark.parametrize("value", HOSTILE, ids=lambda _: "")
def test_a_hostile_value_ends_in_an_answer_or_our_own_error(value):
    for call in _calls(value):
        with contextlib.suppress(PacspecError):
            call()
