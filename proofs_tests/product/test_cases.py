"""Choosing, recoding, counting and joining rows, from files and from arrays."""

import csv
import json
from collections import Counter
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacimpl.tables import (
    TableOptions,
    cases_of,
    cluster_codes,
    delimited,
    read_again,
    read_cases,
    read_table,
    sample,
)
from pacspec import ArgumentError, DataError, PacspecError, TooLargeError
from proofs_tests.effort import effort

PAIR = {"truth": "t", "prediction": "p"}


def tally(cases, *roles):
    """How many rows have each combination of cells."""
    columns = [np.array(cases.cells[x].values)[cases.cells[x].codes] for x in roles or cases.cells]
    found = Counter()
    for *cells, count in zip(*columns, cases.counts.tolist(), strict=True):
        found[tuple(map(str, cells))] += count
    return found


def write(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header.split(), *rows])
    return str(path)


def read(path, roles=PAIR, baseline_file=None, **options):
    return read_cases(path, roles, TableOptions(**options), files={"baseline": baseline_file})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cases")


LABELS = st.sampled_from(["a", "b", "é", "x, y", "7"])
ROWS = st.lists(st.tuples(LABELS, LABELS, LABELS, LABELS), min_size=1, max_size=25)
GROUPED = PAIR | {"group": ["g", "h"]}


@effort(12)
@given(ROWS, st.randoms())
def test_a_file_its_arrays_its_counts_and_any_order_give_the_same_cases(folder, rows, random):
    from_file = read(write(folder / "rows.csv", "t p g h", rows), GROUPED)
    assert tally(from_file, "truth", "prediction") == Counter(row[:2] for row in rows)
    assert len(from_file.counts) == len(set(rows))

    t, p, g, h = zip(*random.sample(rows, len(rows)), strict=True)
    from_arrays = cases_of({"truth": t, "prediction": np.array(p), "group": {"g": g, "h": h}})
    counts = [(*row, count) for row, count in Counter(rows).items()] + [("z", "z", "z", "z", 0)]
    counted = read(write(folder / "counts.csv", "t p g h n", counts), GROUPED, count="n")
    t, p, g, h, n = zip(*counts, strict=True)
    weighted = cases_of({"truth": t, "prediction": p, "group": pd.DataFrame({0: g, 1: h})}, n)
    assert tally(from_file) == tally(from_arrays) == tally(counted) == tally(weighted)
    assert "z" not in counted.cells["truth"].values


@effort(12)
@given(ROWS, LABELS, st.dictionaries(LABELS, LABELS, max_size=3))
def test_where_and_map_do_what_a_loop_does_and_can_be_asked_again(folder, rows, left_out, new):
    path = write(folder / "rows.csv", "t p g h", [*rows, ("a", "b", "kept", "")])
    cases = read(path, where=[f"g!={left_out}"], map=[f"p:{x}={y}" for x, y in new.items()])
    kept = [row for row in [*rows, ("a", "b", "kept", "")] if row[2] != left_out]
    assert tally(cases) == Counter((t, new.get(p, p)) for t, p, *_ in kept)
    assert tally(read_again(path, json.loads(json.dumps(cases.record())))) == tally(cases)


@effort(12)
@given(ROWS, st.randoms())
def test_a_join_pairs_the_right_rows_or_refuses(folder, rows, random):
    numbered = [(f"case {i}", *row[:3]) for i, row in enumerate(rows)]
    shuffled = random.sample(numbered, len(rows))
    new = write(folder / "new.csv", "text t p", [row[:3] for row in numbered])
    old = write(folder / "old.csv", "Text p", [(row[0], row[3]) for row in shuffled])
    both = [(i, "new", t, p) for i, t, p, _ in numbered] + [
        (i, "old", t, b) for i, t, _, b in shuffled
    ]
    long = write(folder / "long.csv", "text model t p", both)
    roles, right = PAIR | {"baseline": "p"}, Counter(row[:3] for row in rows)
    for path, other, models in [(new, old, []), (long, None, ["model=old"])]:
        assert tally(read(path, roles, other, baseline_where=models, id="text")) == right
        if shuffled == numbered:
            assert tally(read(path, roles, other, baseline_where=models)) == right
        else:
            with pytest.raises(DataError, match="cannot be joined by line"):
                read(path, roles, other, baseline_where=models)


def test_the_sample_of_a_long_file_holds_the_rows_that_arrays_would_give(folder, monkeypatch):
    monkeypatch.setattr(sample, "_MAX_ROWS", 600)
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 5000)
    rows = np.c_[np.random.default_rng(0).integers(3, size=(5000, 2)), np.arange(5000)]
    from_file = read(write(folder / "long.csv", "t p x", rows))
    from_arrays = cases_of({"truth": rows[:, 0], "prediction": rows[:, 1]}, others=rows[:, 2:])
    for cases in (from_file, from_arrays):
        [kept] = (each.astype(int) for each in cases.sample.others.values())
        assert kept.tolist() == [*range(256), *range(4096, 4352)]
        values, codes = cases.cells["prediction"]
        assert (np.array(values, int)[codes[cases.sample.entries]] == rows[kept, 1]).all()


