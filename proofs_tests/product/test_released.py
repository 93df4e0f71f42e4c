"""What the released manual shows still exists, and what users stored with a release still opens.

The files in released/ were written by the releases. They are never regenerated.
"""

import inspect
import json
import pkgutil
import shlex
from pathlib import Path

import pytest

import pacspec
from pacimpl import Certificate
from pacimpl.cli.app import program

RELEASED = Path(__file__).parent / "released"


def released(name):
    return json.loads((RELEASED / name).read_text("utf-8"))


def key_paths(value, prefix=""):
    """Every key of a JSON value, with those of nested objects as dotted paths."""
    if isinstance(value, list):
        return {path for each in value for path in key_paths(each, prefix)}
    if not isinstance(value, dict):
        return set()
    nested = (key_paths(each, f"{prefix}{key}.") for key, each in value.items())
    return {prefix + key for key in value}.union(*nested)


def options_of(command):
    parameters = program([command]).commands[command].params
    return {word for each in parameters for word in each.opts + each.secondary_opts if "-" in word}


def test_each_name_still_takes_its_parameters_in_their_order():
    for name, parameters in released("names.json").items():
        found = pkgutil.resolve_name(name)
        if parameters:
            now = {k: v for k, v in inspect.signature(found).parameters.items() if k != "self"}
            assert [each for each in now if each in parameters] == parameters, name
            for position, each in enumerate(now.values()):
                if each.name not in parameters and each.kind != each.VAR_KEYWORD:
                    assert each.default is not each.empty, (name, each)
                    assert each.kind == each.KEYWORD_ONLY or position >= len(parameters), name


def test_each_statement_is_still_in_the_catalogue():
    assert set(released("commands.json")["statements"]) <= {
        *pacspec.catalogue,
        *pacspec.misstatements,
    }


@pytest.mark.parametrize(("command", "options"), released("commands.json")["options"].items())
def test_each_option_is_still_offered(command, options):
    assert set(options) <= options_of(command)


@pytest.mark.parametrize("case", released("commands.json")["runs"], ids=lambda case: case["line"])
def test_each_json_key_and_exit_status_is_kept(run, tmp_path, case):
    words = [word.replace("SCRATCH", str(tmp_path)) for word in shlex.split(case["line"])]
    status, output, _ = run(*words, "--json")
    assert status == case["status"]
    assert set(case["keys"]) <= key_paths(json.loads(output))


@pytest.mark.parametrize("path", sorted(RELEASED.glob("certificates/*")), ids=lambda p: p.stem)
def test_a_stored_certificate_of_each_method_opens_whole(path):
    stored = json.loads(path.read_text("utf-8"))
    again = json.loads(Certificate.load(path).to_json())
    again |= again.get("earlier_wordings", [{}])[0]
    assert {key: again[key] for key in stored} == stored
