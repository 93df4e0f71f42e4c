"""The ledger as it is shipped: what the last full test run showed of each statement."""

import functools
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

LEDGER = Path(__file__).parents[2] / "ledger.json"
PROOF_KINDS = ("proved", "derived", "partial")


@dataclass(frozen=True)
class Covers:
    """The distributions and the classes of hypotheses that a claim is about.

    A claim that draws nothing holds under `any` distribution. One with no class says `finite`, as
    it speaks of no infinite one. `summary` names only what the claim has, so it can be empty.
    """

    distributions: Literal["any", "finite"]
    classes: Literal["any", "finite"]
    summary: str = ""

    def __str__(self) -> str:
        return self.summary


@dataclass(frozen=True)
class Evidence:
    """One reason to believe a statement: its kind, such as proved or cited, and what it covers."""

    kind: str
    scope: str = ""
    on_paper: str = ""
    """For a proof, the step from its formal claim to the statement, which no solver checks."""

    def __str__(self) -> str:
        said = f"{self.kind} ({self.scope})" if self.scope else self.kind
        return f"{said}; argued on paper: {self.on_paper}" if self.on_paper else said


def evidence_from(rows: Iterable[Mapping[str, str]], on_paper: str) -> tuple[Evidence, ...]:
    """A statement's rows of the ledger, in which each proof names the step that it leaves out."""
    return tuple(Evidence(**x, on_paper=on_paper if x["kind"] in PROOF_KINDS else "") for x in rows)


def recorded_evidence(name: str, on_paper: str) -> tuple[Evidence, ...]:
    return evidence_from(_ledger().get(name, ()), on_paper)


@functools.cache
def _ledger() -> dict[str, list[dict[str, str]]]:
    rows: dict[str, list[dict[str, str]]] = json.loads(LEDGER.read_bytes())
    return rows
