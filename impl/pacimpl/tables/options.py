"""What a user can say about how a table is read, which of its rows count, and what is assumed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from pacspec import ArgumentError

Similar: TypeAlias = Literal["same", "different"]
Check: TypeAlias = Literal[
    "repeats",
    "clusters",
    "copies",
    "counts",
    "folds",
    "training",
    "drift",
    "gold",
    "labels",
    "baseline",
    "ids",
]

ASSUMPTIONS: dict[Check, str] = {
    "repeats": "rows with the same id are independent cases",
    "clusters": "rows that share a value in another column are independent cases",
    "copies": "identical rows are independent cases",
    "counts": "each row is one case, and no column is a count of cases",
    "folds": "all folds were predicted by one model, which was trained on none of them",
    "training": "the model was not trained on the rows marked as training data",
    "drift": "all rows come from one distribution, which does not change over time",
    "gold": "the rows with gold labels were drawn at random",
    "labels": "every true label is a class, even one that looks like a missing value or a marker",
    "baseline": "each prediction of the baseline that is no class is a real error of the baseline",
    "ids": "a column that looks like an id is an ordinary feature",
}
"""For each check of the premises, what a user asserts by overriding it."""

# The = of a label such as <=50K does not separate.
_MAPPING = re.compile(r"(.*?)(?<![<>])=(.*)", re.DOTALL)


def assumptions(names: str | Iterable[str]) -> list[str]:
    """The words for the checks that a user overrides. Each can follow "assuming that"."""
    given = {names} if isinstance(names, str) else set(names)
    if unknown := given - ASSUMPTIONS.keys():
        raise ArgumentError(
            f"There is no check {min(map(repr, unknown))} to assume. The checks are: "
            f"{', '.join(ASSUMPTIONS)}."
        )
    return [words for name, words in ASSUMPTIONS.items() if name in given]


class Condition(NamedTuple):
    """The cell of `column` is one of `allowed`, if there are any, and is none of `excluded`."""

    column: str
    allowed: list[str]
    excluded: list[str]

    def __str__(self) -> str:
        parts = [f"is not {value or 'empty'}" for value in self.excluded]
        if self.allowed:
            parts.insert(0, f"is {' or '.join(value or 'empty' for value in self.allowed)}")
        return f"{self.column} {' and '.join(parts)}"


def conditions_in(texts: Iterable[str]) -> list[Condition]:
    found: dict[str, Condition] = {}
    for text in dict.fromkeys(texts):
        left, equals, value = text.partition("=")
        if not equals or left.endswith(("<", ">")) or value.startswith("="):
            raise ArgumentError(f"Write a condition as COL=VALUE or COL!=VALUE, not {text!r}.")
        column = left.removesuffix("!").strip()
        condition = found.setdefault(column, Condition(column, [], []))
        (condition.excluded if left.endswith("!") else condition.allowed).append(value.strip())
    return list(found.values())


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """The options that every command shares. None leaves the matter to the file."""

    where: Sequence[str] = ()
    map: Sequence[str] = ()
    count: str | None = None
    id: str | Sequence[str] = ()
    truth_file: str | None = None
    baseline_where: Sequence[str] = ()
    assume: Sequence[Check] = ()
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    similar_labels: Similar | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", (self.id,) if isinstance(self.id, str) else tuple(self.id))
        if self.decimal not in (None, ".", ","):
            raise ArgumentError(f"The decimal mark must be '.' or ',', not {self.decimal!r}.")
        if self.separator not in (None, "tab", *",;\t| :~^"):
            raise ArgumentError(
                f"The separator must be one of , ; | : ~ ^ tab or ' ', not {self.separator!r}."
            )
        for text in self.map:
            if not _MAPPING.fullmatch(text) or not text.partition("=")[2].strip():
                raise ArgumentError(f"Write --map as FROM=TO or COL:FROM=TO, not {text!r}.")
        conditions_in([*self.where, *self.baseline_where])
        assumptions(self.assume)

    @property
    def conditions(self) -> list[Condition]:
        return conditions_in(self.where)

    @property
    def mappings(self) -> list[tuple[str, str]]:
        """FROM, with its column if it has one, and TO."""
        found = filter(None, (_MAPPING.fullmatch(text) for text in dict.fromkeys(self.map)))
        return [(each[1].strip(), each[2].strip()) for each in found]

    @property
    def population(self) -> str:
        """Which rows count, in words that can follow "where". Empty if all do."""
        return " and ".join(str(each) for each in self._apart_from_the_models())

    @property
    def pairing(self) -> str:
        """Which rows of a long table belong to each model, in words. Empty for any other."""
        if not self.baseline_where:
            return ""
        old = " and ".join(str(each) for each in conditions_in(self.baseline_where))
        shared = self._apart_from_the_models()
        words = f"the baseline is the rows where {old}"
        if new := " and ".join(str(each) for each in self.conditions if each not in shared):
            words += f", and the new model those where {new}"
        return words

    @property
    def recoding(self) -> str:
        """What `map` does, in words. Empty if there is none."""
        return ", ".join(f"{old or 'an empty cell'} is read as {new}" for old, new in self.mappings)

    def _apart_from_the_models(self) -> list[Condition]:
        models = {each.column.casefold() for each in conditions_in(self.baseline_where)}
        return [each for each in self.conditions if each.column.casefold() not in models]


DEFAULTS = TableOptions()
