"""Graphs from the rows of a frame, which are read by the same rules as a file's."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import NAMING, Given, build, column_options, numbered_ends
from ._edge_lists import doubt_keys
from ._errors import InputError, warn
from ._graph import Graph
from ._options import among, as_list, limits
from ._values import Array, cells_of, is_missing, kept_columns

SAMPLE_ROWS = 20


class Rows(NamedTuple):
    name: str
    columns: list[str]
    levels: list[str]
    """The names of the index's, whose places follow those of the columns."""
    column: Callable[[int], Any]
    """By its place: a pandas Series or Index, or an array with None or nan for what is missing."""
    sample: Iterable[Iterable[Any]]
    """The first rows, without the index."""
    row_labels: Sequence[Any]


def names_columns(columns: Any, given: Given) -> bool:
    labelled = any(given[key] in columns for key in among(given, NAMING))
    return labelled or _core.needs_columns(column_options(given))


def names_ends(header: list[str]) -> bool:
    return _core.FrameHead(header, 0, []).names_ends()


def _lacks(ends: Any) -> Array:
    return np.asarray(ends.isna() if hasattr(ends, "isna") else (ends != ends) | (ends == None))  # noqa: E711


def as_ids(labels: Iterable[Any]) -> list[str]:
    """As a file's would be read, with "2" for 2.0."""
    return _core.plain_ids(list(map(str, labels)), "")[0]


def _alike(tails: Any, heads: Any) -> tuple[Any, Any]:
    """For one word, read_csv() leaves a whole column as text, and the other as numbers."""
    for ids, texts in (tails, heads), (heads, tails):
        if (
            ids.dtype.kind in "iuf"
            and all(isinstance(label, str) for label in texts)
            and not set(as_ids(np.unique(ids))).isdisjoint(as_ids(set(texts)))
        ):
            return tails.astype(str), heads.astype(str)
    return tails, heads


def _has_false(values: Any) -> bool:
    return bool(values.dtype.kind == "b" and not values.all())


def from_rows(rows: Rows, given: Given) -> Graph:
    name, column, header = rows.name, rows.column, rows.columns + rows.levels
    for key, label in among(given, NAMING).items():
        # A file's columns count from 1 and pandas's from 0, so a number is no safe guide.
        if str(label).isdigit() and str(label) not in header:
            raise InputError(f"{name}: {key}={label!r} is not a column; give the column's label")
    sample = [["" if is_missing(cell) else str(cell) for cell in row] for row in rows.sample]
    head = _core.FrameHead(header, len(rows.levels), sample)
    options = column_options(given)
    source, target, weight, read = head.plan(
        name, options | among(given, ("directed", "unweighted"))
    )
    ends = column(source), column(target)
    if len(empty := np.flatnonzero(_lacks(ends[0]) | _lacks(ends[1]))) > 0:
        raise InputError(
            f"{name}: row {as_list(rows.row_labels)[empty[0]]!r} lacks an end; drop it"
        )
    tails, heads, labels = numbered_ends(*_alike(*ends), name, given, as_cells=True)
    columns = {place: column(place) for place in read}
    cells = {str(place): cells_of(values) for place, values in columns.items()}
    if weight in columns and "zeros" not in given and _has_false(columns[weight]):  # as in an array
        warn(
            f"{name}: False is no edge; pass zeros='edges' if it weighs 0, or else zeros='missing'"
        )
        options["zeros"] = "missing"
    kept = kept_columns(rows.columns, column, name, given)
    graph = build(
        lambda texts, common: head.graph(
            tails, heads, cells, kept, name, texts, common | options, limits(given)
        ),
        labels,
        given,
    )
    if header == ["0", "1", "2"] and "weight" not in given:
        doubt_keys(tails, heads, column(2), name, given)
    if (header[source], header[target]) == ("u", "v") and "key" in header:  # as OSMnx has them
        graph._keys = np.array(column(header.index("key")))
    return graph