class Ward:
    def __repr__(self):
        return "a ward"


def test_groups_and_clusters_are_any_hashable_values():
    one, other = Ward(), Ward()
    values = [one, other, one, ("a", 1), ("a", 1), date(2020, 1, 2), frozenset([1]), 1, 1.0]
    assert cluster_codes(values).tolist() == [0, 1, 0, 2, 2, 3, 4, 5, 5]
    assert cluster_codes([("a, b", "c"), ("a", "b, c")]).tolist() == [0, 1]
    assert cluster_codes({"x": ["a, b", "a"], "y": ["c", "b, c"]}).tolist() == [0, 1]
    for bad in ([1, None], [1.0, np.nan], [("a", None)], pd.to_datetime(["2020", None])):
        with pytest.raises(DataError, match="no cluster in row"):
            cluster_codes(bad)
    with pytest.raises(DataError, match="hashable"):
        cluster_codes([{1}, {2}])


def test_the_population_is_put_in_words():
    options = TableOptions(
        where=["a=1", "a=2", "b!=x", "b!=", "model=new"],
        baseline_where=["model=old"],
        map=["<=5=0"],
    )
    assert options.population == "a is 1 or 2 and b is not x and is not empty"
    assert options.pairing.endswith("model is old, and the new model those where model is new")
    assert options.recoding == "<=5 is read as 0"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"map": ["1=0", "2=1"]}, "Say which is meant"),
        ({"map": ["2=0", "2=1"]}, "two different values"),
        ({"map": ["2"]}, "FROM=TO"),
        ({"where": ["n>=2"]}, "COL!=VALUE"),
        ({"where": ["t=1", "t!=1"]}, "No row"),
        ({"count": "w"}, "row 3 holds '0.5'"),
        ({"count": "p"}, "both name the column"),
        ({"assume": ["all"]}, "no check 'all'"),
        ({"baseline_where": ["n=1"]}, "comparison"),
        ({"id": ["n", "nothing"]}, "no column 'nothing'"),
        ({"sheet": "a"}, "no sheets"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused(folder, options, cause):
    path = write(folder / "small.csv", "t p n w", [(0, 1, 3, 1), (1, 2, 4, 0.5)])
    with pytest.raises(PacspecError, match=cause):
        read(path, **options)


@pytest.mark.parametrize("options", [{"separator": ";"}, {"header": False}])
def test_an_option_for_another_format_is_refused(folder, options):
    (folder / "one.json").write_text('[{"t": 1, "p": 1}]')
    with pytest.raises(DataError, match="leave out --"):
        read(folder / "one.json", **options)
    with pytest.raises(ArgumentError, match="--similar-labels"):
        read(folder / "one.json", {"correct": "p"}, similar_labels="same")


def test_counts_are_limited_and_serve_a_whole_table_too(folder):
    path = write(folder / "counts.csv", "x y n", [(1, "A", 2), (2, "B", 0), (3, "C", 1)])
    table = read_table(path, ["y"], TableOptions(count="n", map=["C=A"]))
    assert [each.cells for each in table.columns] == [["1", "1", "3"], ["A", "A", "C"]]
    assert table.labels("y") == ["A"] * 3
    with pytest.raises(TooLargeError):
        read(write(folder / "huge.csv", "t p n", [(1, 1, 10**10)] * 2), count="n")


def test_keyed_json_is_joined_by_its_keys(folder):
    solved = {f"task-{i}": {"ok": i < 3} for i in range(8)}
    (folder / "new.json").write_text(json.dumps(solved))
    (folder / "old.json").write_text(json.dumps(dict(reversed(solved.items()))))
    listed = write(folder / "old.csv", "task ok", [(k, v["ok"]) for k, v in solved.items()][::-1])
    roles = {"correct": "ok", "baseline": "ok"}
    by_key = read(folder / "new.json", roles, str(folder / "old.json"))
    assert tally(by_key) == {("true", "true"): 3, ("false", "false"): 5}
    assert tally(read(folder / "new.json", roles, listed, id="task"))["true", "True"] == 3
    with pytest.raises(DataError, match="cannot be joined by line"):
        read(folder / "new.json", roles, listed)


def test_only_what_describes_a_case_must_agree_in_a_join(folder):
    roles, rows = PAIR | {"baseline": "p"}, [(i // 2, i % 2, "ab"[i < 3], "a", i) for i in range(8)]
    new = write(folder / "new.csv", "q turn t p ms", rows)
    slower = write(folder / "old.csv", "q turn t p ms", [(*row[:4], row[4] + 3) for row in rows])
    assert read(new, roles, slower).n == read(new, roles, slower, id=["q", "turn"]).n == 8
    with pytest.raises(DataError, match="repeat --id"):
        read(new, roles, slower, id="q")
    other = write(
        folder / "old.csv",
        "q turn t p",
        [(q, turn, "c", p) for q, turn, _, p, _ in rows[:1]] + [row[:4] for row in rows[1:]],
    )
    for ids in ([], ["q", "turn"]):
        with pytest.raises(DataError, match="differ in 't'"):
            read(new, roles, other, id=ids)
