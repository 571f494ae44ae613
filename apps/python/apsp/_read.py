"""Graphs and saved results from whatever holds them."""

import os
from collections.abc import Mapping
from typing import Any, Unpack

import numpy as np

from . import _core
from ._arrays import NAMING, Given, column_options, from_matrix
from ._edge_lists import edge_columns, from_columns, from_edge_index
from ._errors import InputError, warn
from ._files import file_name, input_name, is_path
from ._foreign import Converter, converter_for, is_instance, reader_for
from ._gpu import is_on_gpu
from ._graph import Graph
from ._options import LIMITS, READING, ReadOptions, among, checked, limits, refuse
from ._progress import finish
from ._result import Result, as_result
from ._scenario import SCENARIO, with_scenario


def _load(name: str, given: Given) -> Result:
    table = _core.load(name, limits(given))
    return Result._of(table, Graph(table.graph()))


def _from_file(name: str, given: Given) -> Graph:
    refuse(given, ("labels",), "a file, which has its own")
    options = among(given, READING) | column_options(given)
    for key, items in among(given, ("zones", "keep_columns")).items():
        options[key] = list(map(str, items))
    core = _core.from_file(name, options, limits(given))
    for warning in core.warnings():
        warn(warning)
    return Graph(core)


def _from_memory(source: Any, converter: Converter | None, given: Given) -> Graph:
    refuse(given, ("table",), "a graph in memory, Parquet or SciPy's .npz")
    if "unweighted" in given and "weight" in given:
        raise InputError("weight= and unweighted=True contradict each other; pass one")
    refuse(given, ("encoding",), "what is not a text file")
    if converter:
        return converter(source, given)
    if source is None and "edge_index" in given:
        return from_edge_index(given)
    refuse(given, ("format",), "arrays")
    if columns := edge_columns(source):
        return from_columns(columns, given)
    if is_on_gpu(source):
        raise InputError("only solve() takes an array on the GPU; move it to the host")
    if hasattr(type(source), "columns"):
        raise TypeError(
            f"this {type(source).__name__} has no Arrow stream; collect it, or convert it"
        )
    if isinstance(source, Mapping) or not (isinstance(source, list) or hasattr(source, "shape")):
        raise TypeError(f"cannot read a graph from {type(source).__name__}")
    return from_matrix(source, "the matrix", given)


def _refuse_misplaced(source: Any, given: Given) -> None:
    if source is not None:
        refuse(given, ("edge_index", "edge_weight"), "a call that gives a graph as well")
    takes_function = is_instance(source, "networkx", "Graph") or is_instance(
        source, "igraph", "Graph"
    )
    for key, value in among(given, NAMING).items():
        if callable(value) and not (key == "weight" and takes_function):
            raise InputError(
                f"{key}= is a function, as only the weight of a NetworkX or igraph graph may be; "
                "give a column or an expression"
            )


def is_read(source: Any) -> bool:
    """Whether it is a graph or a result, which reading options cannot change."""
    if is_path(source):
        return _core.is_result_file(file_name(source))
    return isinstance(
        as_result(source) if isinstance(source, np.ndarray) else source, Graph | Result
    )


def open_source(source: Any, given: Given) -> Graph | Result:
    if among(given, SCENARIO):
        return with_scenario(given, lambda rest: open_source(source, rest), is_read(source))
    _refuse_misplaced(source, given)
    if is_path(source):
        name = input_name(source)
        if name != "-" and (reader := reader_for(name)):
            return _from_memory(name, reader, given)
        if name == "-" or not _core.is_result_file(name):
            return _from_file(name, given)
        source = _load(name, given)
    if is_instance(source, "torch", "Tensor") and not is_on_gpu(source):
        source = source.detach().numpy()
    if isinstance(source, np.ndarray):
        source = as_result(source)
    if isinstance(source, Graph | Result):
        refuse(given, READING, "a graph that has been read; pass it to the first read()")
        return source
    return _from_memory(source, converter_for(source), given)


def read(graph: Any = None, /, **options: Unpack[ReadOptions]) -> Graph:
    """Reads a graph, to use it more than once. Every function that takes a graph takes these:

    - the path of a file, such as CSV, GraphML, GML, Pajek, GeoPackage, DIMACS, TNTP, OMX or .npy;
      also Parquet, with pyarrow, and a sparse matrix that SciPy saved as .npz;
    - a square matrix of weights, in which inf or the integer type's maximum is no edge;
    - a SciPy sparse matrix, whose stored entries are the edges;
    - edges, as a tuple of arrays (tails, heads[, weights]) or a list of tuples;
    - a frame that lists edges, or is a matrix with the same labels on both axes: pandas's, or any
      that has an Arrow stream, such as those of Polars, pyarrow and DuckDB;
    - a NetworkX or igraph graph;
    - no graph, but edge_index=, a 2 x E array of places from 0, and perhaps edge_weight=.

    Routes take the lightest of parallel edges. The options say how to read:

    format: the file's, if its content does not tell; "edges" or "matrix" for a frame.
    table: which table of a database, matrix of an OMX file, or network of a Pajek project.
    directed: by default what the source says, and True for matrices and lists of edges.
    unweighted: every edge weighs 1.
    source, target, weight: the columns of a file or frame; weight is also an edge attribute.
        weight may be an expression, such as "time + 0.04 * length" or "1 / weight".
        As in NetworkX, weight=None is unweighted=True, and for a NetworkX or igraph graph it may be
        a function of the two ends and the attributes, which gives None to close the edge.
    reverse_weight: the weight of each row's way back.
    where: keep the edges for which this holds, such as "lanes > 0".
    encoding: that of a file which is not UTF-8, such as "windows-1252".
    labels: names for a matrix's rows, or all the vertices of a list of edges, in order.
    zones, through_zones: vertices that routes may not cross, and leave to cross them.
    largest_component, largest_weak_component: keep only the largest strong, or weak, one.
    zeros: whether a 0 off a matrix's diagonal is one of the "edges", or "missing".
    no_path: a weight that means no edge, such as -1 or nan.
    keep_columns: the columns or edge attributes for Graph.columns, or True for all.
    change: rows of (from, to, weight) that set or add edges; inf closes one.
    turns: rows of (from, via, to[, penalty]), where none or inf is a ban; or a GMNS movement table.
        Each is a path, a frame or a list, and also applies to a Graph, or to that of a result.

    and, as for every function, what the call may use:

    threads: by default, every core.
    memory, device_memory: limits in bytes on the whole process, on the host and on the GPU.
    scratch: the folder for work that does not fit in memory.
    progress: True for a bar, or a function to call with the stage and the fraction that is done.

    Raises InputError with the cause and remedy, FileNotFoundError and ResourceError.
    """
    given = checked(options, READING | LIMITS)
    opened = open_source(graph, given)
    finish(given)
    return opened.graph if isinstance(opened, Result) else opened


def load(path: str | os.PathLike[str], /, *, threads: int | None = None) -> Result:
    """Maps a saved result into memory, without reading its distances.

    apsp's functions check each row that they read against its checksum; indexing does not.
    Raises InputError for a file that is no result, or is cut short.
    """
    return _load(input_name(path), checked({"threads": threads}, LIMITS))
