"""A question of each kind, and its certificate in the current version.

`python -m proofs_tests.product.stored_certificates` writes those of a version that is not yet
released. Once it is, they are never written again.
"""

import shlex
from pathlib import Path

from pacimpl import Certificate, assess
from pacimpl.certificates.storage import VERSION
from pacimpl.cli import main

RELEASED = Path(__file__).parent / "released" / "9a24ef9"
CURRENT = Path(__file__).parent / "fixtures" / f"certificates-version-{VERSION}"
TABLE = RELEASED / "log.csv"
_JUDGED = CURRENT.with_name("judged-counts.csv")

_LABELS = "--truth truth --prediction new"
_CUT = "threshold --truth truth --score score --positive spam"
QUESTIONS = {
    "holdout": f"certify {_LABELS} --max-risk 0.08 --where region=north --candidates 3",
    "groups": f"certify {_LABELS} --positive spam --by region --metric npv --max-risk 0.02",
    "warning": "certify --truth truth --prediction cautious --assume folds --map ham=mail",
    "abstain": "certify --truth truth --prediction cautious --abstain unsure --metric fpr",
    "clusters": "certify --correct ok --cluster sender",
    "sequential": f"certify {_LABELS} --sequential --max-risk 0.2",
    "quantiles": "certify --score score --metric p10 --require 'p95 <= 0.5'",
    "difference": f"compare {_LABELS} --baseline old --by region",
    "difference-scores": "compare --score ok --baseline old_score --range 0:1 --loss --margin 0",
    "threshold": f"{_CUT} --require 'recall >= 0.8' --require 'precision >= 0.7'",
    "threshold-clusters": f"{_CUT} --require 'precision >= 0.7' --cluster sender",
    "threshold-none": f"{_CUT} --require 'recall >= 0.9' --require 'fpr <= 0.1'"
    " --lower-is-positive",
    "balanced": f"certify {_LABELS} --require 'balanced_accuracy >= 0.99'",
    "prevalence": f"certify {_LABELS} --positive spam --prevalence 0.02 --metric ppv --metric npv"
    " --max-risk 0.2",
    "gap": f"certify {_LABELS} --positive spam --by region --metric ppv_gap"
    " --require 'recall_gap <= 0.3' --require 'error_gap >= 0.5'",
    "auc": "certify --truth truth --score score --positive spam --by region --require 'auc >= 0.6'",
    "counts-auc": "certify --truth judge --score score --positive pass --count cases",
    "counts-gold": "certify --correct judge --gold gold --count cases",
}


def table_for(name):
    return _JUDGED if name.startswith("counts") else TABLE


def words_of(name):
    command, *words = shlex.split(QUESTIONS[name])
    return [command, str(table_for(name)), *words]


def write():
    CURRENT.mkdir(exist_ok=True)
    for name in QUESTIONS:
        assert main([*words_of(name), "--save", str(CURRENT / f"{name}.json")]) in (0, 1)
    assess([0, 1] * 20, [0, 1, 0, 0] * 10, metrics="f1").save(CURRENT / "arrays.json")
    for path in RELEASED.glob("fit-*"):
        old = Certificate.load(path)
        kept = {name: getattr(old, name) for name in ("delta", "candidates", "predictor", "data")}
        fitted = Certificate(old.method, old.counts, where="line is A", cluster="batch", **kept)
        fitted.save(CURRENT / path.name)


if __name__ == "__main__":
    write()
