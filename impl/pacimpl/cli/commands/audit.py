import decimal
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from pacimpl.cli.arguments import FAILS, UNKNOWN, Json, named_bound, named_values
from pacimpl.cli.reports import Report, section, wrapped
from pacspec import ArgumentError
from pacspec.core.numerics.exact import float_below, rational, rounded, shown

if TYPE_CHECKING:
    from pacspec.testing import AuditReport, Instance

TAKES_FORMULAS = True


def command(
    setting: Annotated[
        str,
        typer.Argument(
            metavar="SETTING",
            help="holdout: a risk bound in errors, n, delta. "
            "finite_class: a sample size in class_size, epsilon, delta. "
            "deviation: a bound on |risk - empirical risk| in class_size, n, delta.",
        ),
    ],
    formula: Annotated[
        str, typer.Argument(metavar="FORMULA", help="In quotes. One constant may be left free.")
    ],
    assignments: Annotated[
        list[str] | None,
        typer.Argument(metavar="[K=V]...", help="Values or ranges, such as delta=0.05 n=30:500."),
    ] = None,
    jobs: Annotated[int | None, typer.Option(help="Worker processes; -1 for all cores.")] = None,
    as_json: Json = False,
) -> None:
    """Search for an exact counterexample to a claimed guarantee."""
    from pacimpl.progress import progress
    from pacspec.testing import audit

    bound = formula if formula.strip().isidentifier() else named_bound(formula)
    given = _values_and_ranges(assignments or [])
    if clash := {"n_jobs", "progress"} & set(given):
        raise ArgumentError(f"A constant cannot be named {clash.pop()}. For workers, use --jobs.")
    with progress("Audit") as report:
        found = audit(cast(Any, setting), bound, n_jobs=jobs, progress=report, **given)
    Report(_lines(found), _fields(found)).print(as_json)
    raise typer.Exit(FAILS if found.witness else UNKNOWN)


def _values_and_ranges(assignments: Sequence[str]) -> dict[str, Any]:
    values = named_values([each.partition(":")[0] for each in assignments])
    for name, assignment in zip(values, assignments, strict=True):
        if ":" in assignment:
            values[name] = (
                values[name],
                named_values([f"{name}={assignment.partition(':')[2]}"])[name],
            )
    return values


def _lines(found: "AuditReport") -> list[str]:
    lines = []
    if (constant := found.constant) and constant.value is None:
        tried = shown(found.searched[constant.name][0])
        lines += [f"No value of {constant.name} survives. The loosest one tried is {tried}.", ""]
    elif constant:
        lines += [
            f"{constant.name} = {constant.value!r} is the {constant.extreme} value that survives."
        ]
        if constant.refutation:
            lines += _account("The next is refuted at", constant.refutation, with_reason=False)
            lines += ["A wider search may refute more values."]
        else:
            lines += ["Beyond it, the search range ends or the formula is undefined."]
        lines += [""]
    if found.witness:
        return [*lines, *_account("Refuted at", found.witness)]

    ratio = rounded(found.worst.ratio, 4, decimal.ROUND_FLOOR)
    lines += ["Unknown: no counterexample was found, which proves nothing."]
    lines += [
        wrapped(f"The worst failure probability is {ratio:g} times delta, at {_at(found.worst)}.")
    ]
    lines += section("Searched:", [_span(name, each) for name, each in found.searched.items()])
    if found.undefined:
        lines += [f"The formula is undefined in {found.undefined:,} of these cases."]
    return lines


def _account(opening: str, instance: "Instance", with_reason: bool = True) -> list[str]:
    # As many digits as it takes to see that it is above delta.
    roundings = (
        rounded(instance.failure_probability, digits, decimal.ROUND_FLOOR)
        for digits in range(4, 1000)
    )
    chance = next(each for each in roundings if Fraction(each) > instance.values["delta"])
    exactly = "" if Fraction(chance) == instance.failure_probability else "over "
    return [
        wrapped(f"{opening} {_at(instance)}."),
        *([wrapped(instance.description)] if with_reason else []),
        wrapped(f"The claim fails with probability {exactly}{chance:g}, which is above delta."),
    ]


def _at(instance: "Instance") -> str:
    return ", ".join(f"{name}={shown(value)}" for name, value in instance.values.items())


def _span(name: str, values: Sequence[Fraction]) -> str:
    if len(values) == 1:
        return f"{name} = {shown(values[0])}"
    return f"{name}: {len(values)} values from {shown(min(values))} to {shown(max(values))}"


def _fields(found: "AuditReport") -> dict[str, Any]:
    fields = {
        "verdict": found.verdict,
        "witness": _instance_fields(found.witness),
        "worst_ratio": _below(found.worst.ratio),
        "worst": _instance_fields(found.worst),
        "searched": {name: list(map(_plain, each)) for name, each in found.searched.items()},
        "undefined": found.undefined,
    }
    if not (constant := found.constant):
        return fields
    about = {"name": constant.name, "extreme": constant.extreme, "value": constant.value}
    refutation = _instance_fields(constant.refutation)
    return {"value": constant.value, **fields, "constant": {**about, "refutation": refutation}}


def _instance_fields(instance: "Instance | None") -> dict[str, Any] | None:
    if instance is None:
        return None
    numbers = {**instance.values, "risk": instance.risk}
    exact = {**numbers, "failure_probability": instance.failure_probability}
    return {
        **{name: _plain(value) for name, value in numbers.items()},
        "failure_probability": _below(instance.failure_probability),
        "description": instance.description,
        "rationals": {name: str(value) for name, value in exact.items()},
    }


def _plain(value: Fraction) -> float:
    return int(value) if value.denominator == 1 else float(value)


def _below(value: Fraction) -> float:
    return float_below(rational("A probability", value))
