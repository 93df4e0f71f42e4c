"""Model files of version 1, which hold a scikit-learn pipeline as a skops archive.

That archive is a tree of JSON and arrays. It is read as data, and no class that it names is built.
The file also has made-up rows and their labels, which show that it was read rightly.
"""

import io
import json
import zipfile
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel

from pacimpl.fitting.stored.cells import Input
from pacimpl.fitting.stored.data import Vector, require
from pacimpl.fitting.stored.features import Category, Feature, Interpolated, Steps
from pacimpl.fitting.stored.model import Model, assembled
from pacimpl.tables import ColumnKind

_FIELDS = ["format", "version", "label", "columns", "libraries", "expected"]
_NAMES = {
    "SVC": "kernel SVM",
    "ExactHalfspace": "logistic model",
    "DecisionListLearner": "decision list",
    "DecisionTreeClassifier": "decision tree",
    "HistGradientBoostingClassifier": "boosted model",
}


class _Columns(BaseModel, strict=True):
    kinds: dict[str, ColumnKind]
    categorical: list[str]
    decimal: Literal[".", ","] | None
    codes: dict[str, int]
    marks: dict[str, Literal[".", ","]]


class _Manifest(BaseModel, strict=True):
    label: str
    columns: _Columns
    expected: list[str]


def read(fields: dict[str, Any], archive: zipfile.ZipFile, predictor: str, rows: int) -> Model:
    """`predictor` is what the certificate calls the model, and `rows` how many it counts."""
    require(
        list(fields) == _FIELDS,
        "the keys of its manifest were reordered, and in version 1 they give the columns' order",
    )
    manifest = _Manifest.model_validate(fields)
    estimator, probes = _value(json.loads(archive.read("schema.json")), archive)
    features: list[Feature] = []
    if hasattr(estimator, "steps"):
        (_, encoder), (_, estimator) = estimator.steps
        features = _features(encoder)
    # A constant may stand in for any kind.
    name = _NAMES.get(type(estimator).__name__, "")
    require(f"{name} for {manifest.label!r} in " in predictor, "its certificate is another model's")
    model, cells = assembled(
        estimator, features, _inputs(manifest.columns), probes, target=manifest.label
    )
    require(
        model.predict(cells) == manifest.expected,
        "it does not give the stored labels to its own test rows",
    )
    # The made-up rows were drawn from the table, so they tell less than as many real ones would.
    share = rows / (rows + len(probes))
    profile = [
        each.model_copy(update={"counts": np.ceil(each.counts * share).astype(np.int64)})
        for each in model.profile
    ]
    return model.model_copy(update={"profile": tuple(profile)})


def _inputs(columns: _Columns) -> list[Input]:
    categories, inputs = tuple(sorted(columns.codes, key=columns.codes.__getitem__)), []
    for name, kind in columns.kinds.items():
        marks: Any = columns.decimal or dict.fromkeys([columns.marks.get(name, "."), *".,"])
        marks = () if name in columns.categorical else tuple(marks)
        each = Input(name=name, kind=kind, decimal_marks=marks, categories=())
        # All columns share one list, which may be long, so it is not validated for each.
        inputs.append(each.model_copy(update={"categories": categories}))
    return inputs


def _features(encoder: Any) -> list[Feature]:
    features: list[Feature] = [Category(column=j, code=int(c)) for j, c in encoder.categories_]
    for key, (numbers, ranks) in encoder.ranks_.items():
        if encoder.boolean:
            cuts = _cuts(numbers, ranks, encoder.levels)
            features += [Steps(column=int(key), cuts=x, values=np.arange(2.0)) for x in cuts]
        else:
            features.append(Interpolated(column=int(key), numbers=numbers, ranks=ranks))
    return features


def _cuts(numbers: Vector, ranks: Vector, levels: int) -> Any:
    wanted = np.linspace(-1, 1, levels + 2)[1:-1]
    return numbers[np.unique(np.searchsorted(ranks, wanted).clip(1, None) - 1), None]


def _value(node: dict[str, Any], archive: zipfile.ZipFile) -> Any:
    """An object becomes a bare holder of its attributes, and what no model needs becomes None."""
    content: Any = node.get("content")
    match node["__loader__"]:
        case "JsonNode":
            return json.loads(content)
        case "NdArrayNode" if node["type"] == "numpy":
            return np.load(io.BytesIO(archive.read(node["file"])), allow_pickle=False)
        case "ListNode" | "TupleNode":
            return [_value(each, archive) for each in content]
        case "DictNode":
            return {key: _value(each, archive) for key, each in content.items()}
        case "ConstructorFromReduceNode" if node["__class__"] == "frozenset":
            return _value(content, archive)[0]
        case "ObjectNode" | "TreeNode" if content and content["__loader__"] == "DictNode":
            holder = type(node["__class__"], (), {})()
            vars(holder).update(_value(content, archive))
            return holder
    return None
