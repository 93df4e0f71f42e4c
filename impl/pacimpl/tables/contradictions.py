"""Signs of training rows, folds, repeats, a table of counts and drift.

Each function yields the cause and the ways out for whatever it finds.
"""

import math
import re
import reprlib
from collections.abc import Iterator, Sequence

import numpy as np

from pacimpl.tables.coded import Floats, Integers, combinations
from pacimpl.tables.ids import Recurrence, is_id, is_named_as_id, words_of
from pacimpl.tables.labels import label_key
from pacimpl.tables.messages import TOO_GOOD, some, typed
from pacimpl.tables.sample import Tally

_FOLD = re.compile(r"(cv |k ?)?folds?( (id|idx|index|no|num|number))?|resample|cv( split)?")
_FOLD_VALUE = re.compile(r"(?i)fold[ _-]?\d+.*")
_SPLIT = re.compile(r"(.* )?(split|set|subset|partition|dataset|phase|stage)")
_TRAINING_FLAG = re.compile(r"(is |in )train(ing)?( set)?|train(ing)?")
_TRAINING = re.compile(r"(?i)train(ing|val)?([ _-]?(set|data|split|\d+))?")
_HELD_OUT = re.compile(r"(?i)(?<![a-z])(test(ing)?|val|valid|validation|dev|eval|h[eo]ld.?out)\b")
_TRAINING_TITLE = re.compile(
    r"(?i)(^\W*|\b(predictions?|results?|errors?|evaluat\w+|scores?)\W+((on|of|for|from) (the )?)?)"
    r"train(ing)?(\W*$|[ _-](set|data|split|rows)\b)|resubstitution"
)
_HELD_OUT_TITLE = re.compile(r"(?i)\b(test|validation|h[eo]ld.?out)[ _-](set|data|split|rows|pred)")
_FOLDS_TITLE = re.compile(r"(?i)(\d+.fold|stratified) cross.?validation|out.of.fold")
_COUNT = re.compile(r"n|counts?|freq|frequency|tally|(n |num |number of )?(cases|rows)")
_DRIFT_FALSE_ALARM = 1e-3


def training_rows(columns: Sequence[Tally], titles: Sequence[str]) -> Iterator[str]:
    harm = "Rows that a model was trained on give no guarantee for new cases."
    telling = [
        each for each in titles if _TRAINING_TITLE.search(each) or _HELD_OUT_TITLE.search(each)
    ]
    if telling and not _HELD_OUT_TITLE.search(telling[-1]):
        yield (
            f"The title {some(telling[-1:])} marks these rows as training data. {harm} Use its "
            "predictions on held-out rows."
        )
    for column in columns:
        if len(column.values) > 100:
            continue
        words, values = words_of(column.name), column.texts()
        marks = [each for each in values if _TRAINING.fullmatch(each)]
        # Without a telling name, "train" may be a vehicle, unless the other values are splits too.
        are_splits = all(each in marks or _HELD_OUT.match(each) for each in values)
        if _TRAINING_FLAG.fullmatch(words) and len(values) <= 2:
            marks = [each for each in values if label_key(each).lower() in ("1", "yes")]
        elif not (_SPLIT.fullmatch(words) or are_splits):
            continue
        if marks:
            yield (
                f"Column {column.name!r} marks rows as training data, by {marks[0]!r}. {harm} "
                f"Choose the other rows with {typed('--where', f'{column.name}!={marks[0]}')}."
            )


def folds(columns: Sequence[Tally], titles: Sequence[str]) -> Iterator[str]:
    harm = (
        "Predictions from several folds come from several models, so they give no guarantee for "
        "any one of them. Certify one model on rows that it never saw, for example by choosing its "
        "test fold with --where."
    )
    if not any(_FOLD.fullmatch(words_of(each.name)) for each in columns):
        for title in filter(_FOLDS_TITLE.search, titles):
            yield f"The title {some([title])} marks these rows as cross-validated. {harm}"
    for column in columns:
        if np.count_nonzero(column.counts) > 1:
            is_named = _FOLD.fullmatch(words_of(column.name)) and not column.has_fractions
            if is_named or (
                len(column.values) <= 100 and all(map(_FOLD_VALUE.fullmatch, column.texts()))
            ):
                yield f"Column {column.name!r} names folds: {some(column.texts())}. {harm}"


