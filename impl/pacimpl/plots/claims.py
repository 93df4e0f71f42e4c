"""Each claim's observed value and limit, against its requirement."""

import math
from typing import TYPE_CHECKING

from pacimpl.plots.canvas import BLUE, GREY, ORANGE, axes
from pacspec import TooLargeError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pacimpl.certificates.certificate import Certificate

_MOST_CLAIMS = 200


def check_drawable(certificate: "Certificate") -> None:
    if (count := len(certificate.claims)) > _MOST_CLAIMS:
        raise TooLargeError(f"A picture has a limit of {_MOST_CLAIMS} claims, not {count}.")


def limits(assessment: "Certificate", *, ax: "Axes | None" = None) -> "Axes":
    """A line for each claim, from the observed value to the limit. A missed one is orange."""
    claims = assessment.claims
    check_drawable(assessment)
    ax = axes(ax)
    for at, claim in enumerate(claims):
        colour = BLUE if claim.status in (None, "met") else ORANGE
        seen = math.nan if claim.observed is None else claim.observed
        ax.plot([seen, claim.limit], [at, at], color=colour)
        ax.plot(seen, at, "o", color=colour, fillstyle="none", label="observed")
        ax.plot(claim.limit, at, "<" if claim.side == "lower" else ">", color=colour, label="limit")
        if claim.target is not None:
            ax.plot(float(claim.target), at, "|", color=GREY, markersize=18, label="required")
    names = [", ".join(filter(None, (x.metric, x.label, x.group)))[:40] for x in claims]
    size = min(10, 300 / len(claims))
    ax.set_yticks(
        range(len(claims)), [ascii(x)[1:-1] for x in names], parse_math=False, fontsize=size
    )
    ax.set_ylim(len(claims) - 0.5, -0.5)
    marks = dict(zip(*ax.get_legend_handles_labels()[::-1], strict=True))
    ax.legend(
        marks.values(), marks, ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False
    )
    return ax
