"""A NumPy array of distances that knows its graph."""

import math
import weakref
from functools import cached_property
from typing import Any, SupportsIndex

import numpy as np

from . import _core
from ._errors import InputError
from ._graph import Graph
from ._options import limits, truth
from ._repeats import Repeats, listed


class _Lost(InputError, AttributeError):
    """Also an AttributeError, so that tools may look through a copy's attributes."""


def _lost() -> _Lost:
    return _Lost(
        "this copy or part of a result has no graph; use the result itself, with rows= and "
        "columns= for a part, or pass numpy.array() of it if its entries are meant as weights"
    )


class _Origin:
    """What a result knows. It owns the entries, so it is the last `base` of every view of them."""

    def __init__(self, table: _core.Table, graph: Graph, repeats: Repeats) -> None:
        self.table, self.graph, self.repeats = table, graph, repeats
        self._entries = repeats.spread(table.array())
        # Measures and paths are read from these entries, so a change would falsify them.
        self._entries.flags.writeable = False
        self.__array_interface__ = self._entries.__array_interface__
        _ORIGINS[id(self)] = self

    def result(self) -> "Result":
        result = np.asarray(self).view(Result)
        result._origin = self
        return result

    def is_whole(self, view: Any) -> bool:
        layout = view.__array_interface__
        return type(view) in (np.ndarray, Result) and all(
            layout[key] == self.__array_interface__[key]
            for key in ("data", "shape", "strides", "typestr")
        )


_ORIGINS: weakref.WeakValueDictionary[int, _Origin] = weakref.WeakValueDictionary()


class Result(np.ndarray[Any, Any]):
    """A read-only array whose entry [i, j] is the distance from rows[i] to columns[j].

    It comes from apsp.solve() or apsp.load(), and shares the library's memory or maps the file.
    A pickle keeps its graph. apsp's functions take a view of the whole of it, such as d[:] or
    numpy.asarray(d), for the result, and refuse any other view. What is computed from it is mere
    numbers.
    """

    _origin: _Origin | None = None

    @classmethod
    def _of(cls, table: _core.Table, graph: Graph, repeats: Repeats | None = None) -> "Result":
        return _Origin(table, graph, repeats or Repeats()).result()

    def _known(self) -> _Origin:
        if self._origin is None:
            raise _lost()
        return self._origin

    def _parts(self) -> tuple[_core.Table, Graph]:
        origin = self._known()
        return origin.table, origin.graph

    @property
    def graph(self) -> Graph:
        return self._parts()[1]

    @cached_property
    def rows(self) -> list[Any]:
        """The label of each row."""
        origin = self._known()
        return self.graph._labels_of(listed(origin.table.rows(), origin.repeats.rows))

    @cached_property
    def columns(self) -> list[Any]:
        """The label of each column."""
        origin = self._known()
        return self.graph._labels_of(listed(origin.table.columns(), origin.repeats.columns))

    @property
    def no_path(self) -> float:
        """The entry of a pair with no path: infinity, or the integer type's maximum."""
        self._parts()  # astype() changes the type and leaves that entry as it was
        return math.inf if self.dtype.kind == "f" else np.iinfo(self.dtype).max

    @property
    def exact(self) -> bool:
        """False if the distances were solved in floats."""
        return self._parts()[0].exact()

    @property
    def method(self) -> str:
        """The method that solved it: "dense", "sparse" or "search"."""
        return self._parts()[0].method()

    @property
    def solved_on(self) -> str:
        """Either "cpu" or "cuda"."""
        return self._parts()[0].device()

    def to_pandas(self, *, long: bool = False) -> Any:
        """A copy as a frame with the labels on both axes, in which "no path" is missing.

        Integers beside a missing entry become float64 with nan, or Int64 with NA if a float would
        round them. `long` gives the columns from, to and distance, for the pairs with a path.
        """
        import pandas

        entries = np.asarray(self)
        has_path = entries != self.no_path
        rows, columns = (
            pandas.Index(own, tupleize_cols=False) for own in (self.rows, self.columns)
        )
        if truth("long", long):
            i, j = np.nonzero(has_path)
            return pandas.DataFrame({"from": rows[i], "to": columns[j], "distance": entries[i, j]})
        if has_path.all():
            return pandas.DataFrame(entries, rows, columns, copy=True)
        if self.dtype == np.int64 and np.any(has_path & (np.abs(entries) > 2**53)):
            return pandas.DataFrame(entries, rows, columns, "Int64", copy=True).where(has_path)
        return pandas.DataFrame(np.where(has_path, entries, np.nan), rows, columns, copy=False)

    def __getitem__(self, key: Any) -> Any:
        entries = np.asarray(self)
        part = entries[key]
        if getattr(part, "shape", None) != self.shape or (
            part.__array_interface__ != entries.__array_interface__
        ):
            return part
        return self.view() if self._origin is None else self._origin.result()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else np.asarray(array)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        if self._origin is None:
            return super().__reduce_ex__(protocol)
        table, graph = self._parts()
        # With min_weight, the table has a graph of its own.
        own = graph._own_state() if _core.is_table_of(table, graph._core) else graph
        return _unpickled, (_core.pack(graph._core, table), own, *self._origin.repeats)

    def _repr_html_(self) -> str | None:
        """The summary and heatmap that a notebook shows."""
        if self._origin is None:
            return None
        table, graph = self._parts()
        return _core.Job(graph._core, table, {}, limits({})).html()


def _unpickled(packed: tuple[Any, ...], own: Any, *repeats: Any) -> Result:
    table = _core.unpack(*packed)
    graph = own if isinstance(own, Graph) else Graph._restored(table.graph(), *own)
    return Result._of(table, graph, Repeats(*repeats))


def as_result(array: Any) -> Any:
    """The result that `array` is a view of, or `array` if it is none's.

    Taken for weights, distances would make a complete graph, whose edges nobody gave.
    """
    if isinstance(array, Result) and array._origin is not None:
        return array
    base, is_of_result = array, False
    while isinstance(base, np.ndarray):
        is_of_result |= isinstance(base, Result)
        base = base.base
    if not isinstance(base, _Origin | None):  # such as DLPack's capsule, which hides the owner
        living = filter(None, (origin() for origin in _ORIGINS.valuerefs()))
        base = next((origin for origin in living if np.may_share_memory(array, origin)), None)
    if isinstance(base, _Origin) and base.is_whole(array):
        return base.result()
    if is_of_result or isinstance(base, _Origin):
        raise _lost()
    return array
