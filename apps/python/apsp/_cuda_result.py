"""A host graph's distances, left in the GPU's memory for other libraries."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from . import _core
from ._graph import Graph

_DLPACK_CUDA = 2


class CudaResult:
    """What solve(graph, on="cuda") gives. Entry [i, j] is the distance from rows[i] to columns[j].

    cupy.asarray(), torch.from_dlpack() and the like use its memory with no copy, and may change
    it. The memory is freed once this object and all such arrays are gone. The attributes mean what
    those of a Result do.
    """

    def __init__(self, table: _core.CudaTable, graph: Graph) -> None:
        self._table = table
        self.graph = graph
        self.shape = table.shape()
        self.dtype = np.dtype(table.typestr())
        self.no_path = math.inf if self.dtype.kind == "f" else np.iinfo(self.dtype).max
        self.exact = table.exact()
        self.method = table.method()
        self.solved_on = table.device()

    @cached_property
    def rows(self) -> list[Any]:
        return self.graph._labels_of(self._table.rows())

    @cached_property
    def columns(self) -> list[Any]:
        return self.graph._labels_of(self._table.columns())

    # The entries are complete, so neither protocol has a stream to wait for.
    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        data = self._table.address(), False
        return {"shape": self.shape, "typestr": self.dtype.str, "data": data, "version": 3}

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_CUDA, self._table.card()

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if copy or dl_device not in (None, self.__dlpack_device__()):
            raise BufferError("a CudaResult makes no copies; copy it with CuPy or PyTorch")
        return self._table.capsule()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        raise TypeError("a CudaResult is on the GPU; fetch it with CuPy or PyTorch")

    def __reduce__(self) -> Any:
        raise TypeError("a CudaResult is on the GPU and cannot be pickled; solve without on=")

    def __repr__(self) -> str:
        rows, columns = self.shape
        return f"<apsp.CudaResult: {rows} x {columns} {self.dtype} on cuda:{self._table.card()}>"
