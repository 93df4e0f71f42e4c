"""A certificate as a section of a model card. The rest of the card is a person's, and is kept."""

import re
from pathlib import Path
from typing import NamedTuple

from pacimpl.certificates import display
from pacimpl.certificates.certificate import Certificate
from pacimpl.certificates.wording import printable
from pacimpl.files import OutputError

BEGIN, END = "<!-- pacspec: begin -->", "<!-- pacspec: end -->"
_TITLE = "## Certified performance"
_MARKER = re.compile(rf"(?:^|(?<=\A\ufeff))[ \t]*({BEGIN}|{END})(?=[ \t]*\r?$)", re.MULTILINE)
# The section as it was written before it had markers. It spans no other heading.
_UNMARKED = re.compile(
    rf"^{_TITLE}\r?\n\r?\n(?:With|Gate) [^\r\n]*\r?\n"
    r"(?:(?:\*\*Warning:\*\* .*|\| .*|Under the gate, .*|It assumes that:|- .*)?\r?\n)*"
    r"Computed by pacspec on [^\r\n]* hash `\w*`\.",
    re.MULTILINE,
)


class Card(NamedTuple):
    """What stands before and after our section."""

    before: str
    after: str

    @classmethod
    def read(cls, path: str) -> "Card":
        try:
            text = Path(path).read_bytes().decode()
        except FileNotFoundError:
            text = ""
        except UnicodeDecodeError:
            text = "\0"
        if "\0" in text:
            raise OutputError(f"Cannot add a section to {path}: it is not text in UTF-8.")
        if Path(path).suffix.lower() not in (".md", ".markdown", ".qmd", ".rmd", ".txt", "") and (
            text and BEGIN not in text and not _UNMARKED.search(text)
        ):
            raise OutputError(
                f"Cannot add a section to {path}: it is not named as a Markdown file. Give a name "
                "that ends in .md."
            )
        markers = list(_MARKER.finditer(text))
        if [each[1] for each in markers] == [BEGIN, END]:
            return cls(text[: markers[0].start(1)], text[markers[1].end() :])
        if markers:
            raise OutputError(
                f"Cannot tell which part of {path} to replace. It must have the line {BEGIN} once "
                f"and then {END} once, or neither."
            )
        if old := _UNMARKED.search(text):
            return cls(text[: old.start()], text[old.end() :])
        newline = _newline(text)
        while text and not text.endswith(2 * newline):
            text += newline
        return cls(text, newline)

    def with_section(self, certificate: Certificate) -> bytes:
        own = _section(certificate).replace("\n", _newline(self.before + self.after))
        return (self.before + own + self.after).encode()


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _section(certificate: Certificate) -> str:
    def text(words: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&$~#!@:]|(?<=www)\.)", r"\\\1", printable(words))

    heads, *rows = display.table(certificate)
    parts = [
        BEGIN,
        _TITLE,
        text(certificate.sentence),
        *(f"**Warning:** {text(each)}" for each in certificate.warnings),
        "\n".join(
            f"| {' | '.join(map(text, row))} |" for row in [heads, ["---"] * len(heads), *rows]
        ),
        *map(text, display.below_table(certificate)),
        "It assumes that:",
        "\n".join(f"- {text(each)}" for each in certificate.premises),
        "Its limits come from:",
        "\n".join(f"- {text(each)}" for each in certificate.proofs),
        f"Computed by pacspec on {certificate.date}, from data with the SHA-256 hash "
        f"`{certificate.data['sha256']}`.",
        END,
    ]
    return "\n\n".join(parts)
