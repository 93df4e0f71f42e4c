"""The kind of learner, and which samples it gets."""

from dataclasses import dataclass
from typing import TypeAlias

from pacspec.core.errors import ArgumentError, quoted
from pacspec.core.numerics.exact import whole
from pacspec.testing.learners.built_in import find_kind
from pacspec.testing.learners.kind import LearnerKind

SAMPLES = 200
_MOST_SAMPLES = 10**4
Labels: TypeAlias = tuple[int, int] | tuple[str, str]


@dataclass(frozen=True)
class Options:
    kind: str | LearnerKind
    samples: int = SAMPLES
    seed: int = 0
    labels: Labels = (0, 1)
    homogeneous: bool = False
    features: int | None = None

    def __post_init__(self) -> None:
        found, labels = find_kind(self.kind), self.labels
        object.__setattr__(self, "samples", whole("samples", self.samples, 1, limit=_MOST_SAMPLES))
        object.__setattr__(self, "seed", whole("seed", self.seed, 0, limit=2**32 - 1))
        is_pair = isinstance(labels, tuple | list) and len(labels) == 2 and labels[0] != labels[1]
        if not is_pair or {*map(type, labels)} not in ({int}, {str}):
            raise ArgumentError(
                f"labels must be two different whole numbers or words, with the negative label "
                f"first, as in -1,1, but they are {quoted(labels)}."
            )
        object.__setattr__(self, "labels", tuple(labels))
        for name in self.conventions():
            if name not in found.source.conventions:
                raise ArgumentError(
                    f"The option {name} does not apply to the kind {found.name}. Leave it out."
                )
        if self.features is not None:
            name, most = f"features, for the kind {found.name},", found.source.most_features
            features = whole(name, self.features, 1, limit=most)
            object.__setattr__(self, "features", features)

    def conventions(self) -> dict[str, object]:
        """The options about the learner's conventions that are not at their defaults."""
        names = ("labels", "homogeneous", "features")
        return {x: getattr(self, x) for x in names if getattr(self, x) != getattr(Options, x)}
