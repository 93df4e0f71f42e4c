"""The set of classes, and whether each prediction is a class, an abstention or invalid.

The true labels decide the classes, with the positive one if it is named. No prediction adds one.
"""

import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pacimpl.tables.cases import Cases
from pacimpl.tables.coded import Integers
from pacimpl.tables.header import trimmed
from pacimpl.tables.labels import (
    check_true_labels,
    label_key,
    loose_key,
    number_in,
    similar_pair,
    undecided,
)
from pacimpl.tables.messages import some
from pacspec import DataError, TooLargeError

INVALID, ABSTAINED = -1, -2

_NOT_SCORES = "Give the predicted label of each row, not a score or a probability."
_MAX_LABELS = 500_000
_ENOUGH_ROWS = 5


@dataclass(frozen=True, eq=False)
class Labels:
    names: list[str]
    """Each class, as it is first spelt."""
    codes: dict[str, Integers]
    """For each role, each entry's position in `names`, or INVALID, or ABSTAINED."""
    positive: int | None
    warnings: list[str]


def classes_of(cases: Cases, positive: str | None = None, abstain: str | None = None) -> Labels:
    """Of the roles truth, and any of prediction and baseline. Notes join those of the cases."""
    models = [role for role in ("prediction", "baseline") if role in cases.cells]
    cells = {role: cases.cells[role] for role in ("truth", *models)}
    if any(len(column.values) > _MAX_LABELS for column in cells.values()):
        raise TooLargeError(
            f"There are more different labels than the limit of {_MAX_LABELS:,}. {_NOT_SCORES}"
        )
    cases.refuse_empty("truth")
    keys = {role: list(map(label_key, column.values)) for role, column in cells.items()}
    seen = {role: _first_rows(keys[role], cells[role].codes, cases.rows) for role in cells}
    merge = loose_key if _are_similar_labels_the_same(cases, seen) else str

    spellings: dict[str, str] = {}
    for key, value in zip(keys["truth"], cells["truth"].values, strict=True):
        if key in seen["truth"]:
            spellings.setdefault(merge(key), trimmed(value))
    true_classes = set(spellings)
    said = {role: {merge(key): key for key in seen[role]} for role in models}
    predicted = {key for each in said.values() for key in each}
    named = None if positive is None else _meant(positive, spellings, predicted)
    if positive is not None:
        if named is None:
            raise DataError(f"No label is {positive!r}. The labels are: {some(seen['truth'], 20)}.")
        spellings.setdefault(named, trimmed(positive))
    if "labels" not in cases.options.assume:
        used = {named, *predicted}
        unused = {key for key in seen["truth"] if models and merge(key) not in used}
        check_true_labels(seen["truth"], unused, cases.columns.get("truth"))

    places = {key: at for at, key in enumerate(spellings)}
    no_answer = (
        None if abstain is None else _meant(abstain, spellings, predicted, may_be_empty=True)
    )
    if no_answer in places:
        raise DataError(f"{abstain!r} is also a true label, so it cannot mean an abstention.")
    if no_answer is not None:
        places[no_answer] = ABSTAINED
    elif abstain is not None:
        _note(cases, f"No prediction is {abstain!r}, so the model never abstained.")
    codes = {
        role: np.array([places.get(merge(key), INVALID) for key in keys[role]])[column.codes]
        for role, column in cells.items()
    }
    names, warnings = list(spellings.values()), []
    for role in models:
        answers = {key: spelt for key, spelt in said[role].items() if key != no_answer}
        invalid = [spelt for key, spelt in answers.items() if key not in places]
        _refuse_other_coding(cases, role, codes, names, answers, true_classes)
        warnings += _invalid(cases, role, invalid, int(cases.counts[codes[role] == INVALID].sum()))
    if models:
        warnings += never_predicted(names, codes["truth"], codes["prediction"], cases.counts)
    return Labels(names, codes, None if named is None else places[named], warnings)


def never_predicted(
    names: Sequence[Any], truth: Any, predicted: Any, row_counts: Any = None
) -> list[str]:
    """The two columns hold positions in `names`. A class of very few rows may be missed by luck."""
    rows = np.bincount(truth, row_counts, len(names))
    missed = np.setdiff1d(np.flatnonzero(rows >= _ENOUGH_ROWS), predicted)
    if not len(missed):
        return []
    return [
        f"The model never predicts {reprlib.repr(sorted(names[i] for i in missed))[1:-1]}, the "
        f"label of {rows[missed].sum() / rows.sum():.1%} of the rows. A bound on the error rate "
        "promises nothing for one class: ask for its recall."
    ]


