"""Graphs and saved results from whatever holds them."""

import os
from collections.abc import Mapping
from typing import Any, Unpack

from . import _core
from ._arrays import Given, column_options, from_edges, from_matrix, numbered_ends
from ._errors import InputError, warn
from ._foreign import converter_for, is_instance
from ._gpu import is_on_gpu
from ._graph import Graph
from ._options import LIMITS, READING, ReadOptions, among, checked, limits, refuse
from ._result import Result


def file_name(path: Any) -> str:
    name = os.fsdecode(path)
    if "\0" in name:
        raise InputError(f"{name!r} is no file name")
    return name


def _existing(path: Any) -> str:
    name = file_name(path)
    if name != "-":
        os.stat(name)
    return name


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


def _edge_columns(source: Any) -> list[Any] | None:
    """The tails, heads and perhaps weights, if `source` lists edges."""
    if isinstance(source, list) and source and isinstance(source[0], tuple):
        if len(source[0]) not in (2, 3) or len(set(map(len, source))) > 1:
            raise InputError("each edge must be (tail, head), or each (tail, head, weight)")
        return [list(column) for column in zip(*source, strict=True)]
    if not isinstance(source, tuple):
        return None
    if len(source) not in (2, 3) or any(
        isinstance(column, tuple | str) or not hasattr(column, "__len__") for column in source
    ):
        raise InputError(
            "a tuple must hold the arrays or lists (tails, heads) or (tails, heads, weights); "
            "give single edges in a list"
        )
    return list(source)


def _from_memory(source: Any, given: Given) -> Graph:
    refuse(given, ("table",), "a graph in memory")
    if "unweighted" in given and "weight" in given:
        raise InputError("weight= and unweighted=True contradict each other; pass one")
    refuse(given, ("encoding",), "what is not a file")
    if converter := converter_for(source):
        return converter(source, given)
    refuse(given, ("format",), "arrays")
    if columns := _edge_columns(source):
        tails, heads, weights = (*columns, None)[:3]
        name = "the list of edges"
        tails, heads, labels = numbered_ends(tails, heads, name, given)
        return from_edges(tails, heads, weights, labels, name, given)
    if is_on_gpu(source):
        raise InputError("only solve() takes an array on the GPU; move it to the host")
    if is_instance(source, "torch", "Tensor"):
        source = source.detach().numpy()
    if isinstance(source, Mapping) or not (isinstance(source, list) or hasattr(source, "shape")):
        raise TypeError(f"cannot read a graph from {type(source).__name__}")
    return from_matrix(source, "the matrix", given)


def open_source(source: Any, given: Given) -> Graph | Result:
    if isinstance(source, str | bytes | os.PathLike):
        name = _existing(source)
        if name == "-" or not _core.is_result_file(name):
            return _from_file(name, given)
        source = _load(name, given)
    if isinstance(source, Graph | Result):
        refuse(given, READING, "a graph that has been read; pass it to the first read()")
        return source
    return _from_memory(source, given)


def read(graph: Any, /, **options: Unpack[ReadOptions]) -> Graph:
    """Reads a graph, to use it more than once. Every function that takes a graph takes these:

    - the path of a file, such as CSV, GraphML, GML, Pajek, GeoPackage, DIMACS, TNTP, OMX or .npy;
    - a square matrix of weights, in which inf or the integer type's maximum is no edge;
    - a SciPy sparse matrix, whose stored entries are the edges;
    - edges, as a tuple of arrays (tails, heads[, weights]) or a list of tuples;
    - a pandas frame that lists edges, or is a matrix with the same index and columns;
    - a NetworkX or igraph graph.

    Routes take the lightest of parallel edges. The options say how to read:

    format: the file's, if its content does not tell; "edges" or "matrix" for a frame.
    table: which table of a database, matrix of an OMX file, or network of a Pajek project.
    directed: by default what the source says, and True for matrices and lists of edges.
    unweighted: every edge weighs 1.
    source, target, weight: the columns of a file or frame; weight is also an edge attribute.
        weight may be an expression, such as "time + 0.04 * length" or "1 / weight".
        As in NetworkX, weight=None is unweighted=True.
    reverse_weight: the weight of each row's way back.
    where: keep the edges for which this holds, such as "lanes > 0".
    encoding: that of a file which is not UTF-8, such as "windows-1252".
    labels: names for a matrix's rows, or all the vertices of a list of edges, in order.
    zones, through_zones: vertices that routes may not cross, and leave to cross them.
    largest_component, largest_weak_component: keep only the largest strong, or weak, one.
    zeros: whether a 0 off a matrix's diagonal is one of the "edges", or "missing".
    no_path: a weight that means no edge, such as -1 or nan.
    keep_columns: the columns or edge attributes for Graph.columns, or True for all.

    and, as for every function, what the call may use:

    threads: by default, every core.
    memory, device_memory: limits in bytes on the whole process, on the host and on the GPU.
    scratch: the folder for work that does not fit in memory.
    progress: called now and then with the stage and the fraction of it that is done.

    Raises InputError with the cause and remedy, FileNotFoundError and ResourceError.
    """
    opened = open_source(graph, checked(options, READING | LIMITS))
    return opened.graph if isinstance(opened, Result) else opened


def load(path: str | os.PathLike[str], /, *, threads: int | None = None) -> Result:
    """Maps a saved result into memory, without reading its distances.

    apsp's functions check each row that they read against its checksum; indexing does not.
    Raises InputError for a file that is no result, or is cut short.
    """
    return _load(_existing(path), checked({"threads": threads}, LIMITS))
