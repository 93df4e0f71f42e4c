"""The ledger on one screen: how many statements are proved and for what, and which are not."""

import textwrap
from collections import Counter, defaultdict

from proofs_tests.ledger.table import fields

_WIDTH = 80
_NOT_PROVED = {
    "derived": "Proved from a statement that is not",
    "partial": "Proved in part",
    "tested": "Tested, and not proved",
    "cited": "Only cited",
    "assumed": "Assumed",
    "measured": "Measured",
    "none": "With no evidence",
}


def lines(rows, catalogue, waiting, *, is_full):
    """`waiting` counts the tests that are left to the deep run."""
    own = {row.name: _strongest(row) for row in rows if row.name in catalogue}
    proved = Counter(scope for kind, scope in own.values() if kind == "proved")
    if is_full:
        yield f"{proved.total()} of {len(own)} statements are proved:"
    else:
        yield f"This run touched {len(rows)} statements, and proved {proved.total()} of them."
    for scope, count in sorted(proved.items(), key=lambda each: (not each[0], each[0])):
        yield f"{count:5} {f'for {scope}' if scope else 'with no draws and no declared class'}"
    if any("any " in each for each in proved):
        yield "The step from finite to any is a rule argued on paper, which no solver checks."
    if argued := [x for x, (kind, _) in own.items() if kind == "proved" and catalogue[x].on_paper]:
        topics = ", ".join(dict.fromkeys(name.partition(".")[0] for name in argued))
        yield from _wrapped(
            f"For {len(argued)} of them, a step from the proved claim to the stated result is "
            f"argued on paper too, and pacspec show names it. They are in {topics}."
        )
    if not is_full:
        return
    names = defaultdict(list)
    for name, (kind, _) in own.items():
        if kind != "proved":
            names[kind if kind in _NOT_PROVED else "tested"].append(name)
    for kind, heading in _NOT_PROVED.items():
        if names[kind]:
            yield from _wrapped(
                f"{heading} ({len(names[kind])}): {_listed(names[kind], catalogue)}"
            )
    if refuted := sum(_strongest(row)[0] == "refuted" for row in rows):
        yield f"{refuted} misstatements fail on their counterexamples."
    if waiting:
        yield f"{waiting} longer tests are left to make deep."
    yield "Every row is in docs/reference/ledger.md, and pytest --ledger prints them."


def _wrapped(text):
    return textwrap.wrap(text, _WIDTH, subsequent_indent="  ")


def _strongest(row):
    """The kind and the scope of the first evidence that passed."""
    passed = [x for x in row.guarantee if not x.startswith(("FAILED", "not run"))]
    return tuple(fields((passed or ["none"])[0]).values())


def _listed(names, catalogue):
    """Laws and remarks are about implementations and experiments, and are only counted."""
    counted = Counter(catalogue[x].kind for x in names if catalogue[x].kind in ("law", "remark"))
    said = [name for name in names if catalogue[name].kind not in counted]
    said += [f"{count} {kind}{'' if count == 1 else 's'}" for kind, count in counted.items()]
    return ", ".join(said)
