"""Graphs from a matrix and from arrays of edges, to which every object in memory is reduced."""

import numbers
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import _core
from ._copies import doubt_marks, holds_distances
from ._errors import InputError, warn
from ._graph import Graph
from ._options import SWITCHES, among, as_list, limits, refuse
from ._values import (
    CLOSED,
    Array,
    Columns,
    as_numbers,
    check_signed,
    edge_weights,
    is_missing,
    kept_columns,
)

Given = dict[str, Any]

NAMING = ("source", "target", "weight", "reverse_weight", "where")
"""The options that name columns."""
_MOST_VERTICES = 100_000_000


def _widened(array: Array, name: str) -> Array:
    """In one of the library's types. An integer type's maximum stays the maximum."""
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind == "f":
        return np.ascontiguousarray(array, np.float32 if size <= 4 else np.float64)
    wide = np.ascontiguousarray(array, np.int32 if np.can_cast(array, np.int32) else np.int64)
    if kind == "u" or (kind == "i" and size < 4):
        absent = array == np.iinfo(array.dtype).max
        check_signed(array[~absent], name)
        wide[absent] = np.iinfo(wide.dtype.name).max
    return wide


def _narrow_maximum(array: Array) -> int:
    """That of 8 or 16-bit integers, in which it is often a weight; or else 0."""
    return int(np.iinfo(array.dtype).max) if array.dtype.kind in "iu" and array.itemsize < 4 else 0


def check_square(shape: Sequence[int], name: str) -> int:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(
            f"{name} has shape {tuple(shape)}; give a square matrix of weights, "
            "edges as a tuple (tails, heads, weights), or two rows of ends as edge_index="
        )
    return shape[0]


def labels_for(count: int, given: Given, own: Sequence[Any] | None = None) -> Sequence[Any]:
    labels: Sequence[Any] = given.get("labels", range(count) if own is None else own)
    if len(labels) != count:
        raise InputError(f"there are {len(labels)} labels for {count} vertices")
    return labels


def _check_count(labels: Sequence[Any]) -> None:
    if len(labels) > _MOST_VERTICES:
        raise InputError(f"{len(labels)} vertices are past the limit of {_MOST_VERTICES}")


def _texts(labels: Sequence[Any]) -> range | list[str]:
    """The labels as messages and saved results have them."""
    if isinstance(labels, range) and labels.step == 1 and abs(labels.start) < 2**62:
        return labels
    if len(set(labels)) < len(labels):
        twice = Counter(labels).most_common(1)[0][0]
        raise InputError(f"two vertices have the label {twice!r}; pass labels= that all differ")
    for spell in (str, repr):
        texts = list(map(spell, labels))
        if len(set(texts)) == len(texts):
            return texts
    return [f"{label} #{place}" for place, label in enumerate(labels)]


def _names(given: Given) -> Given:
    return {key: str(value) for key, value in among(given, NAMING).items()}


def column_options(given: Given) -> Given:
    """Those for a source whose cells the library reads."""
    return _names(given) | among(given, ("zeros", "no_path", "keep_rows"))


def _expressions(name: str, given: Given) -> Given:
    """Those for a source that has only weights."""
    options = _names(given)
    for key, text in options.items():
        if _core.needs_columns({key: text}):
            raise InputError(f"{key}= does not apply to {name}, which has no column but 'weight'")
    return options


def build(
    make: Callable[[range | list[str], Given], _core.Graph], labels: Sequence[Any], given: Given
) -> Graph:
    _check_count(labels)
    texts = _texts(labels)
    options = among(given, ("directed", *SWITCHES))
    if "zones" in given:
        text_of = dict(zip(labels, texts, strict=True))
        options["zones"] = [str(text_of.get(zone, zone)) for zone in given["zones"]]
    core = make(texts, options)
    for warning in core.warnings():
        warn(warning)
    if core.vertices() < len(labels):
        label_of = dict(zip(map(str, texts), labels, strict=True))
        labels = [label_of[str(text)] for text in core.labels()]
    return Graph(core, labels if isinstance(labels, range) else tuple(labels))


