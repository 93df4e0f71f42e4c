from typing import Annotated

import typer

from pacimpl.cli.arguments import Json, option
from pacimpl.cli.outputs import Candidates, Delta, Outputs, Plot, ReportFile, Save
from pacimpl.cli.questions import Cluster, Predictor, Range, Require, ask, score_range
from pacimpl.cli.table_options import TablePath, reads_table
from pacimpl.tables.options import TableOptions


@reads_table()
def command(
    table: TablePath,
    truth: Annotated[str, option("COL", "The column of true labels.")],
    score: Annotated[
        str,
        option(
            "COL", "The column of scores. At or above the threshold, a case is called positive."
        ),
    ],
    positive: Annotated[str, option("LABEL", "The positive class.")],
    require: Require = None,
    lower_is_positive: Annotated[
        bool,
        typer.Option("--lower-is-positive", help="Call a case positive at or below the threshold."),
    ] = False,
    range: Range = None,
    cluster: Cluster = None,
    delta: Delta = "0.05",
    candidates: Candidates = "1",
    save: Save = None,
    report: ReportFile = None,
    plot: Plot = None,
    predictor: Predictor = None,
    *,
    options: TableOptions,
    as_json: Json = False,
) -> int:
    """Find the thresholds on a score that are shown to meet your requirements, and one to use."""
    return ask(
        table,
        {"truth": truth, "score": score, "cluster": cluster},
        options,
        Outputs(save=save, report=report, plot=plot, as_json=as_json),
        delta=delta,
        candidates=candidates,
        predictor=predictor,
        score_range=score_range(range),
        is_threshold=True,
        require=require or [],
        positive=positive,
        lower_is_positive=lower_is_positive,
    )
