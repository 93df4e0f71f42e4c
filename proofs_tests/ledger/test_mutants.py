"""The checks can fail. Weakened bounds meet their audits in test_audits.py."""

import warnings

import pytest
from hypothesis import Phase, given, settings

from pacimpl import NotRealisableWarning
from pacspec import finite_class, vc
from pacspec.testing import BrokenLawError, check_learner, check_sample
from pacspec.testing.learners.built_in import CLASSIFIERS, find_kind
from pacspec.testing.learners.checks import InProcess
from pacspec.testing.learners.grader import Grader
from pacspec.testing.learners.options import Options
from proofs_tests.discovery import gathered, modules
from proofs_tests.engine.test_shapes import check_monotone
from proofs_tests.ledger.registry import LAWBREAKERS, MUTANTS
from proofs_tests.product.correct_learners import CORRECT

modules("mutants")  # Importing them fills the registry.
CASES = {law: cases for each in gathered("laws", "CASES") for law, cases in each.items()}


@pytest.mark.deep
@pytest.mark.parametrize(("mutant", "law"), MUTANTS.items(), ids=lambda each: each.__name__)
def test_a_broken_implementation_is_caught(mutant, law):
    @settings(max_examples=1000, phases=[Phase.generate], report_multiple_bugs=False)
    @given(CASES[law])
    def check(arguments):
        law(mutant, *arguments)

    with warnings.catch_warnings():
        # The law itself must catch it, not the learner's own warning.
        warnings.simplefilter("ignore", NotRealisableWarning)
        with pytest.raises(AssertionError):
            check()


def test_every_law_catches_some_mutant():
    assert set(MUTANTS.values()) == set(CASES)


def check_it_is_caught(name, seed):
    learner, kind, law = LAWBREAKERS[name]
    # By that law alone, so that the check ends at its first failure.
    grader = Grader(InProcess(learner), Options(kind, seed=seed))
    grader.pending = [law]
    with warnings.catch_warnings(action="ignore"):  # the law must catch it, not its own warning
        [failure] = grader.on_all_cases().failures
        with pytest.raises(BrokenLawError, match=f"broken: {law}"):
            check_sample(learner, kind, **failure.example)


@pytest.mark.parametrize("name", LAWBREAKERS)
def test_the_checks_catch_a_broken_learner_and_its_example_shows_why(name):
    check_it_is_caught(name, seed=0)


@pytest.mark.parametrize("learner", CORRECT, ids=lambda each: each.__name__)
def test_the_checks_pass_a_correct_learner(learner):
    assert check_learner(learner, CORRECT[learner]).verdict == "pass"


@pytest.mark.deep
@pytest.mark.parametrize("seed", range(1, 5))
def test_no_verdict_is_owed_to_the_default_seed(seed):
    for name in LAWBREAKERS:
        check_it_is_caught(name, seed)
    for learner, kind in CORRECT.items():
        assert check_learner(learner, kind, seed=seed).verdict == "pass"


def test_every_kind_has_learners_on_both_sides_and_every_public_law_catches_one():
    _, kinds, laws = zip(*LAWBREAKERS.values(), strict=True)
    # For the other kinds, see product/test_learner_conventions.py and online/test_grading.py.
    assert set(kinds) == set(CORRECT.values()) == set(CLASSIFIERS)
    assert set(laws) == {law for kind in kinds for law in find_kind(kind).law_names}


@pytest.mark.parametrize(
    ("bound", "rises", "falls"),
    [(finite_class.deviation, ["delta"], []), (vc.failure_probability, [], ["vc"])],
)
def test_a_false_claim_of_monotonicity_is_caught(bound, rises, falls):
    with pytest.raises(AssertionError):
        check_monotone(bound, rises, falls, max_examples=1000, phases=[Phase.generate])
