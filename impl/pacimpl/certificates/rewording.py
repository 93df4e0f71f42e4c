"""Stored text that a later release words differently.

An opened certificate always speaks in this release's words, since only those can be derived from
its counts. The file's own words are kept beside them, and are shown as unchecked.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

from pacimpl.certificates import earlier_versions, storage
from pacimpl.certificates.types import Json

_FREE_TEXT = ("sentence", "premises", "wording", "proofs", "assumptions")
_TEXT_IN_A_FIXED_SHAPE = ("spending", "assumed", "words")


def digest(premises: Iterable[str]) -> str:
    """The field `wording`, from the premises of the statements and the method."""
    return hashlib.sha256(json.dumps(list(premises)).encode()).hexdigest()[:16]


def reworded(stored: dict[str, Any], derived: dict[str, Any]) -> dict[str, Any]:
    """The fields that differ from the derived ones and are allowed to. An absent one is None."""
    names = ["proofs"]
    if stored["version"] < storage.VERSION:
        names = [*_FREE_TEXT, *_TEXT_IN_A_FIXED_SHAPE]
    names = [name for name in names if stored.get(name) != derived.get(name)]
    if stored["version"] > earlier_versions.LAST and stored.get("wording") != derived["wording"]:
        _check_digest(stored, derived)
        names += ["premises", "wording"]
    return {name: stored.get(name) for name in names}


def _check_digest(stored: dict[str, Any], derived: dict[str, Any]) -> None:
    """Rejects premises that differ from those of the file's own digest, whatever today's say.

    That is possible for one bound on the error rate, whose list begins with the digested premises.
    Several statements may share a premise, which the list then has once and the digest twice.
    """
    if derived["method"] == "claims" or "wording" not in stored:
        return
    premises = stored.get("premises")
    texts = list(map(str, premises)) if isinstance(premises, list) else []
    added = len(derived["assumptions"]) + (derived["candidates"] != 1)
    own = [x.replace("the clusters are", "the examples are") for x in texts[: len(texts) - added]]
    is_intact = digest(own) == stored["wording"]
    if stored["version"] == storage.VERSION:
        is_intact &= texts[len(own) :] == derived["premises"][len(derived["premises"]) - added :]
    if not is_intact:
        raise storage.RejectedCertificateError(
            "The certificate's premises are not those that it was written with: they do not match "
            "its field 'wording'."
        )


def without_text(fields: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """With the text of these fields blanked out. Their keys and shares of delta remain."""

    def blanked(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: each if key == "delta" else blanked(each) for key, each in value.items()}
        return list(map(blanked, value)) if isinstance(value, list) else "some text"

    return fields | {x: None if x in _FREE_TEXT else blanked(fields.get(x)) for x in names}


def notes(wordings: Iterable[Mapping[str, Json]]) -> list[str]:
    return [
        f"This release words the field {name!r} differently, and its words apply. The file's own "
        f"were not checked: {_as_text(value):.2000}"
        for wording in wordings
        for name, value in wording.items()
        if name != "wording"
    ]


def _as_text(value: Json) -> str:
    if isinstance(value, list):
        return "; ".join(map(_as_text, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