def no_columns(name: str, given: Given) -> Columns:
    """Refuses to keep any column by name."""
    return kept_columns((), lambda _: (), name, given)


def _edges_of_masked(matrix: Any, name: str, given: Given) -> Array:
    present: Array = ~np.ma.getmaskarray(matrix)
    if matrix.dtype.kind not in "iu":
        return present
    entries = np.asarray(matrix)
    is_maximum = entries == np.iinfo(matrix.dtype).max
    if _narrow_maximum(matrix):
        off_diagonal = ~np.eye(len(entries), dtype=bool)
        absent = ~present | ((entries == 0) & (given.get("zeros") == "missing"))
        if np.any(absent & ~is_maximum & off_diagonal) and "no_path" not in given:
            if np.any(is_maximum & ~absent & off_diagonal) and np.any(~is_maximum & ~absent):
                most = _narrow_maximum(matrix)
                warn(f"{name}: an entry of {most} is an edge; if it is none, pass no_path={most}")
            return present
    edges: Array = present & ~is_maximum
    return edges


def from_matrix(matrix: Any, name: str, given: Given, own: Sequence[Any] | None = None) -> Graph:
    """Masked entries are no edge, and so is False."""
    expressions = _expressions(name, given)
    no_columns(name, given)
    labels = labels_for(check_square(np.shape(matrix), name), given, own)
    if isinstance(matrix, np.ma.MaskedArray):
        present = _edges_of_masked(matrix, name, given)
        tails, heads = np.nonzero(present)
        graph = from_edges(tails, heads, np.asarray(matrix)[present], labels, name, given)
        return noting_distances(graph, np.where(present, np.asarray(matrix), 0), given)
    array = np.ma.filled(as_numbers(matrix, name, given), CLOSED)
    entries = among(given, ("zeros", "no_path"))
    if array.dtype.kind == "b":
        entries.setdefault("zeros", "missing")
    has_own_labels = labels is own
    graph = build(
        lambda texts, options: _core.from_matrix(
            _widened(array, name),
            _narrow_maximum(array),
            has_own_labels,
            name,
            texts,
            options | entries | expressions,
            limits(given),
        ),
        labels,
        given,
    )
    doubt_marks(array, name, given)
    if (most := _narrow_maximum(array)) and graph.edges == 0 and len(array) > 1 and not entries:
        warn(f"{name}: each {most} is no edge, which leaves none; else pass zeros='missing'")
    return noting_distances(graph, array, given)


def noting_distances(graph: Graph, matrix: Any, given: Given) -> Graph:
    graph._is_of_distances = holds_distances(matrix, given)
    if "unweighted" in given:
        graph._doubt_edges()
    return graph


def from_edges(
    tails: Array,
    heads: Array,
    weights: Any,
    labels: Sequence[Any],
    name: str,
    given: Given,
    columns: Columns | None = None,
) -> Graph:
    """The ends are places in `labels`. An edge whose weight is masked is closed."""
    kept = no_columns(name, given) if columns is None else columns
    expressions = _expressions(name, given)
    closes = False
    if weights is None or ("unweighted" in given and np.asarray(weights).dtype.kind not in "biuf"):
        refuse(given, ("zeros", "no_path"), f"{name}, which has no weights")
        masked = isinstance(weights, np.ma.MaskedArray) and weights.shape == tails.shape
        weights = ~np.ma.getmaskarray(weights) if masked else None
    if weights is not None:
        weights, closes = edge_weights(weights, len(tails), name, given)
    tails, heads = np.ascontiguousarray(tails, np.uint32), np.ascontiguousarray(heads, np.uint32)
    return build(
        lambda texts, options: _core.from_edges(
            tails, heads, weights, closes, kept, name, texts, options | expressions, limits(given)
        ),
        labels,
        given,
    )


