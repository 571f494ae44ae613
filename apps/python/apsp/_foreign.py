"""Graphs from other libraries' objects, and from the files that only those libraries read."""

import importlib
import os
import sys
import zipfile
from collections.abc import Callable
from typing import Any

import numpy as np

from ._arrays import Given, check_square, from_edges, labels_for, noting_distances
from ._errors import InputError
from ._frames import from_arrow, from_pandas
from ._graph import Graph
from ._networks import from_igraph, from_networkx
from ._options import refuse


def _from_sparse(matrix: Any, given: Given, name: str = "the sparse matrix") -> Graph:
    refuse(given, ("format",), name)
    labels = labels_for(check_square(matrix.shape, name), given)
    entries = matrix.tocoo()
    padded = matrix.format == "bsr" and np.any((entries.data == 0) & (entries.row != entries.col))
    if padded and "zeros" not in given:
        raise InputError(
            f"{name}: the zeros in its blocks may or may not be edges; "
            "pass zeros='missing' or zeros='edges'"
        )
    graph = from_edges(entries.row, entries.col, entries.data, labels, name, given)
    # Rows and columns look alike for this, and other formats would have to be converted.
    return noting_distances(graph, matrix, given) if matrix.format in ("csr", "csc") else graph


Converter = Callable[[Any, Given], Graph]

_CONVERTERS: list[tuple[str, str, Converter]] = [
    ("scipy.sparse", "sparray", _from_sparse),
    ("scipy.sparse", "spmatrix", _from_sparse),
    ("pandas", "DataFrame", from_pandas),
    ("networkx", "Graph", from_networkx),
    ("igraph", "Graph", from_igraph),
]


def is_instance(value: object, module: str, kind: str) -> bool:
    """No object comes from a module that has not been imported."""
    return isinstance(value, getattr(sys.modules.get(module), kind, ()))


def converter_for(source: object) -> Converter | None:
    for module, kind, converter in _CONVERTERS:
        if is_instance(source, module, kind):
            return converter
    return from_arrow if hasattr(type(source), "__arrow_c_stream__") else None


def _library(module: str, path: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        raise InputError(f"{path} needs {package}; pip install {package}") from None


def _from_parquet(path: str, given: Given) -> Graph:
    parquet = _library("pyarrow.parquet", path)
    try:
        table = parquet.read_table(os.path.abspath(path))  # which no URL is
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: the Parquet is damaged or cut short: {error}") from None
    return from_arrow(table, given, path)


def _from_npz(path: str, given: Given) -> Graph:
    sparse = _library("scipy.sparse", path)
    try:
        matrix = sparse.load_npz(path)
        if hasattr(matrix, "check_format"):  # SciPy trusts the offsets unless it is asked
            matrix.check_format()
    except Exception as error:
        raise InputError(f"{path}: the sparse matrix is damaged: {error}") from None
    return _from_sparse(matrix, given, path)


def _holds_sparse_matrix(path: str) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {"format.npy", "data.npy"} <= set(archive.namelist())
    except zipfile.BadZipFile:
        return False


def reader_for(path: str) -> Converter | None:
    """None for a file that the library is to read."""
    if os.path.isdir(path) and os.path.normpath(path).endswith(".parquet"):
        return _from_parquet
    if not os.path.isfile(path) or not os.access(path, os.R_OK):  # a pipe is read only once
        return None
    with open(path, "rb") as file:
        start = file.read(5)
    if start == b"PAR1\x15":  # PAR1 alone is also a protein
        return _from_parquet
    return _from_npz if start.startswith(b"PK\3\4") and _holds_sparse_matrix(path) else None
