from typing import Annotated

import pacspec
from pacimpl.certificates.budget import budget, check_expected, whole
from pacimpl.certificates.wording import confidence, outward
from pacimpl.cli.arguments import Json, option
from pacimpl.cli.outputs import Candidates, Delta, probability
from pacimpl.cli.reports import Report, wrapped
from pacspec import ArgumentError
from pacspec.core.numerics.exact import as_fraction, shown
from pacspec.core.syntax.parser import parse_number


def command(
    expect: Annotated[str, option("P", "The error rate that you think the model has.")],
    max_risk: Annotated[str, option("P", "The error rate that you must show is not exceeded.")],
    power: Annotated[
        str | None, option("P", "The chance of passing that you want; 0.8 by default.")
    ] = None,
    rows: Annotated[
        str | None, option("N", "Give the chance of passing with N cases instead.")
    ] = None,
    delta: Delta = "0.05",
    candidates: Candidates = "1",
    as_json: Json = False,
) -> None:
    """Say how many test cases you need to show that an error rate is below a target."""
    total, choices = budget(parse_number("delta", delta), parse_number("candidates", candidates))
    if rows is not None and power is not None:
        raise ArgumentError(
            "Give --power to find the number of rows, or --rows to find the power, but not both."
        )
    risk, gate = as_fraction(parse_number("--expect", expect)), probability("--max-risk", max_risk)
    if rows is None:
        wanted = probability("--power", "0.8" if power is None else power)
        check_expected(risk, gate, "--expect", "--max-risk")
        plan = pacspec.power.sample_size(
            risk=risk, max_risk=gate, power=wanted, delta=total / choices
        )
    else:
        n = whole("--rows", parse_number("--rows", rows), least=1)
        plan = pacspec.power.at_size(n=n, risk=risk, max_risk=gate, delta=total / choices)
    goal = f"an error rate of at most {shown(gate)} with {confidence(total)} confidence"
    if plan.errors is None:
        test = f"A test of {plan.n:,} cases is too small to show {goal}, even with no errors."
    else:
        test = (
            f"A test of {plan.n:,} cases shows {goal} if the number of errors "
            f"is at most {plan.errors:,}."
        )
    sentence = (
        f"{test} A model whose true error rate is {shown(risk)} passes with probability "
        f"{outward(plan.power, 'lower', percent=True)}. For a rate such as recall, count only the "
        "cases that it is about, such as the positive ones."
    )
    value = plan.n if rows is None else plan.power
    fields = {"value": value, **plan._asdict()}
    Report([f"{'n' if rows is None else 'power'} = {value}", wrapped(sentence)], fields).print(
        as_json
    )
