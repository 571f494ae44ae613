"""The pairs whose distances differ between two scenarios."""

from typing import Any, Unpack

from . import _core
from ._errors import InputError, warn
from ._job import OPTIONS, job_of
from ._options import READING, Options, checked, limits, number
from ._read import is_read, open_source
from ._result import Result
from ._values import Array


def _solved(source: Any, given: dict[str, Any]) -> Result:
    with job_of(open_source(source, given), given) as (job, graph):
        return Result._of(job.solve(), graph)


def diff(
    a: Any,
    b: Any = None,
    /,
    *,
    tolerance: float | None = None,
    absolute_tolerance: float | None = None,
    **options: Unpack[Options],
) -> dict[str, Array]:
    """The pairs that differ, as the arrays "from", "to", "a" and "b", in which inf is no path.

    Each side is a result or a graph, and they are matched by label. See solve() for options.
    change= applies to `b` alone, which by default is `a`. Other reading options are for the sides
    that are not read yet. By default, exact distances must be equal, and others within rounding.
    """
    given = checked(options, OPTIONS)
    if b is None and "change" not in given:
        raise InputError("give the graph or result to compare with, or a change= to make it")
    b = a if b is None else b
    before = {key: value for key, value in given.items() if key != "change"}
    if is_read(a) and not is_read(b):
        before = {key: value for key, value in before.items() if key not in READING}
    if is_read(b) and not is_read(a):
        given = {key: value for key, value in given.items() if key not in READING - {"change"}}
    first, second = _solved(a, before), _solved(b, given)
    tails, heads, old, new, unmatched = _core.differences(
        first._parts()[0],
        second._parts()[0],
        None if tolerance is None else number("tolerance", tolerance),
        None if absolute_tolerance is None else number("absolute_tolerance", absolute_tolerance),
        limits(given),
    )
    if unmatched:
        warn(f"{unmatched} of the vertices are on one side only, and their pairs are left out")
    labels = second.graph._label_array
    return {"from": labels[tails], "to": labels[heads], "a": old, "b": new}
