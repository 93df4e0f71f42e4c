"""The model file: a zip archive of JSON, with a model, its certificate and a digest of the two."""

import hashlib
import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pacimpl.certificates.certificate import Certificate
from pacimpl.files import replacing
from pacimpl.fitting.stored import version_1
from pacimpl.fitting.stored.data import require
from pacimpl.fitting.stored.model import Model
from pacspec import DataError, PacspecError, TooLargeError

FORMAT, VERSION = "pacspec model", 2
_MAX_BYTES = 2**30
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    LookupError,
    AttributeError,
    TypeError,
    ValueError,
)


@dataclass(frozen=True)
class StoredModel:
    model: Model
    certificate: Certificate
    version: int = VERSION

    def save(self, path: str) -> None:
        parts = {
            "model.json": self.model.model_dump_json(),
            "certificate.json": self.certificate.to_json(),
        }
        manifest = {"format": FORMAT, "version": VERSION, "sha256": _digest(*parts.values())}
        with replacing(path) as scratch:
            with zipfile.ZipFile(scratch, "w") as file:
                for name, text in {"manifest.json": json.dumps(manifest), **parts}.items():
                    # An entry that is made by hand has no time, so equal models give equal files.
                    entry = zipfile.ZipInfo(name)
                    entry.external_attr = 0o644 << 16
                    file.writestr(entry, text, zipfile.ZIP_DEFLATED)
            _archive(scratch, path).close()

    @staticmethod
    def load(path: str) -> "StoredModel":
        if not is_model_file(Path(path)):
            raise DataError(f"{path} is damaged, or is not a file from pacspec fit --model.")
        try:
            with _archive(path, path) as file:
                return _read(file, path)
        except PacspecError:
            raise
        except ValidationError as error:
            fault = error.errors()[0]
            cause = f"{'.'.join(map(str, fault['loc'])) or 'model'}: {fault['msg']}"
        except _DAMAGE as error:
            cause = str(error)
        raise DataError(f"{path} is damaged or was changed: {cause:.200}. Fit the model again.")


def is_model_file(path: Path) -> bool:
    """Of any version."""
    try:
        with _archive(path, str(path)) as file:
            return bool(json.loads(file.read("manifest.json"))["format"] == FORMAT)
    except TooLargeError:
        raise
    except _DAMAGE:
        return False


def _read(file: zipfile.ZipFile, path: str) -> StoredModel:
    manifest = json.loads(file.read("manifest.json"))
    if (version := manifest["version"]) not in (1, VERSION):
        raise DataError(
            f"{path} has format version {version!r:.20}, and this release reads 1 and {VERSION}. "
            "A later release of pacspec may read it."
        )
    text = file.read("certificate.json").decode()
    certificate = Certificate.from_json(text)
    if version == 1:
        rows = certificate.n + certificate.counts.get("trained_on", 0)
        with _archive(io.BytesIO(file.read("model.skops")), path) as inner:
            return StoredModel(
                version_1.read(manifest, inner, certificate.predictor, rows), certificate, 1
            )
    model = file.read("model.json").decode()
    require(
        _digest(model, text) == manifest["sha256"],
        "its model and certificate are not the pair that was stored",
    )
    return StoredModel(Model.model_validate_json(model), certificate)


def _archive(source: Any, name: str) -> zipfile.ZipFile:
    file = zipfile.ZipFile(source)
    if sum(each.file_size for each in file.infolist()) > _MAX_BYTES:
        file.close()
        raise TooLargeError(f"{name} is past the limit of {_MAX_BYTES:,} bytes for a model.")
    return file


def _digest(*texts: str) -> str:
    """Of what the JSON means, whatever the order of its keys or the spelling of its numbers."""
    values = [json.loads(each, parse_int=float) for each in texts]
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
