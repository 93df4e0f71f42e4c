"""A certificate: what was counted, the claims that follow from it, and their gate."""

import datetime
import json
import os
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from typing import Any, Literal, cast

from pacimpl.certificates import display, kinds, sentence, storage, stored_form
from pacimpl.certificates.budget import budget
from pacimpl.certificates.claims.claim import Claim
from pacimpl.certificates.claims.cuts import Cuts
from pacimpl.certificates.claims.metrics import requirements
from pacimpl.certificates.kinds.derivation import Derivation
from pacimpl.certificates.types import Argument, Counts, Json, Method
from pacimpl.files import replacing
from pacspec import ArgumentError, Bound, PacspecError, PremiseError, Procedure
from pacspec.core.numerics.exact import Number
from pacspec.core.verdict import as_verdict

__all__ = ["Assessment", "Certificate"]


class NotOneBoundError(PacspecError, AttributeError):
    """The attribute belongs to a single bound on the error rate."""


@dataclass(frozen=True, init=False, repr=False)
class Certificate:
    """Claims about one model. With probability at least 1 - delta, those of a report all hold.

    A gate is wrongly met with probability at most delta, and only then is the certificate true.
    It is given only what was counted. The rest is derived, so it cannot disagree.

    The constructor makes one bound on the error rate, from a method's counts. `require` puts it
    under a gate. `where` names the rows that were chosen, `recoding` how labels were read, and
    `cluster` what each example stands for. `assess` and `compare` make the other claims.

    Examples
    --------
    >>> print(Certificate("holdout", {"errors": 0, "n": 100}, delta=0.05, predictor="the filter"))
    With 95% confidence, the filter errs on at most 2.96% of new cases.
    """

    claims: tuple[Claim, ...]
    delta: Fraction = Fraction(1, 20)
    """The whole chance that the guarantee fails."""
    candidates: int = 1
    """How many predictors or methods this one was chosen from, on the same examples."""
    predictor: str = "this model"
    """Which predictor is covered, in words."""
    warnings: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    """The premises whose checks were overridden."""
    assumptions: tuple[str, ...] = ()
    """Premises beyond those of the statements."""
    words: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The sentence's names for the population, such as `where` and `cluster`."""
    cuts: Cuts | None = None
    data: Mapping[str, Json] = field(default_factory=dict, hash=False)
    """The hash of the data, how they were read, and what was asked."""
    date: str | None = field(default=None, compare=False)
    version: int = field(default=storage.VERSION, compare=False)
    """Of the stored form. One that was opened keeps its version, whose rules it was made by."""
    earlier_wordings: tuple[Mapping[str, Json], ...] = field(default=(), compare=False)
    """The fields of an opened file that this release words differently, as the file had them.

    They are saved again with the certificate, and are never checked. The oldest come first.
    """

    def __init__(
        self,
        method: str,
        counts: Counts | Mapping[str, Number | Iterable[int]],
        *,
        delta: Number = 0.05,
        candidates: int = 1,
        predictor: str = "this model",
        warnings: Iterable[str] = (),
        require: Iterable[str] = (),
        where: str = "",
        recoding: str = "",
        cluster: str | None = None,
        assumed: Iterable[str] = (),
        data: Mapping[str, Json] | None = None,
    ) -> None:
        exact = kinds.admitted(method, counts)
        delta, candidates = budget(delta, candidates)
        claim = Claim("error", "upper", delta / candidates, method, exact)
        if needs := requirements(_texts(require)):
            if [(each.metric, each.side) for each in needs] != [("error", "upper")]:
                raise ArgumentError(
                    'The gate on an error rate must be one requirement, such as "error <= 0.05".'
                )
            opposite = claim.delta if method == "holdout" else None
            claim = replace(claim, target=needs[0].target, opposite_delta=opposite)
        words = {name: text for name, text in (("where", where), ("map", recoding)) if text}
        if cluster is not None:
            words["cluster"] = cluster
        _ = claim.limit  # Counts that the method cannot produce are refused now.
        self._set(
            claims=(claim,),
            delta=delta,
            candidates=candidates,
            predictor=predictor,
            warnings=_texts(warnings),
            assumed=_texts(assumed),
            words=words,
            data=data or {},
        )

    @classmethod
    def _of(cls, **values: Any) -> "Certificate":
        """From its fields."""
        made = object.__new__(cls)
        made._set(**values)
        return made

    def _set(self, **values: Any) -> None:
        if "date" not in values and values["data"]:
            values["date"] = datetime.datetime.now(datetime.UTC).date().isoformat()
        values |= {"data": json.loads(json.dumps(values["data"])), "cuts": values.get("cuts")}
        for each in fields(self):
            object.__setattr__(self, each.name, values.get(each.name, each.default))
        if not isinstance(self.predictor, str):
            raise ArgumentError(f"predictor must be text, not {reprlib.repr(self.predictor)}.")
        shares = [x.delta for x in self.claims if x.target is None or self.cuts is not None]
        most = max([sum(shares), *(each.delta for each in self.claims)])
        if not self.claims or most > self.delta / self.candidates:
            raise PremiseError("The claims' shares do not fit within delta.")

    @property
    def verdict(self) -> Literal["met", "missed"] | None:
        """None if there is no gate. Only "met" is true."""
        gate = [each for each in self.claims if each.target is not None]
        if not gate:
            return None
        is_met = all(each.status for each in gate)
        return as_verdict("met" if is_met else "missed")

    def __bool__(self) -> bool:
        if self.verdict is None:
            raise ArgumentError(
                "A certificate without a gate is neither true nor false. Give it one, as "
                'require=["error <= 0.05"], or compare its value.'
            )
        return bool(self.verdict)

    @property
    def requirements(self) -> list[str]:
        return [*dict.fromkeys(str(x.requirement) for x in self.claims if x.requirement)]

    @property
    def value(self) -> float:
        """The limit of the first claim; or, in a comparison, that of the worst group."""
        if self.claims[0].metric == "difference":
            return max(each.limit for each in self.claims)
        return self.claims[0].limit

    @property
    def threshold(self) -> float | None:
        """The threshold that was chosen on these rows, if one is safe."""
        return self.cuts.chosen if self.cuts is not None and self.verdict == "met" else None

    @property
    def sentence(self) -> str:
        """What may be quoted, with the population that it is about."""
        return sentence.sentence(self)

    @property
    def premises(self) -> tuple[str, ...]:
        """What must be true for the guarantee to hold, and no count can show."""
        return sentence.premises(self)

    @property
    def proofs(self) -> tuple[str, ...]:
        """Each statement that gave a limit, and what this release's proof of it covers."""
        return sentence.proofs(self)

    @property
    def method(self) -> Method | Literal["claims"]:
        """How the error rate was bounded, if that is the only claim; and otherwise "claims"."""
        kind = self.claims[0].kind
        return cast(Method, kind) if kind in kinds.KINDS else "claims"

    @property
    def risk(self) -> float:
        """The bound on the error rate, rounded up, if that is the only claim."""
        if [(each.metric, each.side) for each in self.claims] != [("error", "upper")]:
            raise NotOneBoundError("This is not one bound on the error rate. See its claims.")
        return self.value

    @property
    def vacuous(self) -> bool:
        """Whether the bound on the error rate says nothing, being 1 or more."""
        return self.risk >= 1

    @property
    def counts(self) -> Counts:
        """All that the bound takes from the data and the method's settings, exactly."""
        _ = self._derivation
        return cast(Counts, dict(self.claims[0].counts))

    @property
    def errors(self) -> int:
        """How many of the `n` examples the model got wrong."""
        return self.counts["errors"]

    @property
    def n(self) -> int:
        """How many examples the bound was computed from."""
        return self.counts["n"]

    @property
    def statement(self) -> Bound[..., float] | Procedure[..., float]:
        """The `Bound` of the catalogue that gives the risk; for the lottery, a `Procedure`."""
        return self._derivation.statement

    @property
    def arguments(self) -> dict[str, Argument]:
        """The values at which the statement was evaluated."""
        return dict(self._derivation.arguments)

    @property
    def spending(self) -> dict[str, Fraction]:
        """How delta was spent: each purpose, with its share."""
        shares = dict(self._derivation.spending)
        if self.candidates > 1:
            shares["the other candidates"] = self.delta - self.delta / self.candidates
        return shares

    @property
    def _derivation(self) -> Derivation:
        if (found := self.claims[0].derived.derivation) is None:
            raise NotOneBoundError("This is not one bound from a count of errors. See its claims.")
        return found

    def to_dict(self) -> dict[str, Json]:
        """The JSON object of `to_json`."""
        return stored_form.fields_of(self)

    def to_json(self) -> str:
        """The stored form, which `from_json` and `pacspec confirm` compute again."""
        stored_form.check_size(self)
        return storage.written(self.to_dict())

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(path) as scratch:
            scratch.write_text(self.to_json(), encoding="utf-8")

    @staticmethod
    def from_json(text: str | bytes) -> "Certificate":
        """The certificate in this text, provided that all it says follows from its counts."""
        return stored_form.confirmed(text, Certificate._of)[0]

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Certificate":
        """The same as `from_json`, for a file."""
        return Certificate.from_json(storage.contents(path))

    def __str__(self) -> str:
        return display.as_text(self)

    def __repr__(self) -> str:
        return display.as_one_line(self)

    def _repr_html_(self) -> str:
        return display.as_html(self)


Assessment = Certificate
"""What `assess` and `compare` return is a certificate like any other."""


def _texts(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(str, [texts] if isinstance(texts, str) else texts))
