from typing import Annotated

import typer

from pacimpl.cli.arguments import Json, option
from pacimpl.cli.outputs import Candidates, Delta, Outputs, Plot, ReportFile, Save
from pacimpl.cli.questions import By, Cluster, Predictor, Range, Sequential, Truth, ask, score_range
from pacimpl.cli.table_options import TablePath, reads_table
from pacimpl.tables.options import TableOptions
from pacspec import ArgumentError


@reads_table()
def command(
    table: TablePath,
    truth: Truth = None,
    prediction: Annotated[str | None, option("COL", "The new model's predictions.")] = None,
    correct: Annotated[
        str | None, option("COL", "The new model's passes and fails, in place of labels.")
    ] = None,
    score: Annotated[
        str | None, option("COL", "The new model's scores, where higher is better.")
    ] = None,
    baseline: Annotated[
        str | None, option("COL", "The old model's predictions, passes and fails, or scores.")
    ] = None,
    baseline_file: Annotated[
        str | None, option("FILE", "The old model's table; joined on --id, or else by line.")
    ] = None,
    range: Range = None,
    loss: Annotated[bool, typer.Option("--loss", help="A lower score is better.")] = False,
    margin: Annotated[
        str | None, option("M", "Exit with 1 unless the new model is shown to be at most M worse.")
    ] = None,
    delta: Delta = "0.05",
    candidates: Candidates = "1",
    by: By = None,
    cluster: Cluster = None,
    sequential: Sequential = False,
    save: Save = None,
    report: ReportFile = None,
    plot: Plot = None,
    predictor: Predictor = None,
    *,
    options: TableOptions,
    as_json: Json = False,
) -> int:
    """Show whether a new model is better than an old one, on the same held-out rows."""
    if baseline is None and baseline_file is None and not options.baseline_where:
        raise ArgumentError(
            "Name the old model with --baseline, --baseline-file or --baseline-where."
        )
    columns = {"truth": truth, "prediction": prediction, "correct": correct, "score": score}
    columns["baseline"] = baseline or prediction or correct or score
    return ask(
        table,
        {**columns, "group": by or None, "cluster": cluster},
        options,
        Outputs(save=save, report=report, plot=plot, as_json=as_json),
        delta=delta,
        candidates=candidates,
        predictor=predictor,
        score_range=score_range(range),
        baseline_file=baseline_file,
        require=[] if margin is None else [f"difference <= {margin}"],
        is_loss=loss,
        sequential=sequential,
    )
