"""Graphs from frames, pandas's or any that speak Arrow: a matrix, or a row for each edge."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from . import _arrow, _core
from ._arrays import Given, from_matrix
from ._errors import InputError
from ._graph import Graph
from ._options import as_list
from ._rows import SAMPLE_ROWS, Rows, as_ids, from_rows, names_columns, names_ends
from ._values import Array, is_missing, may_be_rounded

_NAME = "the frame"


def _column_of_each_row(index: list[Any], columns: list[Any]) -> list[int] | None:
    """None unless the index and the columns hold the same labels.

    They may match only as text, since read_csv() parses the index and leaves the header alone.
    """
    for rows, names in (index, columns), (as_ids(index), as_ids(columns)):
        if set(rows) == set(names):
            place_of = {name: place for place, name in enumerate(names)}
            return [place_of[row] for row in rows]
    return None


def _wanted(columns: Any, name: str, given: Given) -> str | None:
    """ "matrix", "edges", or None if the options leave it open."""
    wanted: str | None = given.get("format", "edges" if names_columns(columns, given) else None)
    if wanted not in (None, "matrix", "edges"):
        raise InputError(f"format={wanted!r} does not apply to {name}")
    return wanted


def _ambiguous(name: str) -> InputError:
    return InputError(f"{name} may be a matrix or a list of edges; pass format= to say which")


def _pivot_table(name: str) -> InputError:
    """For one whose rows and columns differ, as they do if some vertex is no edge's head."""
    return InputError(
        f"{name} looks like a matrix, but its index and columns differ; reindex both to the "
        "same labels, or pass format='edges' if each row is an edge"
    )


def _entries(frame: Any) -> Array:
    """With nan for whatever pandas counts as missing."""
    entries: Array = frame.to_numpy()
    if may_be_rounded(entries):
        entries = frame.astype(object).to_numpy()
    return np.where(frame.isna(), np.nan, entries) if entries.dtype.kind == "O" else entries


def _is_pivot_table(frame: Any) -> bool:
    if any(_core.names_a_weight(str(column)) for column in frame.columns):
        return False
    if frame.columns.name is not None and frame.index.name is not None:
        return True
    # With no header, read_csv() numbers the columns as it does the rows.
    is_numbered = frame.columns.dtype.kind in "iu" and frame.columns.name is None
    return not is_numbered and bool(frame.index.isin(list(frame.columns)).any())


def _rows_of(frame: Any) -> Rows:
    own = [str(column) for column in frame.columns]
    levels = [
        level
        for level, name in enumerate(frame.index.names)
        if name is not None and str(name) not in own
    ]

    def column(place: int) -> Any:
        if place < len(own):
            return frame.iloc[:, place]
        return frame.index.get_level_values(levels[place - len(own)])

    sample = frame.head(SAMPLE_ROWS).itertuples(index=False, name=None)
    names = [str(frame.index.names[level]) for level in levels]
    return Rows(_NAME, own, names, column, sample, frame.index)


def from_pandas(frame: Any, given: Given) -> Graph:
    wanted = _wanted(frame.columns, _NAME, given)
    order = None
    if wanted != "edges" and len(frame.index) == len(frame.columns):
        order = _column_of_each_row(list(frame.index), list(frame.columns))
    if order is None:
        if wanted == "matrix":
            raise InputError("the frame's index and columns differ, so it is no matrix; reindex it")
        rows = _rows_of(frame)
        if not wanted and not names_ends(rows.columns + rows.levels) and _is_pivot_table(frame):
            raise _pivot_table(_NAME)
        return from_rows(rows, given)
    if wanted is None and set(frame.columns) in ({0, 1}, {0, 1, 2}):
        raise _ambiguous(_NAME)
    if not frame.columns.is_unique:
        raise InputError("two of the frame's columns have one label")
    return from_matrix(_entries(frame.iloc[:, order]), _NAME, given, frame.index.tolist())


def _side_by_side(table: _arrow.Table, places: Iterable[int]) -> Array:
    columns = [table.column(place) for place in places]
    if may_be_rounded(entries := np.column_stack(columns)) or entries.dtype.kind == "O":
        entries = np.column_stack([column.astype(object) for column in columns])
        entries[entries == None] = np.nan  # noqa: E711
    return entries


def _labelled_matrix(table: _arrow.Table, name: str, given: Given) -> Graph | None:
    """The rows' labels come first, as a pivot leaves them, or last, as pandas saves its index."""
    for place in 0, len(table.names) - 1:
        others = [other for other in range(len(table.names)) if other != place]
        names = [table.names[other] for other in others]
        labels = as_list(table.column(place)) if table.rows == len(others) else None
        if labels and (order := _column_of_each_row(labels, names)):
            entries = _side_by_side(table, (others[column] for column in order))
            return from_matrix(entries, name, given, labels)
    return None


def _bare_matrix(table: _arrow.Table, name: str, given: Given) -> Graph | None:
    """A square of numbers whose columns have no names of their own, or whose diagonal is empty."""
    places = range(len(table.names))
    if table.rows != len(places) or not all(map(table.has_numbers, places)):
        return None
    entries = _side_by_side(table, places)
    unnamed = [[f"{prefix}{place}" for place in places] for prefix in ("", "column_")]
    if "format" not in given:
        is_empty = all(is_missing(own) or own in (0, np.inf) for own in entries.diagonal())
        if not is_empty and table.names not in unnamed:
            return None
        if table.rows in (2, 3):
            raise _ambiguous(name)
    return from_matrix(entries, name, given, None if table.names in unnamed else table.names)


def from_arrow(source: Any, given: Given, name: str = _NAME) -> Graph:
    with _arrow.opened(source, name) as table:
        wanted = _wanted(table.names, name, given)
        sample = [as_list(table.sample(place, SAMPLE_ROWS)) for place in range(len(table.names))]
        if wanted == "matrix" or (wanted is None and not names_ends(table.names)):
            graph = _labelled_matrix(table, name, given) or _bare_matrix(table, name, given)
            if graph is not None:
                return graph
            if wanted:
                raise InputError(f"{name} is no matrix: its rows and columns differ")
            is_numbered = table.names == list(map(str, range(len(table.names))))
            is_weighed = any(map(_core.names_a_weight, table.names))
            for place in () if is_numbered or is_weighed else (0, -1):
                if not set(as_ids(sample[place])).isdisjoint(as_ids(table.names)):
                    raise _pivot_table(name)
        rows = zip(*sample, strict=True)
        return from_rows(Rows(name, table.names, [], table.column, rows, range(table.rows)), given)