def repeated_ids(known: Recurrence | None, columns: Sequence[Tally]) -> list[Recurrence]:
    """`known` covers every row. Once the user has named the id, no other name is believed."""
    found = [known] if known else []
    if not (known and known.is_given):
        named = [x for x in columns if is_named_as_id(x.name) and not x.has_fractions]
        found += [Recurrence.of(each.name, each.counts, False) for each in named]
    return [each for each in found if each.repeats_cases]


def repeats(known: Recurrence | None, columns: Sequence[Tally]) -> Iterator[str]:
    for each in repeated_ids(known, columns):
        yield (
            f"Column {each.name!r} has only {each.different:,} different values in {each.rows:,} "
            f"rows. Repeats {TOO_GOOD} Count each case once with {typed('--cluster', each.name)}, "
            "or keep one row for each, for example with --where."
        )


def table_of_counts(columns: Sequence[Tally], roles: Sequence[Integers]) -> Iterator[str]:
    """Each combination of categories comes once, beside a column of whole numbers."""
    rows = len(roles[0])
    for column in columns:
        numbers = column.values
        if not column.is_numeric or column.has_fractions or not numbers[0] >= 0 or numbers[-1] < 2:
            continue
        is_named = bool(_COUNT.fullmatch(words_of(column.name)))
        if not is_named and (numbers[-1] < 10 or is_named_as_id(column.name) or is_id(column)):
            continue
        rest = [each for each in columns if each is not column and not each.has_fractions]
        keys = [*roles, *(each.codes for each in rest if 2 * len(each.values) <= rows)]
        sizes = [len(np.unique(each)) for each in keys]
        is_grid = rows >= 4 and rows == math.prod(sizes) and 2 * max(sizes) <= rows
        # Among many possible combinations, independent rows are all different too.
        is_dense = 4 * rows >= math.prod(sizes) or len(keys) == len(roles)
        is_tally = is_named and is_dense and (not rest or 2 * max(sizes) <= rows)
        if (is_grid or is_tally) and len(combinations(keys)[1]) == rows:
            yield (
                f"This seems to be a table of counts: each combination of values has one row, and "
                f"column {reprlib.repr(column.name)} holds whole numbers. Count its cases with "
                f"{typed('--count', column.name)}."
            )


def drift(losses: Floats) -> Iterator[str]:
    """A likelihood-ratio test for one change, in the share of losses on a side of the median."""
    n = len(losses)
    ends = np.geomspace(1, n, 24)
    cuts = np.unique(np.r_[ends, n - ends, np.linspace(0, n, 21)].astype(int).clip(1, n))[:-1]
    if not len(cuts):
        return

    def fit(events: Integers, rows: Integers) -> Floats:
        return np.asarray(sum(k * np.log(np.maximum(k, 1) / rows) for k in (events, rows - events)))

    for is_event in (losses > np.median(losses), losses < np.median(losses)):
        total, before = is_event.sum(), is_event.cumsum()[cuts - 1]
        gain = fit(before, cuts) + fit(total - before, n - cuts) - fit(total, np.array(n))
        if gain.max() > math.log(len(cuts) / _DRIFT_FALSE_ALARM):
            cut = cuts[gain.argmax()]
            yield (
                f"The outcomes change along the rows: their mean is {losses[:cut].mean():.3g} in "
                f"the first {cut / n:.0%} of them, and {losses[cut:].mean():.3g} in the rest. A "
                "sequential limit assumes that the distribution stays the same, so it would hide "
                "the change. Certify only the rows after the change. If the rows were sorted, put "
                "them back in their order of arrival."
            )
