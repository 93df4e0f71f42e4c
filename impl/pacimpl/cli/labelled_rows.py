"""The rows that `fit --predict` and `predict` have labelled."""

import csv
import re
import sys
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pacimpl.cli.arguments import option
from pacimpl.cli.reports import Report, printable, section, wrapped
from pacimpl.files import check_replaceable
from pacspec import ArgumentError

if TYPE_CHECKING:
    from pacimpl.fitting.stored.model import Model
    from pacimpl.tables import Table

Output = Annotated[
    str | None, option("FILE", "Write the labelled rows here as CSV, and not to standard output.")
]

_MOST_SHOWN = 5


def check_output(output: str | None, as_json: bool) -> None:
    """Before the work, so that a slip costs no time."""
    if as_json and output == "-":
        raise ArgumentError(
            "--json and '--output -' would both print to standard output. Give --output a file, or "
            "leave it out, since the JSON includes the predictions."
        )
    if output and Path(output).suffix.lower() in (".xlsx", ".xls", ".parquet", ".tsv"):
        raise ArgumentError(f"--output writes CSV, so {output} would be misnamed. End it in .csv.")
    if output not in (None, "-"):
        check_replaceable(str(output), "a table of predicted labels", _ends_in_predictions)


def _ends_in_predictions(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        try:
            header = next(csv.reader(file), [])
        except csv.Error:
            return False
    return len(header) > 1 and bool(re.match("(newly )*predicted ", header[-1]))


@dataclass(frozen=True)
class LabelledRows:
    table: "Table"
    target: str
    predictions: list[str]
    notes: list[str]
    differences: list[str]
    """How the rows are plainly unlike the training rows. With any, no guarantee covers them."""

    @staticmethod
    def of(model: "Model", table: "Table", decimal: str | None) -> "LabelledRows":
        from pacimpl.fitting.stored.cells import first_of_each, read_cells
        from pacimpl.fitting.stored.profile import differences, novelties

        cells = read_cells(model.inputs, table, decimal)
        clusters = next((x.cells for x in table.columns if x.name == model.cluster), None)
        return LabelledRows(
            table,
            model.target,
            model.predict(cells),
            novelties(model.inputs, model.profile, cells, table),
            differences(model.inputs, model.profile, first_of_each(cells, clusters)),
        )

    def no_guarantee(self) -> list[str]:
        shown = self.differences[:_MOST_SHOWN]
        if more := len(self.differences) - len(shown):
            shown.append(f"and so on, in {more:,} more of the columns")
        sentence = (
            f"No guarantee covers these labels: the rows of {self.table.name} are plainly unlike "
            "the training rows. Check their units and spelling, or fit a model to rows like them."
        )
        return [wrapped(printable(sentence)), *section("Of these rows:", [*map(printable, shown)])]

    def deliver(self, report: Report, output: str | None, as_json: bool) -> None:
        """The table gains a last column. If it is printed, the report goes to standard error."""
        from pacimpl.tables import write_csv

        names, name = [each.name for each in self.table.columns], f"predicted {self.target}"
        while name in names:
            name = f"newly {name}"
        if output or not as_json:
            rows = zip(*(each.cells for each in self.table.columns), self.predictions, strict=True)
            write_csv(output or "-", [*names, name], list(rows))
        fields = report.fields | {"predictions": self.predictions, "differences": self.differences}
        is_piped = output in (None, "-") and not as_json
        with redirect_stdout(sys.stderr) if is_piped else nullcontext():
            Report(report.lines, fields).print(as_json)
