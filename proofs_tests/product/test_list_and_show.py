"""`list` finds a statement, and `show` gives its definitions and what it covers."""

import json

import pytest


def answer(run, *words):
    return json.loads(run(*words, "--json")[1])


def test_show_says_what_a_claim_covers(run):
    assert answer(run, "show", "vc.sample_size")["covers"] == {
        "distributions": "any",
        "classes": "any",
    }
    assert answer(run, "show", "occam.risk")["covers"] == {
        "distributions": "any",
        "classes": "finite",
    }
    assert answer(run, "show", "compression.preferent_risk")["covers"]["distributions"] == "finite"
    assert answer(run, "show", "compression.preference")["covers"] is None
    assert "argued on paper" in " ".join(run("show", "occam.risk")[1].split())


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("vc.shatters", "shatters(H, X) ⇔"),
        ("learning.PACLearner", "Definition 5"),
        ("learning.ExampleOracle", "Definition 6"),
        ("NP", "Definition 10"),
        ("hardness.RPDecider", "Definition 11"),
    ],
)
def test_show_gives_the_definitions_of_the_lectures(run, name, said):
    status, output, _ = run("show", name)
    assert (status, said in " ".join(output.split())) == (0, True)


@pytest.mark.parametrize(
    ("word", "name"),
    [
        ("sauer", "vc.growth"),
        ("Novikoff", "perceptron.mistake_bound"),
        ("HOEFFDING", "concentration.hoeffding"),
        ("Sauer\u2013Shelah", "vc.growth"),
        ("symmetrization", "rademacher.symmetrisation"),
        ("candes", "thresholds.in_order"),
    ],
)
def test_list_finds_a_usual_name(run, word, name):
    found = [each["name"] for each in answer(run, "list", word)["statements"]]
    assert name in found
    assert "holdout.risk" not in found


def test_list_sets_steps_and_experiments_apart(run):
    results, steps, experiments, *_ = run("list")[1].split("\n\n")
    assert "linear.grid_delta " in steps
    assert "networks.relu_trains_faster " in experiments
    assert "linear.grid_delta " not in results
    assert run("list", "zzz")[:2] == (0, "Nothing mentions 'zzz'.\n")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("vc.risk", "Not proved in pacspec, only tested."),
        ("vc.optimal_sample_size", "it rests on its source"),
        ("hardness.cook_levin", "it is assumed"),
        ("networks.relu_trains_faster", "Not a theorem"),
        ("pac_bayes.linear_risk", "only in part (for symmetric posteriors"),
        ("strata.lower", "not machine-checked: the step from the proved test"),
    ],
)
def test_a_theorem_for_a_slide_says_what_is_not_proved(run, name, said):
    assert said in run("show", name, "--theorem")[1]


def test_show_names_a_step_on_paper_only_where_there_is_one(run):
    said = "proved (any distribution); argued on paper: the step from the proved test"
    assert said in " ".join(run("show", "judges.lower")[1].split())
    assert answer(run, "show", "holdout.risk")["evidence"][0]["on_paper"] == ""
    assert "proved" not in run("show", "holdout.risk", "--theorem")[1].lower()
