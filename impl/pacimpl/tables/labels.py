"""The one rule for when two labels agree.

Spellings with the same `label_key` always agree. Spellings with only the same `loose_key` are
*similar*: a and A are one label typed twice in one table, and two letters to recognise in another.
"""

import re
import reprlib
import sys
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal

from pacimpl.tables.header import trimmed
from pacimpl.tables.messages import NO_DROPPING, typed
from pacimpl.tables.numerals import MISSING, plain_numeral
from pacspec import DataError

_TRUTH_VALUES = {"true": "1", "false": "0"}
_NUMBER = re.compile(r"[+-]?([0-9]{1,50}([.,][0-9]{0,50})?|[.,][0-9]{1,50})([eE][+-][0-9]{1,3})?")
# 007 may be a code, and 1,000 a thousand.
_DOUBTFUL = re.compile(r"[+-]?(0[0-9].*|[1-9][0-9]{0,2},[0-9]{3})")

_GROUPED = re.compile(r"([+-]?[1-9][0-9]{0,2}([., ])[0-9]{3}(?:\2[0-9]{3})*)(?!\2)[.,]0+")

_IS_A_CLASS = "If it is a class, give --assume labels (in Python, assume=['labels'])."
_NO_LABEL = re.compile(r"#[a-z/0]+[!?]|n\.a\.?|nat|nil|undefined|\(?(missing|blank)\)?|\.|--+|[–—]")
"""Beside `MISSING`. The first is a spreadsheet's error, such as #REF! or #DIV/0!."""
_MARKERS = re.compile(r"-100|-9{3,}|[<\[]pad[>\]]")
"""What marks a row as padding, or as not to be scored."""
_LIKELY_MARKERS = re.compile(
    r"-1|-9+|9{2,}|255|pad|ignored?|skip(ped)?|unlabell?ed|unknown|tbd|todo"
)


def cell_text(value: object) -> str:
    """A value as a CSV file would hold it. A missing one is empty."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    pandas = sys.modules.get("pandas")
    if value is None or (pandas and value is pandas.NA) or value != value:
        return ""
    return str(value)


def number_in(label: str) -> Decimal | None:
    """The number that a trimmed label spells, if any."""
    text = plain_numeral(label)
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def label_key(label: str) -> str:
    """Equal for 1, 1.0, 1,0, +1 and TRUE, and whatever the padding. Empty for an empty label."""
    text = trimmed(label)
    if text.isascii() and text.isdigit():
        return text
    number = number_in(text)
    if number is not None and number == int(number) and not _DOUBTFUL.fullmatch(text):
        return str(int(number))
    if grouped := _GROUPED.fullmatch(plain_numeral(text)):
        return grouped[1]
    return _TRUTH_VALUES.get(text.lower(), text)


def loose_key(key: str) -> str:
    """Equal also for keys that differ only by case, by spaces, or by zeros as in 01 and 1.10."""
    text = "".join(unicodedata.normalize("NFKC", key).casefold().split())
    if (number := number_in(text)) is None:
        return text
    top, bottom = number.as_integer_ratio()
    return str(top) if bottom == 1 else f" {top}/{bottom}"


def similar_pair(keys: Mapping[str, int]) -> str | None:
    """Names two similar keys, if there are any. Each key comes with its first row."""
    first: dict[str, str] = {}
    for key, row in keys.items():
        if (other := first.setdefault(loose_key(key), key)) != key:
            return f"{reprlib.repr(other)} (row {keys[other]}) and {reprlib.repr(key)} (row {row})"
    return None


def undecided(pair: str) -> DataError:
    return DataError(
        f"The labels {pair} differ only by case, spaces or zeros. Spell them alike, or say what "
        "they are with --similar-labels same or --similar-labels different."
    )


def check_true_labels(
    first_rows: Mapping[str, int], never_predicted: Collection[str], column: str | None
) -> None:
    """Refuses a key that stands for no label. Each comes with its first row.

    `column` is None for labels that are not from a file.
    """
    numbers = sorted(x for key in first_rows if (x := number_in(key)) is not None)
    for key, row in first_rows.items():
        word = key.lower()
        how = "" if column is None else " with " + typed("--where", f"{column}!={key}")
        is_a_sign = key.startswith("-") and "+" * len(key) in first_rows
        if (word in MISSING or _NO_LABEL.fullmatch(word)) and not is_a_sign:
            raise DataError(
                f"There is no true label in row {row}, which holds {key!r}. {NO_DROPPING} Fill "
                f"them in, or leave them out yourself{how}. {_IS_A_CLASS}"
            )
        is_suspect = key in never_predicted and _LIKELY_MARKERS.fullmatch(word)
        if (is_suspect or _MARKERS.fullmatch(word)) and _stands_apart(key, numbers):
            raise DataError(
                f"The true label {key!r}, as in row {row}, looks like a marker of rows that are "
                f"not to be scored. Leave them out{how}. {_IS_A_CLASS}"
            )


def _stands_apart(key: str, numbers: Sequence[Decimal]) -> bool:
    """99 is a class among 0 to 99, and so is -1 beside 1 alone."""
    if (number := number_in(key)) is None:
        return True
    others = [each for each in numbers if each != number]
    if number == -1:
        return 0 in others and min(others) == 0
    return all(2 * abs(each) < abs(number) or each * number < 0 for each in others)
