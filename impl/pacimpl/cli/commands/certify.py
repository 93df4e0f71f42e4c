from typing import Annotated

import typer

from pacimpl.cli.arguments import Json, option
from pacimpl.cli.outputs import (
    Candidates,
    Delta,
    MaxRisk,
    Outputs,
    Plot,
    ReportFile,
    Save,
    max_risk_gate,
)
from pacimpl.cli.questions import (
    By,
    Cluster,
    Predictor,
    Range,
    Require,
    Sequential,
    Truth,
    ask,
    given_prevalence,
    score_range,
)
from pacimpl.cli.table_options import TablePath, reads_table
from pacimpl.tables.options import TableOptions


@reads_table()
def command(
    table: TablePath,
    truth: Truth = None,
    prediction: Annotated[str | None, option("COL", "The column of predicted labels.")] = None,
    correct: Annotated[
        str | None,
        option("COL", "A column that says whether each case passed, in place of labels."),
    ] = None,
    gold: Annotated[
        str | None,
        option(
            "COL",
            "If --correct holds an automatic judge's verdicts: the true ones, on a random "
            "sample of the rows.",
        ),
    ] = None,
    score: Annotated[
        str | None,
        option("COL", "A column of scores, for a mean or quantile; with --truth, for auc."),
    ] = None,
    range: Range = None,
    delta: Delta = "0.05",
    candidates: Candidates = "1",
    max_risk: MaxRisk = None,
    require: Require = None,
    metric: Annotated[
        list[str] | None,
        option("NAME", "A metric to bound, such as recall, auc or p95; repeatable."),
    ] = None,
    positive: Annotated[
        str | None, option("LABEL", "The positive class, as for recall or precision.")
    ] = None,
    lower_is_positive: Annotated[
        bool,
        typer.Option("--lower-is-positive", help="For auc: positive cases have the lower scores."),
    ] = False,
    prevalence: Annotated[
        str | None,
        option("P", "The positive class's share of new cases, if it differs from the test's."),
    ] = None,
    abstain: Annotated[str | None, option("LABEL", "The prediction that means no answer.")] = None,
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
    """Guarantee a model's error rate, recall, mean score and so on, from held-out rows."""
    columns = {"truth": truth, "prediction": prediction, "correct": correct, "score": score}
    return ask(
        table,
        {**columns, "gold": gold, "group": by or None, "cluster": cluster},
        options,
        Outputs(save=save, report=report, plot=plot, as_json=as_json),
        delta=delta,
        candidates=candidates,
        predictor=predictor,
        score_range=score_range(range),
        metrics=metric or [],
        require=[*(require or []), *max_risk_gate(max_risk)],
        positive=positive,
        lower_is_positive=lower_is_positive,
        prevalence=given_prevalence(prevalence),
        abstain=abstain,
        sequential=sequential,
    )
