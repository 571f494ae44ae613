"""Graphs from the objects of SciPy, pandas, NetworkX and igraph, none of which is imported here."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from ._arrays import Given, check_square, from_edges, labels_for
from ._errors import InputError
from ._frames import from_frame
from ._graph import Graph
from ._networks import from_igraph, from_networkx
from ._options import refuse


def _from_sparse(matrix: Any, given: Given) -> Graph:
    name = "the sparse matrix"
    refuse(given, ("format",), name)
    labels = labels_for(check_square(matrix.shape, name), given)
    entries = matrix.tocoo()
    padded = matrix.format == "bsr" and np.any((entries.data == 0) & (entries.row != entries.col))
    if padded and "zeros" not in given:
        raise InputError(
            f"{name}: the zeros in its blocks may or may not be edges; "
            "pass zeros='missing' or zeros='edges'"
        )
    return from_edges(entries.row, entries.col, entries.data, labels, name, given)


Converter = Callable[[Any, Given], Graph]

_CONVERTERS: list[tuple[str, str, Converter]] = [
    ("scipy.sparse", "sparray", _from_sparse),
    ("scipy.sparse", "spmatrix", _from_sparse),
    ("pandas", "DataFrame", from_frame),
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
    return None
