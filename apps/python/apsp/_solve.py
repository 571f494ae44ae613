"""Distances, in memory and in a file."""

import os
from typing import Any, Literal, Protocol, Unpack, overload

from . import _gpu
from ._along import Along, skimming
from ._cuda_result import CudaResult
from ._errors import InputError
from ._files import output_name
from ._job import OPTIONS, job_with_repeats
from ._options import SOLVING, Options, among, checked, one_of, truth
from ._read import open_source
from ._repeats import Repeats
from ._result import Result
from ._scenario import SCENARIO

_On = Literal["cuda"]


class _GpuArray(Protocol):
    @property
    def __cuda_array_interface__(self) -> Any: ...


@overload
def solve(graph: object = None, /, *, sparse: Literal[True], **options: Unpack[Options]) -> Any: ...
@overload
def solve(graph: _GpuArray, /, *, on: _On | None = None, **options: Unpack[Options]) -> Any: ...
@overload
def solve(graph: object = None, /, *, on: _On, **options: Unpack[Options]) -> CudaResult: ...
@overload
def solve(
    graph: object = None,
    /,
    *,
    on: None = None,
    sparse: Literal[False] = False,
    **options: Unpack[Options],
) -> Result: ...
def solve(
    graph: Any = None, /, *, on: _On | None = None, sparse: bool = False, **options: Unpack[Options]
) -> Any:
    """The shortest distances between all vertices, along outgoing edges.

    `graph` is anything that read() takes, with its options, or a result, to get a part of it.
    A CuPy or PyTorch matrix on the GPU is solved there, and gives an array of its kind and type.

    rows, columns: the labels to keep, in this order, or "zones". They may repeat.
    cutoff: distances above this become "no path".
    min_weight: raises lighter edges to this weight.
    dtype: by default int32, or int64 if needed, for whole weights, and else float64.
    device: "cpu" or "cuda". By default, the faster.
    method: "dense", "sparse" or "search". By default, the fastest.
    on: "cuda" leaves the distances in the GPU's memory, as a CudaResult. They are also solved
        there, unless device is "cpu".
    sparse: gives a SciPy csr_array that stores the pairs with a path, also those at distance 0,
        such as a vertex and itself. Its time and memory follow their number.

    Integers and decimals are solved exactly, unless dtype is a float type. Negative weights are
    allowed. Raises NegativeCycleError, InputError and ResourceError.
    """
    given = checked(options, OPTIONS)
    if on is not None:
        one_of("on", on, _On)
    if truth("sparse", sparse):
        if on or _gpu.is_on_gpu(graph):
            raise InputError("sparse=True takes a graph on the host, and leaves its result there")
        return _sparse(graph, given)
    if _gpu.is_on_gpu(graph):
        return _gpu.solve(graph, given)
    opened = open_source(graph, given)
    if isinstance(opened, Result) and on:
        raise InputError("on= does not apply to a result; give its graph, or copy it to the GPU")
    if isinstance(opened, Result) and not among(given, SOLVING):
        return opened
    with job_with_repeats(opened, given) as (job, labelled, repeats):
        if not on:
            return Result._of(job.solve(), labelled, repeats)
        _refuse_repeats(repeats, "on='cuda' takes", "index the array to repeat it")
        return CudaResult(job.solve_cuda(), labelled)


def _refuse_repeats(repeats: Repeats, what: str, remedy: str) -> None:
    if any(repeats):
        raise InputError(f"{what} each row and column once, but a vertex is listed twice; {remedy}")


def _sparse(graph: Any, given: dict[str, Any]) -> Any:
    from scipy.sparse import csr_array

    with job_with_repeats(open_source(graph, given), given) as (job, _, repeats):
        (distances,), (columns,), (first,), width = job.solve_sparse()
    # SciPy would widen the columns to the type of the offsets.
    if first[-1] < 2**31:
        first = first.astype(columns.dtype)
    table = repeats.spread(csr_array((distances, columns, first), shape=(len(first) - 1, width)))
    return table.sorted_indices() if repeats.columns else table


def save(
    graph: Any,
    path: str | os.PathLike[str],
    /,
    *,
    along: Along | None = None,
    **options: Unpack[Options],
) -> None:
    """Saves a result, or solves a graph straight to the file, which may be larger than memory.

    x.csv and x.tsv are labelled tables, x.omx is OMX, and x.npz has the arrays distance, rows and
    columns. Any other name gives a result file, which load() and the command open, and
    numpy.load() too. The file appears whole or not at all.

    With `along`, it saves the tables of skims(), as x.omx, x.npz, or x.csv with a row a pair.
    """
    name = output_name(path, graph, *map(options.get, SCENARIO))
    remedy = "list each once, or save the result's to_pandas()"
    if along is None:
        given = checked(options, OPTIONS)
        with job_with_repeats(open_source(graph, given), given) as (job, _, repeats):
            _refuse_repeats(repeats, "save() writes", remedy)
            job.save(name)
    else:
        with skimming(graph, along, options) as (job, columns, repeats):
            _refuse_repeats(repeats, "save() writes", remedy)
            job.save_skims(columns, name)