def _integers(ends: Any) -> Array | None:
    """The labels as int64 if they are all whole numbers, as those from numpy.loadtxt() are."""
    if np.ma.is_masked(ends):
        return None
    if isinstance(ends, list | tuple) or getattr(ends, "dtype", None) == np.object_:
        if not all(isinstance(end, int | np.integer) and abs(int(end)) < 2**63 for end in ends):
            return None
        return np.array(ends, np.int64)
    array = np.asarray(ends)
    if array.dtype.kind == "f":
        fits = bool(np.all((np.abs(array, dtype=float) <= 2**53) & (array == np.floor(array))))
    else:
        fits = array.dtype.kind == "i" or (
            array.dtype.kind == "u" and int(array.max(initial=0)) < 2**63
        )
    return array.astype(np.int64, copy=False) if fits else None


def _number_integers(ends: Array) -> tuple[Array, Sequence[int]]:
    """Each end's place among the distinct ones in rising order, and those."""
    if ends.size == 0:
        return ends, range(0)
    least, most = int(ends.min()), int(ends.max())
    if most - least > 4 * ends.size:
        distinct, places = np.unique(ends, return_inverse=True)
        return places, distinct.tolist()
    offsets = ends - least
    seen = np.zeros(most - least + 1, bool)
    seen[offsets] = True
    if seen.all():
        return offsets, range(least, most + 1)
    return (np.cumsum(seen) - 1)[offsets], (np.flatnonzero(seen) + least).tolist()


def _number_objects(tails: Any, heads: Any, name: str) -> tuple[Array, Sequence[Any]]:
    """The same in order of first appearance."""
    place_of: dict[Any, int] = {}
    edges = zip(as_list(tails), as_list(heads), strict=True)
    places = [place_of.setdefault(end, len(place_of)) for edge in edges for end in edge]
    for label, place in place_of.items():
        if is_missing(label):
            raise InputError(f"{name}: an end of edge {places.index(place) // 2} is {label}")
    for label in place_of:
        if isinstance(label, numbers.Real) and (text := str(label)) in place_of:
            warn(f"{name}: {label} and {text!r} are two vertices; give the ends one type if not")
            break
    return np.array(places, np.int64).reshape(-1, 2).T.ravel(), list(place_of)


def _merge_ids(places: Array, labels: Sequence[Any], name: str) -> tuple[Array, Sequence[Any]]:
    """If no two of the labels are one id, all stay as they were written."""
    plain, doubts = _core.plain_ids(list(labels), name)
    place_of = {label: place for place, label in enumerate(dict.fromkeys(plain))}
    if len(place_of) == len(labels):
        return places, labels
    for doubt in doubts:
        warn(doubt)
    return np.array([place_of[label] for label in plain], np.int64)[places], list(place_of)


def numbered_ends(
    tails: Any, heads: Any, name: str, given: Given, as_cells: bool = False
) -> tuple[Array, Array, Sequence[Any]]:
    """The ends as places among the labels: given["labels"], or those that appear, as in a file.

    `as_cells` makes texts such as "2.0" and "2" one label, unless given["labels"] has them all.
    """
    if len(tails) != len(heads) or any(getattr(ends, "ndim", 1) != 1 for ends in (tails, heads)):
        raise InputError(f"{name}: the tails and heads must be flat and of one length")
    whole_tails, whole_heads = _integers(tails), _integers(heads)
    if whole_tails is not None and whole_heads is not None:
        places, labels = _number_integers(np.concatenate([whole_tails, whole_heads]))
    else:
        places, labels = _number_objects(tails, heads, name)
        if as_cells and not set(labels).issubset(given.get("labels", ())):
            places, labels = _merge_ids(places, labels, name)
    if "labels" in given:
        _check_count(given["labels"])
        place_of = {label: place for place, label in enumerate(given["labels"])}
        try:
            places = np.array([place_of[label] for label in labels], np.int64)[places]
        except KeyError as error:
            raise InputError(f"{name}: the end {error} is not among the labels") from None
        labels = given["labels"]
    places = places.astype(np.uint32)
    return places[: len(tails)], places[len(tails) :], labels
