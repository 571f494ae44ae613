"""Graphs from pandas frames, which are read by the same rules as files."""

from typing import Any

import numpy as np

from . import _core
from ._arrays import NAMING, Given, build, column_options, from_matrix, numbered_ends
from ._errors import InputError
from ._graph import Graph
from ._options import among, as_list, limits
from ._values import Array, cells_of, is_missing, kept_columns

_NAME = "the frame"
_SAMPLE_ROWS = 20


def _column_of_each_row(frame: Any) -> list[int] | None:
    """None unless the index and the columns hold the same labels.

    They may match only as text, since read_csv() parses the index and leaves the header alone.
    """
    if len(frame.index) != len(frame.columns):
        return None
    labels = list(frame.index), list(frame.columns)
    for rows, columns in labels, [list(map(str, axis)) for axis in labels]:
        if set(rows) == set(columns):
            place_of = {column: place for place, column in enumerate(columns)}
            return [place_of[row] for row in rows]
    return None


def _entries(frame: Any) -> Array:
    """With nan for whatever pandas counts as missing."""
    entries: Array = frame.to_numpy()
    return np.where(frame.isna(), np.nan, entries) if entries.dtype.kind == "O" else entries


def _names_columns(frame: Any, given: Given) -> bool:
    labelled = any(given[key] in frame.columns for key in among(given, NAMING))
    return labelled or _core.needs_columns(column_options(given))


def _is_matrix(frame: Any, matching: bool, given: Given) -> bool:
    wanted = given.get("format", "edges" if _names_columns(frame, given) else None)
    if wanted is None and matching and set(frame.columns) in ({0, 1}, {0, 1, 2}):
        raise InputError("the frame may be a matrix or a list of edges; pass format= to say which")
    if wanted == "matrix" and not matching:
        raise InputError("the frame's index and columns differ, so it is no matrix; reindex it")
    if wanted not in (None, "matrix", "edges"):
        raise InputError(f"format={wanted!r} does not apply to a frame")
    return wanted == "matrix" or (wanted is None and matching)


def _refuse_pivot_table(frame: Any) -> None:
    """One whose index and columns differ, as they do if some vertex is no edge's head."""
    has_both_axes = frame.columns.name is not None and frame.index.name is not None
    is_numbered = list(frame.columns) == list(range(len(frame.columns)))
    if has_both_axes or (not is_numbered and frame.index.isin(list(frame.columns)).any()):
        raise InputError(
            f"{_NAME} looks like a matrix, but its index and columns differ; reindex both to the "
            "same labels, or pass format='edges' if each row is an edge"
        )


def _alike(tails: Any, heads: Any) -> tuple[Any, Any]:
    """For one word, read_csv() leaves a whole column as text, and the other as numbers."""
    for ids, texts in (tails, heads), (heads, tails):
        if (
            ids.dtype.kind in "iu"
            and all(isinstance(label, str) for label in texts)
            and any(map(str.isdigit, texts))
        ):
            return tails.astype(str), heads.astype(str)
    return tails, heads


def _from_rows(frame: Any, given: Given) -> Graph:
    own = [str(column) for column in frame.columns]
    levels = [
        level
        for level, name in enumerate(frame.index.names)
        if name is not None and str(name) not in own
    ]
    header = own + [str(frame.index.names[level]) for level in levels]

    def column(place: int) -> Any:
        if place < len(own):
            return frame.iloc[:, place]
        return frame.index.get_level_values(levels[place - len(own)])

    for key, label in among(given, NAMING).items():
        # A file's columns count from 1 and pandas's from 0, so a number is no safe guide.
        if str(label).isdigit() and str(label) not in header:
            raise InputError(f"{_NAME}: {key}={label!r} is not a column; give the column's label")
    top = frame.head(_SAMPLE_ROWS)
    sample = [
        ["" if is_missing(cell) else str(cell) for cell in row]
        for row in top.itertuples(index=False, name=None)
    ]
    head = _core.FrameHead(header, len(levels), sample)
    if not (head.names_ends() or "format" in given or _names_columns(frame, given)):
        _refuse_pivot_table(frame)
    options = column_options(given)
    source, target, read = head.plan(_NAME, options | among(given, ("directed", "unweighted")))
    if (empty := np.asarray(column(source).isna()) | np.asarray(column(target).isna())).any():
        row = as_list(frame.index[empty])[0]
        raise InputError(f"{_NAME}: row {row!r} lacks an end; drop it")
    tails, heads, labels = numbered_ends(*_alike(column(source), column(target)), _NAME, given)
    cells = {str(place): cells_of(column(place), _NAME) for place in read}
    kept = kept_columns(own, column, _NAME, given)
    graph = build(
        lambda texts, common: head.graph(
            tails, heads, cells, kept, _NAME, texts, common | options, limits(given)
        ),
        labels,
        given,
    )
    if (header[source], header[target]) == ("u", "v") and "key" in header:  # as OSMnx has them
        graph._keys = column(header.index("key")).to_numpy(copy=True)
    return graph


def from_frame(frame: Any, given: Given) -> Graph:
    order = _column_of_each_row(frame)
    if not _is_matrix(frame, order is not None, given):
        return _from_rows(frame, given)
    if not frame.columns.is_unique:
        raise InputError("two of the frame's columns have one label")
    return from_matrix(_entries(frame.iloc[:, order]), _NAME, given, frame.index.tolist())