def _meant(
    label: str, classes: Mapping[str, str], predicted: set[str], may_be_empty: bool = False
) -> str | None:
    """The key that a user means. A similar spelling will do, if only one label has it."""
    key = label_key(label)
    if not key and not may_be_empty:
        return None
    for known in (classes.keys(), predicted):
        alike = [each for each in known if loose_key(key) in (each, loose_key(each))]
        if key in known or len(alike) == 1:
            return key if key in known else alike[0]
    return None


def _refuse_other_coding(
    cases: Cases,
    role: str,
    codes: Mapping[str, Integers],
    names: Sequence[str],
    answers: Mapping[str, str],
    true_classes: set[str],
) -> None:
    unknown = [spelt for key, spelt in answers.items() if key not in true_classes]
    scores = [each for each in unknown if (value := number_in(each)) and value != int(value)]
    is_mostly_wrong = 2 * cases.counts[codes[role] != codes["truth"]].sum() > cases.n
    if is_mostly_wrong and 2 * len(scores) > len(answers):
        raise DataError(f"The predictions include {some(scores)}. {_NOT_SCORES}")
    if unknown and len(unknown) == len(answers):
        whose = "baseline's predictions" if role == "baseline" else "predictions"
        raise DataError(
            f"The true labels and the {whose} share no label: {some(names)} against "
            f"{some(unknown)}. If they are coded differently, give --map FROM=TO for each."
        )


def _invalid(cases: Cases, role: str, invalid: Sequence[str], rows: int) -> list[str]:
    if not invalid:
        return []
    found = f"{rows:,} of {cases.n:,}, such as {some(sorted(invalid))}"
    if role == "prediction":
        return [f"Some predictions are no class, and count against the model: {found}."]
    if "baseline" not in cases.options.assume:
        raise DataError(
            f"Some of the baseline's predictions are not a class: {found}. Counting them as errors "
            "could make the new model look better than it is. Run the baseline again on those "
            "rows, or recode them with --map FROM=TO. If they are its real answers, give --assume "
            "baseline."
        )
    return []


def _are_similar_labels_the_same(cases: Cases, seen: Mapping[str, Mapping[str, int]]) -> bool:
    """If nothing decides it, the user of a table is asked. In arrays they are different."""
    if cases.options.similar_labels is not None:
        return cases.options.similar_labels == "same"
    truths, *predicted = seen.values()
    known = set(map(loose_key, truths))
    near = [{key: row for key, row in x.items() if loose_key(key) in known} for x in predicted]
    similar = [(each, pair) for each in near or [{}] if (pair := similar_pair({**each, **truths}))]
    unsettled = [pair for each, pair in similar if not _is_restyled(truths, each)]
    if unsettled and "truth" in cases.columns:
        raise undecided(unsettled[0])
    if unsettled:
        _note(cases, f"The labels {unsettled[0]} are nearly alike, but count as different.")
    elif similar:
        _note(
            cases,
            f"Labels such as {similar[0][1]} count as the same, since each column is written in "
            "one style throughout.",
        )
    return bool(similar) and not unsettled


def _note(cases: Cases, text: str) -> None:
    if text not in cases.notes:
        cases.notes.append(text)


def _first_rows(keys: list[str], codes: Integers, rows: Integers) -> dict[str, int]:
    """Each key that an entry has, with the first row that has it."""
    firsts = np.full(len(keys), (unused := rows.max() + 1))
    np.minimum.at(firsts, codes, rows)
    found: dict[str, int] = {}
    for key, row in zip(keys, firsts.tolist(), strict=True):
        if row != unused:
            found.setdefault(key, row)
    return found


def _is_restyled(truths: Mapping[str, int], predictions: Mapping[str, int]) -> bool:
    """Whether the columns differ throughout, as CAT and DOG do from cat and dog.

    If a column has two similar labels, or both spell a word alike, the difference may be meant.
    """
    return not (
        any(key.lower() != key.upper() for key in truths.keys() & predictions.keys())
        or similar_pair(truths)
        or similar_pair(predictions)
    )
