"""Graphs from the objects of SciPy, pandas, NetworkX and igraph, none of which is imported here."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _core
from ._arrays import (
    COLUMNS,
    Given,
    check_square,
    from_edges,
    from_labelled_edges,
    from_matrix,
    labels_for,
)
from ._errors import InputError, warn
from ._graph import Graph
from ._options import among, refuse
from ._values import Array, kept_columns


def _from_sparse(matrix: Any, given: Given) -> Graph:
    name = "the sparse matrix"
    refuse(given, (*COLUMNS, "format"), name)
    labels = labels_for(check_square(matrix.shape, name), given)
    entries = matrix.tocoo()
    padded = matrix.format == "bsr" and np.any((entries.data == 0) & (entries.row != entries.col))
    if padded and "zeros" not in given:
        raise InputError(
            f"{name}: the zeros in its blocks may or may not be edges; "
            "pass zeros='missing' or zeros='edges'"
        )
    return from_edges(entries.row, entries.col, entries.data, labels, name, given)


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


def _is_matrix(frame: Any, matching: bool, given: Given) -> bool:
    wanted = given.get("format", "edges" if among(given, COLUMNS) else None)
    if wanted is None and matching and set(frame.columns) in ({0, 1}, {0, 1, 2}):
        raise InputError("the frame may be a matrix or a list of edges; pass format= to say which")
    if wanted == "matrix" and not matching:
        raise InputError("the frame's index and columns differ, so it is no matrix; reindex it")
    if wanted not in (None, "matrix", "edges"):
        raise InputError(f"format={wanted!r} does not apply to a frame")
    return wanted == "matrix" or (wanted is None and matching)


def _from_frame(frame: Any, given: Given) -> Graph:
    name = "the frame"
    order = _column_of_each_row(frame)
    if _is_matrix(frame, order is not None, given):
        if not frame.columns.is_unique:
            raise InputError("two of the frame's columns have one label")
        return from_matrix(_entries(frame.iloc[:, order]), name, given, frame.index.tolist())
    header = [str(column) for column in frame.columns]
    options = {key: str(column) for key, column in among(given, COLUMNS).items()}
    for key, column in among(given, COLUMNS).items():
        # A file's columns count from 1 and pandas's from 0, so a number is no safe guide.
        if str(column).isdigit() and str(column) not in header:
            raise InputError(f"{name}: {key}={column!r} is not a column; give the column's label")
    if "unweighted" in given:
        options["unweighted"] = given["unweighted"]
    elif header == ["0", "1", "2"] and not options:
        options["weight"] = "2"
    source, target, weight, warnings = _core.edge_columns(name, header, options, range(len(header)))
    for warning in warnings:
        warn(warning)
    ends = frame.iloc[:, [source, target]]
    if (empty := ends.isna().any(axis=1)).any():
        raise InputError(f"{name}: row {empty.idxmax()!r} lacks an end; drop it")
    weights = None if weight is None else _entries(frame.iloc[:, weight])
    kept = kept_columns(header, lambda place: frame.iloc[:, place], name, given)
    return from_labelled_edges(ends.iloc[:, 0], ends.iloc[:, 1], weights, name, given, kept)


def _from_network(
    ends: Sequence[tuple[int, int]],
    attributes: Sequence[Any],
    values_of: Callable[[Any], list[Any]],
    labels: Sequence[Any],
    directed: bool,
    name: str,
    given: Given,
) -> Graph:
    """values_of() gives an attribute for each edge, or None where an edge lacks it."""
    refuse(given, ("source", "target", "format"), name)
    if given.get("directed") and not directed:
        raise InputError(f"{name} is undirected, so its edges have no direction to keep")
    attribute = given.get("weight", "weight")
    weights = values_of(attribute)
    lacking = sum(weight is None for weight in weights)
    if lacking == len(ends) > 0 and "weight" in given:
        raise InputError(f"no edge of {name} has the attribute {attribute!r}")
    if 0 < lacking < len(ends) and "unweighted" not in given:
        warn(f"{lacking} of the {len(ends)} edges lack the attribute {attribute!r}, so weigh 1")
    tails, heads = np.array(ends, np.int64).reshape(-1, 2).T
    return from_edges(
        tails,
        heads,
        [1 if weight is None else weight for weight in weights],
        labels_for(len(labels), given, labels),
        name,
        {"directed": directed} | given,
        kept_columns(attributes, lambda place: values_of(attributes[place]), name, given),
    )


def _from_networkx(graph: Any, given: Given) -> Graph:
    place_of = {node: place for place, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    names = (name for _, _, attributes in edges for name in attributes)
    return _from_network(
        [(place_of[tail], place_of[head]) for tail, head, _ in edges],
        list(dict.fromkeys(names)) if "keep_columns" in given else [],
        lambda name: [attributes.get(name) for _, _, attributes in edges],
        list(place_of),
        graph.is_directed(),
        "the NetworkX graph",
        given,
    )


def _from_igraph(graph: Any, given: Given) -> Graph:
    names = graph.es.attributes()
    return _from_network(
        graph.get_edgelist(),
        names,
        lambda name: graph.es[name] if name in names else [None] * graph.ecount(),
        graph.vs["name"] if "name" in graph.vs.attributes() else range(graph.vcount()),
        graph.is_directed(),
        "the igraph graph",
        given,
    )


Converter = Callable[[Any, Given], Graph]

_CONVERTERS: list[tuple[str, str, Converter]] = [
    ("scipy.sparse", "sparray", _from_sparse),
    ("scipy.sparse", "spmatrix", _from_sparse),
    ("pandas", "DataFrame", _from_frame),
    ("networkx", "Graph", _from_networkx),
    ("igraph", "Graph", _from_igraph),
]


def is_instance(value: object, module: str, kind: str) -> bool:
    """No object comes from a module that has not been imported."""
    return isinstance(value, getattr(sys.modules.get(module), kind, ()))


def converter_for(source: object) -> Converter | None:
    for module, kind, converter in _CONVERTERS:
        if is_instance(source, module, kind):
            return converter
    return None
