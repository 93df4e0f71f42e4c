"""Declaring proofs: of a statement, whose claim fixes the goal, or of a lemma of one's own."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from pacspec.core.statements.bound import Bound
from pacspec.core.statements.statement import Statement
from pacspec.logic.kernel.rules import Sequent
from pacspec.logic.kernel.terms import ProofError
from pacspec.logic.language.coverage import Coverage, coverage
from pacspec.logic.language.scope import Scope
from pacspec.logic.language.slips import slips_explained
from pacspec.logic.tactics.failures import StepError
from pacspec.logic.tactics.proof import Proof
from pacspec.logic.tactics.reasons import Reasons, flattened

Steps: TypeAlias = Callable[[Proof], Reasons]
_TIGHTENINGS = (Fraction(1, 1000), Fraction(1, 2), Fraction(999, 1000), Fraction(1))


@dataclass(frozen=True, eq=False)
class Argument:
    """A proof as it is written. Nothing is checked until `checked` is read."""

    write: Steps
    statement: Statement | None = None
    partial: str = ""
    case: Callable[[Scope], object] | None = None
    side: int | None = None

    @property
    def name(self) -> str:
        module = self.write.__module__.removeprefix("pacspec.logic.library.")
        topic = module.removeprefix("proofs_tests.").partition(".")[0]
        return f"{topic}.{self.write.__name__}"

    @functools.cached_property
    def checked(self) -> Proof:
        """The proof with its theorem, or else `ProofError`."""
        return self.attempt()

    @property
    def coverage(self) -> Coverage:
        """How far the theorem that was proved reaches, by the transfer rule."""
        theorem = self.checked.theorem
        return coverage(self.checked, Sequent(theorem.premises, theorem.fact.claim))

    def attempt(self, tightening: Fraction = Fraction(0)) -> Proof:
        """Check it against the claim, made stronger by this fraction of its bound."""
        proof = Proof(self.statement, tightening)
        claim = proof.state(self.case, self.side) if self.statement else None
        with slips_explained(self.write):
            facts = flattened(self.write(proof))
        if not facts and claim is None:
            raise ProofError("A lemma must return the fact that it shows.")
        proof.conclude(claim or Sequent(tuple(proof.premises), facts[0].claim), facts)
        return proof

    @functools.cached_property
    def rejected_mutant(self) -> str:
        """The mildest stronger claim on which the same steps fail. With none, they show nothing."""
        is_bound = isinstance(self.statement, Bound)
        is_graded = is_bound or self.checked.goal.op == "<="
        for tightening in _TIGHTENINGS if is_graded else _TIGHTENINGS[:1]:
            try:
                self.attempt(tightening)
            except StepError:
                is_moved = is_bound or (is_graded and tightening < 1)
                return (
                    f"the bound made {float(tightening):.1%} tighter" if is_moved else "its denial"
                )
        raise ProofError(
            f"The steps of {self.name} also prove every mutant, such as a far tighter bound, so "
            "its claim says nothing. Check that the claim depends on the bound."
        )


def proves(
    statement: Statement,
    *,
    partial: str = "",
    case: Callable[[Scope], object] | None = None,
    side: int | None = None,
) -> Callable[[Steps], Argument]:
    """Declare a proof of the statement's claim. It returns the reasons for `p.goal`.

    A partial proof says what it covers: a `case`, which adds premises to the scope, one `side`
    (0 or 1) of a claim a & b, or a whole claim that says less than its statement's words.
    """
    if not isinstance(statement, Statement):
        raise ProofError("Write @proves(statement), with the statement that is to be proved.")
    if not partial and (case is not None or side is not None):
        raise ProofError("With case= or side=, say in words what is proved, as partial='...'.")
    return lambda write: Argument(write, statement, partial, case, side)


def lemma(write: Steps) -> Argument:
    """Declare a step for other proofs to `use`. It writes its own symbols and premises.

    It returns the fact that it shows, and after that any facts that give that fact a value.
    """
    return Argument(write)
