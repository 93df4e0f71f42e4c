"""Strategies for graphs and formulas.

Small random instances are nearly all yeses. So some are built round a reason to say no, and then
may lose one part of it, which leaves a yes that is hard to find.
"""

from itertools import combinations, product

from hypothesis import strategies as st

from pacspec.problems import CNF, Graph


@st.composite
def graphs(draw: st.DrawFn, max_vertices: int = 8) -> Graph:
    """Graphs without loops. Many hold a clique or a wheel, whole or short of one edge."""
    vertices = draw(st.integers(1, max_vertices) | st.just(max_vertices))
    order = draw(st.permutations(range(vertices)))
    pairs = list(combinations(order, 2))
    if not pairs:
        return Graph(vertices, [])
    hub, *rim = order[: draw(st.integers(min(vertices, 4), min(vertices, 6)))]
    wheel = [(hub, i) for i in rim] + [(i, j) for i, j in zip(rim, rim[1:] + rim[:1], strict=True)]
    planted = draw(st.sampled_from([wheel, list(combinations([hub, *rim[:4]], 2)), []]))
    others = draw(st.lists(st.sampled_from(pairs), max_size=2 * vertices))
    edges = planted[draw(st.integers(0, 1)) :] + others
    return Graph(vertices, [(i, j) for i, j in edges if i != j])


@st.composite
def formulas(draw: st.DrawFn, max_variables: int = 5, max_width: int = 3) -> CNF:
    """CNFs whose clauses may be short or repeat a variable. Many hold every clause on a few
    variables, or all of those but one."""
    variables = draw(st.integers(1, max_variables))
    indices = st.integers(0, variables - 1)
    clause = st.lists(st.tuples(indices, st.booleans()), min_size=1, max_size=max_width)
    core = draw(st.lists(indices, unique=True, min_size=1, max_size=min(max_width, 3)))
    signs = product((False, True), repeat=len(core))
    every = draw(st.permutations([list(zip(core, each, strict=True)) for each in signs]))
    planted = draw(st.sampled_from([every, every[1:], []]))
    return CNF(variables, planted + draw(st.lists(clause, max_size=6)))
