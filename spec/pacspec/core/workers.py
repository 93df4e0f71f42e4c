"""How many joblib workers a caller may ask for."""

from pacspec.core.errors import ArgumentError
from pacspec.core.numerics.exact import whole

_MAX_JOBS = 256


def checked_jobs(n_jobs: object) -> int | None:
    """None leaves the choice to `joblib.parallel_config`, whose default is one."""
    if n_jobs is None:
        return None
    if not 0 < abs(jobs := whole("n_jobs", n_jobs, least=None, error=ArgumentError)) <= _MAX_JOBS:
        raise ArgumentError(
            f"n_jobs must be from 1 to {_MAX_JOBS}, or -1 for all cores, not {jobs}."
        )
    return jobs
