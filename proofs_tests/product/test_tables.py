import contextlib
import csv
import gzip
import io
import json
import math
from collections import Counter
from unittest import mock

import openpyxl
import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pyarrow import parquet

from pacimpl import progress
from pacimpl.tables import (
    TableOptions,
    agreement,
    cases_of,
    delimited,
    label_key,
    read_cases,
    read_table,
    write_csv,
)
from pacimpl.tables.header import HEAD_ROWS
from pacspec import DataError, PacspecError
from proofs_tests.effort import effort

PLAIN = "truth,prediction,score\ncafé,café,1\ntea,tea,2\nmilk,café,3\nmilk,milk,4\n"
ROWS = list(csv.reader(PLAIN.splitlines()))


def workbook(**sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def columnar(**columns):
    file = io.BytesIO()
    parquet.write_table(pa.table(columns), file)
    return file.getvalue()


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        (tmp_path / "table").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "table"

    return saved


@pytest.fixture
def certified(run, saved):
    def certified(content, *options):
        is_named = "--truth" in options or "--correct" in options
        columns = [] if is_named else ["--truth", "truth", "--prediction", "prediction"]
        return json.loads(run("certify", str(saved(content)), *columns, *options, "--json")[1])

    return certified


SAME_TABLE = {
    "plain": PLAIN,
    **{name: PLAIN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    **{repr(each): PLAIN.replace(",", each) for each in (";", "\t", "|", " ", "   ", ", ", " ; ")},
    **{repr(each): PLAIN.replace("\n", each) for each in ("\r\n", "\r", "\n\n", ",\n")},
    "gzip": gzip.compress(PLAIN.encode()),
    "declared separator": "sep=;\n" + PLAIN.replace(",", ";"),
    "titles": "Results, March\n\nmodel,version 2\n,,\n" + PLAIN + ",,\n",
    "padded header": PLAIN.replace("truth,prediction", " TRUTH , Prediction"),
    "padded quotes": PLAIN.replace("tea,tea", '"tea" , "tea" '),
    "separate accent": PLAIN.replace("é", "e\u0301", 1),
    "joined files": PLAIN.replace("tea,tea", "\ufefftruth,prediction,score\ntea,tea"),
    "units": PLAIN.replace("score\n", "score\n-,-,[kg]\n"),
    "totals": PLAIN + "Total,,10\n",
    "bare units": PLAIN.replace("score\n", "score\n,,kg\n"),
    "totals and means": PLAIN + "Total,,10\nMean:,,2.5\n",
    "markdown": "| truth | prediction |\n|---|:-:|\n" + "| a | a |\n" * 3 + "| a | b |\n",
    "boxed": "+--+--+\n|truth|prediction|\n+--+--+\n" + "|a|a|\n" * 3 + "|a|b|\n+--+--+\n",
    "dashes as labels": "truth,prediction\n---,+++\n---,---\n+++,+++\n---,---\n",
    "total as text": "word,truth,prediction,note\nsum,0,1,\nmean,1,1,\nx,1,1,\ny,0,0,\n",
    "numpy header": "# " + PLAIN,
    "end-of-file mark": PLAIN + "\x1a",
    "padded inner quotes": PLAIN.replace("3", '"a ""b""" '),
    "code fence": f"```csv\n{PLAIN}```\n",
    "zero byte": PLAIN.replace("tea,tea", "tea\0,tea"),
    "decimal commas": "truth;prediction\n1;1,0\n0;0,0\n1;0,0\n-1;-1,00\n",
    "numbers": "truth,prediction\n1,1.0\n0,-0.0\n1,0\n2,2.000000e+00\n",
    "accountancy": 'truth,prediction\n(1),(1.0)\n1-,-1.0\n1,-1\n"1,200","1,200.0"\n',
    "truth values": "truth,prediction\n1,True\n0,FALSE\n1,false\ntrue,TRUE\n",
    "signs as labels": "truth,prediction\n-,-\n+,+\n+,-\n-,-\n",
    "two styles": "truth,prediction\nCAT,cat\nHOT DOG,hotdog\nCAT,hotdog\n07,7\n",
    "unquoted tabs": 'text\ttruth\tprediction\n"Hi" I said\t1\t1\n"a\t1\t0\nb"\t0\t0\nc\t0\t0\n',
    "swallowing tabs": 'text\ttruth\tprediction\nHi\t1\t1\n"a\t1\t0\nb"\t0\t0\nc\t0\t0\n',
    "long text": PLAIN.replace("3", '"' + "word\n" * 50_000 + '"'),
    "xlsx": workbook(notes=[["Read me"]], data=[["Results"], [], *([None, *row] for row in ROWS)]),
    "parquet": columnar(truth=[1, 0, 1, 2], prediction=[1.0, 0.0, 0.0, 2.0]),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_table_is_read_as_people_save_it(certified, form):
    answer = certified(SAME_TABLE[form])
    assert (answer.get("errors"), answer.get("n")) == (1, 4), answer


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("titles", "title: rows 1, 3"),
        ("titles", "empty: row 10"),
        ("joined files", "header: row 3"),
        ("units", "columns: row 2"),
        ("totals", "totals: row 6"),
        ("totals and means", "totals: rows 6, 7"),
        ("markdown", "ruled line: row 2"),
        ("cp1252", "read as cp125"),
        ("two styles", "count as the same"),
        ("xlsx", "'data' was read"),
    ],
)
def test_every_liberty_taken_is_noted(certified, form, note):
    assert note in " ".join(certified(SAME_TABLE[form])["notes"])


def test_quotation_marks_that_may_hide_rows_are_noted(certified):
    answer = certified(SAME_TABLE["swallowing tabs"].replace("\t", ","))
    assert "Lines 3 to 4 were read as one row" in answer["notes"][0]


REFUSED = {
    "no true label in row 5": "Title\n\n" + PLAIN.replace("tea,tea", " ,tea"),
    "no true label in rows 6, 7, 8, 9, 10 and 2 more": PLAIN + ",tea\n" * 7,
    "no true label in row 6": PLAIN + ",,5\n",
    "no true label in row 3": columnar(prediction=[1, 1], truth=[1.0, math.nan]),
    "row 6 has 4 cells": PLAIN + "tea,tea,1,5\n",
    "line 3 has a stray quotation mark": PLAIN.replace("tea,tea", '"tea,tea'),
    "row 6 looks like a row of totals": PLAIN + "Total,4,10\n",
    "row 4 looks like a row of totals": "word,truth,prediction,note\nx,0,1,\ny,1,1,\nsum,0,1,\n",
    "no true label in row 2": PLAIN.replace("score\n", "score\n,,7\n"),
    "Give its separator": PLAIN.replace(",", "~"),
    "columns 1 and 3": PLAIN.replace("score", "truth"),
    "Did you mean predictions": PLAIN.replace("prediction", "predictions"),
    "differ only by case": PLAIN + "Café,café,5\n",
    "'1.1' (row 2) and '1.10' (row 3)": "truth,prediction\n1.1,1.1\n1.10,1.1\n",
    "not a score": "truth,prediction\n1,0.93\n0,0.2\n1,1.0\n",
    "no rows": "truth,prediction\n",
    "it is empty": "",
    "Choose with --sheet from: 'train', 'test'": workbook(train=ROWS, test=ROWS),
    "is not an xlsx workbook": SAME_TABLE["xlsx"][:-200],
    "is not a Parquet file": SAME_TABLE["parquet"][:-20],
    "ended before": SAME_TABLE["gzip"][:-9],
    "old or locked Excel": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_counted_is_named(certified, cause):
    assert cause in certified(REFUSED[cause])["error"]


@pytest.mark.parametrize("names", ["01", "ab"])
def test_an_error_that_looks_like_the_header_is_counted(certified, names):
    text = "{0},{1}\n{0},{0}\n{0},{1}\n{1},{1}\n{0},{1}\n".format(*names)
    answer = certified(text, "--truth", names[0], "--prediction", names[1])
    assert (answer["errors"], answer["n"]) == (2, 4)


def test_a_row_of_numbers_is_not_silently_the_header(certified):
    positions = ["--truth", "0", "--prediction", "1"]
    assert "has no column '0'" in certified("1,1\n0,1\n0,0\n", *positions)["error"]
    assert "holds only numbers: row 1" in certified("0,1\n1,1\n0,0\n", *positions)["notes"][1]


@pytest.mark.parametrize(
    ("encoding", "name", "label"),
    [("cp1250", "Třída", "kočka"), ("cp1254", "sınıf", "kuş"), ("gbk", "真实", "猫")],
)
def test_the_name_of_a_column_shows_the_code_page(saved, encoding, name, label):
    table = read_table(saved(f"x;{name}\n1;{label}\n".encode(encoding)), [name.lower()])
    assert table.labels(name) == [label]


def test_a_terminal_gets_a_progress_bar_that_stays_out_of_the_answer(run, saved, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    words = ["certify", str(saved(PLAIN)), "--truth", "truth", "--prediction", "prediction"]
    for is_terminal in (True, False):
        monkeypatch.setattr("rich.console.Console.is_terminal", is_terminal)
        _, output, errors = run(*words, "--json")
        assert json.loads(output)["n"] == 4
        assert ("Reading row 5" in errors and "100%" in errors) if is_terminal else not errors


def test_options_settle_what_the_file_leaves_open(certified):
    letters = "truth,prediction\na,A\nA,A\n"
    assert certified(letters, "--similar-labels", "same")["errors"] == 0
    assert certified(letters, "--similar-labels", "different")["errors"] == 1
    assert certified(workbook(train=ROWS, test=ROWS[:3]), "--sheet", "Test")["n"] == 2
    old_mac = "truth,prediction\nx,x\nx,café\n".encode("mac_roman")
    assert "'café'" in certified(old_mac, "--encoding", "mac_roman")["warnings"][0]
    assert "no encoding" in certified(PLAIN, "--encoding", "hex")["error"]


def test_rows_are_counted_and_named_far_into_a_file(certified):
    long = "truth,prediction,text\n" + f"a,a,{'x' * 100}\nb,a,\n" * 11_000
    answer = certified((long + "é,é,\n").encode("cp1252"))
    assert (answer["errors"], answer["n"]) == (11_000, 22_001)
    assert "row 22002." in certified(long + ",a,\n")["error"]


def test_cells_far_into_a_file_stay_as_written(certified, monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 1)
    text = "truth,prediction\n" + "007,7\n1.10,1.1\n7,7\n" * 200
    assert certified(text, "--similar-labels", "different")["errors"] == 400


@given(
    st.lists(st.tuples(*[st.text("abé", min_size=1, max_size=20)] * 2), min_size=1, max_size=4),
    st.integers(0, 3 * HEAD_ROWS),
)
@example([("a" * 16 + "a", "a" * 16 + "b"), ("a" * 8 + "a", "a" * 8 + "b")], 2 * HEAD_ROWS)
def test_cells_are_whole_however_much_longer_than_the_first(tmp_path_factory, late, short):
    rows = [("a", "b")] * short + late + [("b", "b")] * HEAD_ROWS
    path = tmp_path_factory.getbasetemp() / "longer.csv"
    path.write_text("truth,said\n" + "".join(f"{x},{y}\n" for x, y in rows), encoding="utf-8")
    options = TableOptions(header=True, encoding="utf-8")
    with mock.patch.object(delimited, "_BLOCK_CHARACTERS", 1):
        cases = read_cases(path, {"truth": "truth", "prediction": "said"}, options)
    columns = [[values[i] for i in codes] for values, codes in cases.cells.values()]
    assert dict(zip(zip(*columns, strict=True), cases.counts, strict=True)) == Counter(rows)


def test_the_number_of_labels_is_limited(certified, monkeypatch):
    monkeypatch.setattr(agreement, "_MAX_LABELS", 2)
    assert "than the limit" in certified(PLAIN)["error"]


@pytest.mark.parametrize(
    ("one", "other"),
    [("1", "-1"), ("007", "7"), ("0e12", "0e34"), ("1,000", "1"), ("1.5", "1"), ("1²", "12"),
     (str(2**53), str(2**53 + 1)), ("a", "A"), ("1,200.5", "1,200")],
)  # fmt: skip
def test_labels_that_may_differ_do_not_simply_agree(one, other):
    assert label_key(one) != label_key(other)


@pytest.mark.parametrize(
    "text",
    [
        'x,y\n"1,234.5",0.5\n"-2,000",\n',
        "x;y\n1.234,5;0,5\n-2.000;NA\n",
        "x;y\n1\u00a0234,5;5E-1\n−2 000;?\n",
        "x\ty\n1.2345e3\t.5\n(2000)\tn/a\n",
    ],
)
def test_numbers_are_read_with_either_decimal_mark(saved, text):
    x, y = read_table(saved(text)).columns
    assert (x.kind, x.values.tolist(), y.values[0]) == ("numeric", [1234.5, -2000], 0.5)
    assert math.isnan(y.values[1])


def test_a_number_with_two_readings_needs_evidence_or_the_option(saved):
    assert read_table(saved("x;y\n1,234;0,5\n")).column("x").values[0] == 1.234
    assert read_table(saved("x;y\n1,234;0.5\n")).column("x").values[0] == 1234
    assert read_table(saved("x,y\n1.234,5\n")).column("x").values[0] == 1.234
    assert (
        read_table(saved("x;y\n1.234;5\n"), (), TableOptions(decimal=",")).column("x").values[0]
        == 1234
    )
    with pytest.raises(DataError, match=r"1\.234 in row 2, which may be 1\.234 or 1234"):
        read_table(saved("x;y\n1.234;5\n"))


def test_kinds_are_found_or_imposed(saved):
    path = saved("Title\nPost code,size,label\n01,1,Yes\n02,2,yes\n03,3,1\n04,big,1.0\n")
    table = read_table(path, ["label"])
    assert [each.kind for each in table.columns] == ["numeric", "text", "text"]
    assert table.rows == [3, 4, 5, 6]
    assert "row 6 holds 'big'" in table.notes[1]
    for similar, second in ("same", "Yes"), ("different", "yes"):
        decided = read_table(path, ["label"], TableOptions(similar_labels=similar))
        assert decided.labels("LABEL") == ["Yes", second, "1", "1"]
    with pytest.raises(DataError, match=r"'Yes' \(row 3\) and 'yes' \(row 4\)"):
        table.labels("label")
    assert read_table(path, kinds={"post_code": "text"}).columns[0].values[0] == "01"
    with pytest.raises(DataError, match="must hold numbers, but row 6"):
        read_table(path, kinds={"size": "numeric"})
    with pytest.raises(DataError, match="no true label in row 3"):
        read_table(saved("x,label\n1,a\n2,\n")).labels("label")
    with pytest.raises(DataError, match=r"--where 'kind!=\?'"):
        read_table(saved("x,kind\n1,a\n2,?\n")).labels("kind")


@pytest.mark.parametrize("cell", ["$1,234.50", "12,5 €", "12%", "3 kg"])
def test_numbers_with_units_do_not_silently_become_text(saved, cell):
    assert f"numbers: row 2 holds {cell!r}" in read_table(saved(f"x;y\n{cell};a\n")).notes[0]


def test_rows_like_totals_are_data_unless_they_come_last(certified):
    answer = certified("word,truth,prediction,size\n" + "sum,0,1,\n" * 7 + "x,1,1,\nTotal,,,9\n")
    assert (answer["errors"], answer["n"]) == (7, 8)
    assert "totals: row 10." in answer["notes"][0]


def test_written_text_cannot_become_a_formula(tmp_path):
    cells = ["=1+1", " @SUM(A1)", "\t-1+A1", "+A1", -1.5, "-2", "a;=1", None]
    write_csv(tmp_path / "out.csv", ["=name"], [[cell] for cell in cells])
    text = (tmp_path / "out.csv").read_text("utf-8-sig")
    written = ["'=name", "'=1+1", "' @SUM(A1)", "'\t-1+A1", "'+A1", "-1.5", "-2", "a;=1", ""]
    assert [row[0] for row in csv.reader(text.splitlines())] == written
    assert '"a;=1"' in text


@effort(50)
@given(
    st.lists(st.tuples(*[st.text('ab;,|" \n\té', max_size=4).map("x{}x".format)] * 2), min_size=1),
    st.sampled_from(",;|"),
)
@example(rows=[("x\n;x", "x\n;x")], separator="|")
def test_any_quoted_table_is_read_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("one", "two"), *rows])
    table = read_table(path, ["one", "two"])
    assert list(zip(*(each.cells for each in table.columns), strict=True)) == rows


@effort(100)
@given(st.sampled_from(sorted(set(SAME_TABLE) - {"long text"})), st.data())
def test_no_damage_crashes_the_reader(tmp_path_factory, form, data):
    content = SAME_TABLE[form]
    content = content.encode() if isinstance(content, str) else content
    start, length = data.draw(st.integers(0, len(content))), data.draw(st.integers(0, 40))
    patch = data.draw(st.binary(max_size=4) | st.text(',;"\t\r\n-(', max_size=4).map(str.encode))
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(content[:start] + patch + content[start + length :])
    with contextlib.suppress(PacspecError):
        table = read_table(path, ["truth"])
        assert all(len(each.values) == len(table.rows) for each in table.columns)


LABELS = st.text("aAß01²٣+-.,e( \u00a0\0", max_size=5) | st.sampled_from(["1e+999", "true", "NA"])


@effort(150)
@given(st.lists(st.tuples(LABELS, LABELS), min_size=1, max_size=4))
def test_any_labels_are_refused_or_counted_with_a_note_for_each_doubt(pairs):
    with contextlib.suppress(DataError):
        typed = cases_of(dict(zip(["truth", "prediction"], zip(*pairs, strict=True), strict=True)))
        codes = agreement.classes_of(typed).codes
        errors, notes = typed.counts[codes["truth"] != codes["prediction"]].sum(), typed.notes
        assert all(truth.strip() for truth, _ in pairs)
        assert errors == sum(label_key(one) != label_key(other) for one, other in pairs) or notes
        assert errors <= sum(one.lower().split() != other.lower().split() for one, other in pairs)
