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
    """The attribute exists only on a certificate whose one claim is a bound on the error rate."""


@dataclass(frozen=True, init=False, repr=False)
class Certificate:
    """Confidence limits for one model, with the counts and the premises on which they rest.

    With probability at least 1 - delta, all the limits that have no requirement hold together.
    Requirements form a gate, which is wrongly met with probability at most delta. A certificate is
    true in an `if` or an `assert` only if its gate is met.

    `certify`, `assess`, `compare` and `CertifiedClassifier` make certificates. The constructor is
    for counts that you already have, and makes one bound on the error rate. `require` gives it a
    requirement, such as "error <= 0.05". Three texts go into its sentence: `where` says which rows
    were selected, `recoding` how labels were recoded, and `cluster` what one example stands for.

    Examples
    --------
    >>> print(Certificate("holdout", {"errors": 0, "n": 100}, delta=0.05, predictor="the filter"))
    With 95% confidence, the filter errs on at most 2.96% of new cases.
    """

    claims: tuple[Claim, ...]
    delta: Fraction = Fraction(1, 20)
    """The total chance that the guarantee fails."""
    candidates: int = 1
    """How many predictors or methods this one was chosen from, on the same examples."""
    predictor: str = "this model"
    """Which predictor is covered, in words."""
    warnings: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    """The premises that the user assumed, in place of our checks of the rows."""
    assumptions: tuple[str, ...] = ()
    """The premises that the metrics and options add to those of the theorems."""
    words: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Phrases that the sentence uses to say which cases are covered, such as `where`."""
    cuts: Cuts | None = None
    """The safe thresholds, if a threshold was chosen."""
    data: Mapping[str, Json] = field(default_factory=dict, hash=False)
    """The hash of the data, how they were read, and the metrics and options."""
    date: str | None = field(default=None, compare=False)
    version: int = field(default=storage.VERSION, compare=False)
    """The version of the stored format. A certificate that was loaded keeps its file's."""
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
        exact = kinds.checked_counts(method, counts)
        delta, candidates = budget(delta, candidates)
        claim = Claim("error", "upper", delta / candidates, method, exact)
        if needs := requirements(_texts(require)):
            if [(each.metric, each.side) for each in needs] != [("error", "upper")]:
                raise ArgumentError(
                    'require must be one upper limit on the error rate, such as "error <= 0.05", '
                    f"but it is {' and '.join(map(str, needs))}. For other metrics, use assess."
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
            raise PremiseError("The deltas of the claims add up to more than the certificate's.")

    @property
    def verdict(self) -> Literal["met", "missed"] | None:
        """Whether all requirements are met, or None if there are none. Only "met" is true."""
        gate = [each for each in self.claims if each.target is not None]
        if not gate:
            return None
        is_met = all(each.status for each in gate)
        return as_verdict("met" if is_met else "missed")

    def __bool__(self) -> bool:
        if self.verdict is None:
            raise ArgumentError(
                "A certificate without a requirement is neither true nor false. Give one, such as "
                'require=["error <= 0.05"], or compare its `value` with a number.'
            )
        return bool(self.verdict)

    @property
    def requirements(self) -> list[str]:
        """The requirements of the gate, such as "recall >= 0.9"."""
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
        """The guarantee in words that are safe to quote, with the cases that it covers."""
        return sentence.sentence(self)

    @property
    def premises(self) -> tuple[str, ...]:
        """What must be true for the guarantee to hold, such as that the rows are independent."""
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
            raise NotOneBoundError(
                "Only a certificate with a single bound on the error rate has a risk. This one has "
                f"limits for {self._metrics}, which are in its `claims`."
            )
        return self.value

    @property
    def vacuous(self) -> bool:
        """Whether the bound on the error rate says nothing, being 1 or more."""
        return self.risk >= 1

    @property
    def counts(self) -> Counts:
        """The exact numbers from which the bound is computed, such as `errors` and `n`."""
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
        """How delta is divided by the union bound: each purpose, with its share."""
        shares = dict(self._derivation.spending)
        if self.candidates > 1:
            shares["the other candidates"] = self.delta - self.delta / self.candidates
        return shares

    @property
    def _derivation(self) -> Derivation:
        if (found := self.claims[0].derived.derivation) is None:
            raise NotOneBoundError(
                "Only a certificate from a single count of errors has this attribute. This one has "
                f"limits for {self._metrics}, which are in its `claims`."
            )
        return found

    @property
    def _metrics(self) -> str:
        return ", ".join(dict.fromkeys(each.metric for each in self.claims))

    def to_dict(self) -> dict[str, Json]:
        """The JSON object of `to_json`."""
        return stored_form.fields_of(self)

    def to_json(self) -> str:
        """The certificate as JSON text, which `from_json` and `pacspec confirm` can check."""
        stored_form.check_size(self)
        return storage.written(self.to_dict())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `to_json` to a file, which appears whole or not at all."""
        with replacing(path) as scratch:
            scratch.write_text(self.to_json(), encoding="utf-8")

    @staticmethod
    def from_json(text: str | bytes) -> "Certificate":
        """Read a stored certificate, and check it by computing its limits again.

        Raises `RejectedCertificateError` if it does not follow from its counts, and
        `UnreadableCertificateError` if the text is not a certificate that this release can read.
        """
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
"""Another name for `Certificate`."""


def _texts(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(str, [texts] if isinstance(texts, str) else texts))
