"""A graph, with labels that may be any Python objects."""

import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from . import _core
from ._errors import warn, with_keywords
from ._options import LIMITS, Limits, checked, limits
from ._values import CLOSED, Array, edge_weights

_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,19}")


class Graph:
    """A weighted graph, from apsp.read(). It never changes, and threads may share it."""

    def __init__(self, core: _core.Graph, labels: Sequence[Any] | None = None) -> None:
        self._core = core
        self._given_labels = labels
        self._keys: Array | None = None
        """A multigraph's, by edge number."""
        self._is_of_distances = False
        """Whether it was read from a matrix that looks like a copy of a result."""

    @cached_property
    def labels(self) -> Sequence[Any]:
        """The vertices, in the order of a result's rows. A file's are all int, or else all str."""
        if self._given_labels is not None:
            return self._given_labels
        labels = self._core.labels()
        if isinstance(labels, range):
            return labels
        return tuple(map(int, labels) if all(map(_PLAIN_INTEGER.fullmatch, labels)) else labels)

    @property
    def vertices(self) -> int:
        return self._core.vertices()

    @property
    def edges(self) -> int:
        """After merging, without self-loops, and an undirected edge once."""
        return self._core.edges()

    @property
    def directed(self) -> bool:
        return self._core.directed()

    @property
    def zones(self) -> list[Any]:
        """A transport model's origins and destinations."""
        return self._labels_of(self._core.zones())

    @property
    def notes(self) -> list[str]:
        """What was assumed, merged or dropped in reading."""
        return [with_keywords(note) for note in self._core.notes()]

    def edge_list(self, **options: Unpack[Limits]) -> tuple[Array, Array, Array]:
        """The labels of the tails, those of the heads, and the weights, in the input's order.

        Parallel edges, self-loops and closed edges are all there. A closed edge weighs inf; only
        beside an integer that a float would round does it weigh the largest int64.
        A matrix's edges are its entries by rows, as numpy.nonzero() lists them, but for those that
        are no edge, the diagonal unless negative, and if undirected the lower triangle.
        In a directed graph, the ways back of the rows that lead both ways come last.
        """
        tails, heads, weights = self._core.edge_list(limits(checked(options, LIMITS)))
        if weights.dtype.kind == "i" and (closed := weights == CLOSED).any():
            others = weights[~closed]
            if np.all((others >= -(2**53)) & (others <= 2**53)):
                weights = np.where(closed, np.inf, weights)
        return self._label_array[tails], self._label_array[heads], weights

    @property
    def edge_numbers(self) -> Array:
        """Each listed edge's row in the input, from 0. largest_component=True leaves gaps.

        A way back has its row's number.
        """
        return self._core.edge_numbers().astype(np.int64)

    @property
    def columns(self) -> dict[str, Array]:
        """A copy of those that keep_columns= asked for: int64, float64, or objects that are str."""
        return {
            name: np.array(values, object) if isinstance(values, list) else values
            for name, values in self._core.columns().items()
        }

    def with_weights(self, weights: Any, /, **options: Unpack[Limits]) -> "Graph":
        """The graph with a new weight for each edge of edge_list().

        inf, the largest int64, False or a mask closes an edge. The two graphs share all that does
        not depend on weights. Ways back may be left out: each then weighs what its row does, and a
        row that is open one way only stays so. Raises InputError for nan, -inf or a wrong count.
        """
        given = checked(options, LIMITS)
        rows = self._core.first_way_back()
        count = rows if np.shape(weights) == (rows,) else self._core.listed_edges()
        array, _ = edge_weights(weights, count, "with_weights()", given)
        assert array is not None
        return Graph._restored(self._core.with_weights(array, limits(given)), *self._own_state())

    def __reduce__(self) -> Any:
        return _unpickled, (_core.pack(self._core, None), *self._own_state())

    def _own_state(self) -> tuple[Any, ...]:
        """What the library does not hold."""
        return self._given_labels, self._keys, self._is_of_distances

    @classmethod
    def _restored(cls, core: _core.Graph, labels: Any, *rest: Any) -> "Graph":
        graph = cls(core, labels)
        graph._keys, graph._is_of_distances = rest
        return graph

    def _doubt_edges(self) -> None:
        """For a question whose answer depends on the edges, and not just on the distances."""
        if self._is_of_distances:
            warn(
                "the matrix holds shortest distances, as a copy of a result does, and each is "
                "taken for an edge; give the result or its graph, or zeros='edges' if they are"
            )

    def __repr__(self) -> str:
        direction = "directed" if self.directed else "undirected"
        return f"<apsp.Graph: {self.vertices} vertices, {self.edges} {direction} edges>"

    @cached_property
    def _label_array(self) -> Array:
        labels = self.labels
        whole = all(type(label) is int and abs(label) < 2**63 for label in labels)
        return np.fromiter(labels, np.int64 if whole else object, len(labels))

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        labels = self._given_labels
        if labels is None or isinstance(labels, range):
            return {}
        return {label: place for place, label in enumerate(labels)}

    def _find(self, label: Hashable, context: str) -> int:
        """The vertex with this label, or with its text, as files and saved results have it."""
        place = self._places.get(label)
        if isinstance(label, float) and label.is_integer():  # as numpy.loadtxt() gives them
            label = int(label)
        return self._core.find(str(label), context) if place is None else place

    def _labels_of(self, vertices: Iterable[int]) -> list[Any]:
        labels = self.labels
        if isinstance(labels, range) and labels.step == 1:  # which is slow to index
            first = labels.start
            return [first + vertex for vertex in vertices]
        return list(map(labels.__getitem__, vertices))


def _unpickled(packed: tuple[Any, ...], *own: Any) -> Graph:
    return Graph._restored(_core.unpack(*packed).graph(), *own)
