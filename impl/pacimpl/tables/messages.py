"""How messages name rows and cells, and the sentences that several share."""

import reprlib
import shlex
from collections.abc import Collection
from itertools import islice
from typing import Any

ROWS_NAMED = 5
NO_DROPPING = "Dropping such rows could make the model look better than it is."
FILL_IN = f"{NO_DROPPING} Fill them in, and count a case as wrong if its outcome is unknown."
TOO_GOOD = "are not independent cases, and would make the guarantee look stronger than it is."

_SHORTENED = reprlib.Repr()
_SHORTENED.maxstring = 60


def row_list(rows: Any, count: int) -> str:
    """The first few of `count` rows."""
    shown = rows[:ROWS_NAMED]
    more = f" and {count - len(shown):,} more" if count > len(shown) else ""
    return f"{'rows' if count > 1 else 'row'} {', '.join(map(str, shown))}{more}"


def typed(option: str, value: str) -> str:
    """An option as it can be pasted into a shell."""
    return f"{option} {shlex.quote(value)}"


def some(cells: Collection[str], limit: int = 3) -> str:
    listed = ", ".join(map(_SHORTENED.repr, islice(cells, limit)))
    return f"{listed}, ..." if len(cells) > limit else listed
