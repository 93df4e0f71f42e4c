"""Users' data and settings: a type checker must accept the first part and reject each slip."""

from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import sympy  # type: ignore[import-untyped]
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.tree import DecisionTreeClassifier  # type: ignore[import-untyped]

import pacimpl
from pacimpl import ConjunctionLearner, MajorityVote, Perceptron, plots, reductions
from pacspec import holdout, testing
from pacspec.logic import Proof, check
from pacspec.problems import CNF, Graph
from pacspec.reductions import ColouringToDNF

X, y = [[1, 0], [0, 0]], [1, 0]


def fitted(features: ArrayLike, labels: ArrayLike) -> Perceptron:
    return Perceptron().fit(features, labels)


fitted(X, y)
Perceptron().fit(X, ["spam", "ham"]).predict([(0.5, Fraction(1, 3))])
ConjunctionLearner().fit(np.array(X), np.array(y)).predict(sparse.csr_array(np.array(X)))
Perceptron().fit(pd.DataFrame(X), pd.Series(y))
Perceptron().fit(pl.DataFrame({"a": [1, 0], "b": [0, 0]}), pl.Series(y))
ConjunctionLearner(pos_label="spam").fit(X, ["spam", "ham"])
MajorityVote(DecisionTreeClassifier()), MajorityVote(ConjunctionLearner())
pacimpl.vc_dimension([lambda x: x > 0, lambda x: x > 1], points=range(3))
pacimpl.estimate_rademacher(X, draws=10, random_state=np.random.default_rng(0))
pacimpl.ParityLearner().fit(sparse.csr_array(np.array(X)), pl.Series(y))
pacimpl.Winnow(pos_label="spam").fit(pd.DataFrame(X), ["spam", "ham"])
print(fitted(X, y).predict(X) - np.array(y) > 0)
testing.check_learner(Perceptron, "perceptron"), testing.check_learner(Perceptron(), "halfspace")
decider = reductions.Decider(ColouringToDNF(), reductions.ProperDNFLearner())
answer = reductions.solve(ColouringToDNF(), Graph.complete(3))
if answer.witness and answer.hypothesis:
    print(answer.witness[0] + 1, answer.hypothesis.terms)
certificate = pacimpl.assess(pd.Series(y * 9), pl.Series(y * 9), require=["accuracy>=0.5"])
assert certificate.verdict == certificate.claims[0].status == "met"

classifier = pacimpl.CertifiedClassifier(Perceptron(), "holdout").fit(X * 9, y * 9)
pacimpl.certify(classifier, pl.DataFrame({"a": [1, 0], "b": [0, 0]}).to_numpy(), pl.Series(y))
pacimpl.certify(Perceptron().fit(X, y), X, y), pacimpl.certify(classifier, np.array(X), np.array(y))
pacimpl.certify(DecisionTreeClassifier().fit(pd.DataFrame(X), y), pd.DataFrame(X), pd.Series(y))
pacimpl.assess(y, classifier.predict(X), metrics=["recall"], positive=np.int64(1))
assert np.mean(classifier.estimator_.predict(X) == y) <= 1
learnt = classifier.certificate_
assert learnt.counts["errors"] / learnt.counts["n"] <= learnt.statement(**learnt.arguments)
pacimpl.Certificate(learnt.method, learnt.counts, data={"files": ["a.csv"], "rows": 18})


class Filter:
    def predict(self, mail: list[str]) -> list[bool]:
        return ["prize" in each for each in mail]


pacimpl.certify(Filter(), ["a prize", "a bill"], [True, False])


def slips(p: Proof, formula: CNF, result: pacimpl.Certificate, claim: pacimpl.Claim) -> None:
    Perceptron().fit(X, None)  # type: ignore[arg-type]
    Perceptron().fit(None, y)  # type: ignore[arg-type]
    Perceptron().fit(X, {0, 1})  # type: ignore[arg-type]
    Perceptron().predict({"a": [1]})  # type: ignore[arg-type]
    Perceptron(max_iter="9")  # type: ignore[arg-type]
    ConjunctionLearner(pos_label=None)  # type: ignore[arg-type]
    MajorityVote("tree")  # type: ignore[arg-type]
    pacimpl.CertifiedClassifier(None)  # type: ignore[arg-type]
    pacimpl.CertifiedClassifier(Perceptron(), method="hold-out")  # type: ignore[arg-type]
    pacimpl.certify(Perceptron(), X, None)  # type: ignore[arg-type]
    pacimpl.certify(Perceptron(), X, y, assume=["repeat"])  # type: ignore[list-item]
    pacimpl.certify(Filter(), X, y)  # type: ignore[misc]
    pacimpl.assess(y, y, positive=[1])  # type: ignore[arg-type]
    pacimpl.safe_thresholds(y, y, positive=None, require=["fpr <= 0.1"])  # type: ignore[arg-type]
    pacimpl.Certificate("holdout", {"errors": 0, "n": 9}, data={"y": {1}})  # type: ignore[dict-item]
    classifier.predict_proba(None)  # type: ignore[arg-type]
    classifier.estimator_.predcit(X)  # type: ignore[attr-defined]
    print(result.statement.nmae)  # type: ignore[union-attr]
    print(result.counts["pick"])  # type: ignore[typeddict-item]
    print(result.arguments["delta"].upper())  # type: ignore[union-attr]
    print(result.to_dict()["value"] + 1)  # type: ignore[operator]
    print(result.method == "hold-out")  # type: ignore[comparison-overlap]
    print(claim.counts["rows"] + 1)  # type: ignore[operator]
    pacimpl.vc_dimension(None)  # type: ignore[arg-type]
    pacimpl.estimate_ball_rademacher(X, norm=3)  # type: ignore[arg-type]
    pacimpl.estimate_rademacher(X, random_state="0")  # type: ignore[arg-type]
    plots.learning_curve(holdout.risk, [9, 99], None)  # type: ignore[arg-type]
    reductions.solve(ColouringToDNF(), formula)  # type: ignore[misc]
    print(answer.witness[0])  # type: ignore[index]
    print(answer.hypothesis and answer.hypothesis.clauses)  # type: ignore[attr-defined]
    decider.decide(formula)  # type: ignore[arg-type]
    pacimpl.BallClassifier(norm=3)  # type: ignore[arg-type]
    testing.check_learner(Perceptron(), "perceptor")  # type: ignore[arg-type]
    testing.check_learner("mine.py", "box")  # type: ignore[arg-type]
    testing.check_sample(Perceptron(), "winnow", X, y)  # type: ignore[arg-type]
    testing.audit("hold-out", "errors/n")  # type: ignore[arg-type]
    print(claim.status == "meet")  # type: ignore[comparison-overlap]
    print(result.verdict == "passed")  # type: ignore[comparison-overlap]
    print(check("x >= x").verdict == "true")  # type: ignore[comparison-overlap]
    p.hvae(p.real("x") >= 0)  # type: ignore[arg-type]
    holdout.risk.subs(sympy.Symbol("n"), 9)  # type: ignore[attr-defined]
    print(2 * holdout.risk)  # type: ignore[operator]
