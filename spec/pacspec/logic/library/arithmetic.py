"""Steps of plain arithmetic between large terms."""

from collections.abc import Collection

from pacspec.logic import Fact, Proof, Reasons, Term, all_of, symbol
from pacspec.logic.tactics.reasons import flattened

__all__ = ["by_arithmetic"]

_ARITHMETIC = {"+", "*", "<", "<=", "=", "not", "and", "or"}


def by_arithmetic(p: Proof, claim: Term, *reasons: Reasons, hiding: Collection[Term] = ()) -> Fact:
    """`p.have`, with a new symbol for each term that is in `hiding` or is not a polynomial.

    The solvers find a step of plain arithmetic sooner if they cannot look inside its terms.
    """
    symbols: dict[Term, Term] = {}

    def plain(term: Term) -> Term:
        if term.op in ("number", "symbol"):
            return term
        if term.op in _ARITHMETIC and term not in set(hiding):
            return Term(term.op, tuple(map(plain, term.args)))
        return symbols.setdefault(term, symbol("a"))

    facts = flattened(reasons)
    law = p.have(plain(all_of(each.claim for each in facts) >> claim), show=False)
    return p.have(claim, facts, law.instance({x: ((), term) for term, x in symbols.items()}))
