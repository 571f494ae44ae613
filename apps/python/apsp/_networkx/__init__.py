"""The NetworkX back end. NetworkX loads this package, and calls its functions by their names.

Each gives what NetworkX's own does: the same types, order, paths and bits.
"""

import warnings
from typing import Any

from . import centrality, distances, floyd, paths
from .dispatch import COVERED, can_run, should_run

__all__ = ["can_run", "centrality", "distances", "floyd", "paths", "should_run"]

globals().update(COVERED)

# The warning is of weights changed in place, and those are read again for each call.
warnings.filterwarnings("ignore", r"(?s)Note: conversions to backend graphs .* the 'apsp' backend")


def convert_from_nx(graph: Any, *_: Any, **__: Any) -> Any:
    """What to convert depends on the call, so network.py does that, and caches it."""
    return graph


def convert_to_nx(result: Any, *_: Any, **__: Any) -> Any:
    return result
