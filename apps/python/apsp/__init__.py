"""All-pairs shortest paths, on an NVIDIA GPU or on the CPU.

    distances = apsp.solve("roads.gr")

apsp.csgraph has replacements for SciPy's functions, and needs SciPy.
"""

import importlib
from typing import TYPE_CHECKING

from ._accessibility import access, nearest
from ._along import Criticality, assign, criticality, skims
from ._core import version as _version
from ._cuda_result import CudaResult
from ._demand import Demand, read_demand
from ._devices import Devices, devices
from ._diff import diff
from ._errors import Error, InputError, NegativeCycleError, ResourceError
from ._graph import Graph
from ._in_place import solve_in_place
from ._measures import (
    Diameter,
    Estimate,
    Stats,
    betweenness,
    closeness,
    diameter,
    eccentricity,
    edge_betweenness,
    harmonic,
    local_efficiency,
    stats,
)
from ._read import load, read
from ._result import Result
from ._routes import Route, path, paths, predecessors
from ._solve import save, solve

__version__: str = _version

__all__ = [
    "Criticality",
    "CudaResult",
    "Demand",
    "Devices",
    "Diameter",
    "Error",
    "Estimate",
    "Graph",
    "InputError",
    "NegativeCycleError",
    "ResourceError",
    "Result",
    "Route",
    "Stats",
    "access",
    "assign",
    "betweenness",
    "closeness",
    "criticality",
    "devices",
    "diameter",
    "diff",
    "eccentricity",
    "edge_betweenness",
    "harmonic",
    "load",
    "local_efficiency",
    "nearest",
    "path",
    "paths",
    "predecessors",
    "read",
    "read_demand",
    "save",
    "skims",
    "solve",
    "solve_in_place",
    "stats",
]

if TYPE_CHECKING:
    from . import csgraph as csgraph
else:
    # Tracebacks and pickles name the classes as users do.
    for _name in __all__:
        if isinstance(globals()[_name], type):
            globals()[_name].__module__ = __name__

    def __getattr__(name):
        if name == "csgraph":
            return importlib.import_module(".csgraph", __name__)
        raise AttributeError(f"module 'apsp' has no attribute {name!r}")
