"""Peak memory and CPU time of `pacspec certify` on ten million rows, beside pandas and scipy.

Each job is a process of its own with a terminal for its messages, so its memory is all that the
system gave it, imports included. Its time is the best of several turns, taken alternately with the
peer's. The exit status is 1 if ours takes 400 MB, works for three seconds without a progress bar,
or disagrees with the peer. Needs Linux or macOS.
"""

import argparse
import contextlib
import csv
import gzip
import json
import math
import os
import pty
import random
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

LIMIT = 4 * 10**8
OURS = "import sys; from pacimpl.cli import main; sys.exit(main())"
PEER = """
import json, sys, pandas, scipy.stats
read = pandas.read_parquet if sys.argv[1].endswith("parquet") else pandas.read_csv
table = read(sys.stdin.buffer if sys.argv[1] == "-" else sys.argv[1])
errors, n = int((table.truth != table.prediction).sum()), len(table)
value = scipy.stats.beta.ppf(0.95, errors + 1, n - errors)
print(json.dumps({"errors": errors, "n": n, "value": value}))
"""
TO_PARQUET = """
import sys, pyarrow.csv, pyarrow.parquet
pyarrow.parquet.write_table(pyarrow.csv.read_csv(sys.argv[1]), sys.argv[2])
"""


@dataclass(frozen=True)
class Run:
    answer: dict
    peak: int
    seconds: float
    has_bar: bool


def write_predictions(path, rows, classes):
    """Every 97th prediction is the class after the true one."""
    with path.open("w", encoding="ascii") as file:
        file.write("id,truth,prediction\n")
        file.writelines(
            f"{i},class{i % classes},class{(i + (i % 97 == 0)) % classes}\n" for i in range(rows)
        )


def write_answers(path, rows):
    """Long ids, quoted sentences, labels of many lengths, and a score with many digits."""
    labels = ["ok", "spam", "not known", "réclamation du client", "promotional e-mail, bulk"]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer, draw = csv.writer(file), random.Random(0)
        writer.writerow(["case_id", "text", "truth", "prediction", "score"])
        for _ in range(rows):
            truth, text = draw.choice(labels), "Dear Sir, " * draw.randrange(1, 9)
            said = truth if draw.random() < 0.97 else draw.choice(labels)
            writer.writerow([f"{draw.getrandbits(128):032x}", text, truth, said, draw.random()])


def tables(folder, rows):
    """Each form's name, its argument, and the file for standard input.

    This process stays small, because a child's peak starts from the size of its parent.
    """
    plain, varied, packed = folder / "10.csv", folder / "1000.csv", folder / "10.csv.gz"
    write_predictions(plain, 1000, classes=10)
    yield "CSV of only 1,000 rows", plain, os.devnull
    write_predictions(plain, rows, classes=10)
    yield "CSV, 10 classes", plain, os.devnull
    yield "the same on standard input", "-", plain
    with plain.open("rb") as source, gzip.open(packed, "wb", compresslevel=1) as target:
        shutil.copyfileobj(source, target)
    yield "the same, gzipped", packed, os.devnull
    if find_spec("pyarrow"):
        subprocess.run([sys.executable, "-c", TO_PARQUET, plain, folder / "10.parquet"], check=True)
        yield "the same as Parquet", folder / "10.parquet", os.devnull
    write_predictions(varied, rows, classes=1000)
    yield "CSV, 1,000 classes", varied, os.devnull
    write_answers(varied, rows // 5 + 3)
    yield "CSV with a fifth of the rows, and long, quoted text", varied, os.devnull


def measured(program, arguments, piped):
    screen, terminal = pty.openpty()
    with (
        Path(piped).open("rb") as source,
        subprocess.Popen(
            [sys.executable, "-c", program, *arguments],
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=terminal,
            env=os.environ | {"TERM": "xterm"},
        ) as child,
    ):
        os.close(terminal)
        shown = b""
        # Linux ends a terminal's output with an error.
        with contextlib.suppress(OSError):
            while more := os.read(screen, 2**16):
                shown += more
        os.close(screen)
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit((output + shown).decode(errors="replace"))
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    has_bar = b"Reading row" in shown and b"%" in shown
    return Run(json.loads(output), peak, usage.ru_utime + usage.ru_stime, has_bar)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10**7)
    parser.add_argument("--turns", type=int, default=5)
    arguments = parser.parse_args()
    print("| table | peak memory | peer's | CPU time | peer's | ratio | progress bar | answers |")
    print("|---" * 8 + "|")
    passed = True
    with tempfile.TemporaryDirectory() as folder:
        for form, table, piped in tables(Path(folder), arguments.rows):
            options = ["--truth", "truth", "--prediction", "prediction", "--json"]
            turns = [
                (
                    measured(OURS, ["certify", table, *options], piped),
                    measured(PEER, [table], piped),
                )
                for _ in range(arguments.turns)
            ]
            ours, peer = (min(runs, key=lambda x: x.seconds) for runs in zip(*turns, strict=True))
            agree = all(
                math.isclose(ours.answer[key], value, rel_tol=1e-9)
                for key, value in peer.answer.items()
            )
            cells = [
                form,
                *(f"{run.peak / 1e6:,.0f} MB" for run in (ours, peer)),
                *(f"{run.seconds:.1f} s" for run in (ours, peer)),
                f"{ours.seconds / peer.seconds:.2f}",
                "shown" if ours.has_bar else "not shown",
                "agree" if agree else "DIFFER",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)
            passed = passed and agree and (ours.has_bar or ours.seconds < 3) and ours.peak < LIMIT
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
