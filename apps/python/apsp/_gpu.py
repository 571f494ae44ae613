"""CuPy and PyTorch arrays, which are solved on the GPU where they lie."""

import contextlib
import math
import sys
from typing import Any

from . import _core
from ._arrays import Given, check_square
from ._errors import InputError
from ._foreign import is_instance
from ._options import READING, SOLVING, limits, refuse
from ._progress import finish

# DLPack's numbers for CUDA's two kinds of device memory, and for its default stream.
_CUDA_MEMORY = (2, 13)
_DEFAULT_STREAM = 1
_CORNER = 24


def is_on_gpu(array: Any) -> bool:
    return hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] in _CUDA_MEMORY


def _is_tensor(array: object) -> bool:
    return is_instance(array, "torch", "Tensor")


def _is_cupy(array: object) -> bool:
    return is_instance(array, "cupy", "ndarray")


def _on_device_of(array: Any) -> Any:
    if _is_tensor(array):
        return sys.modules["torch"].cuda.device(array.device)
    return array.device if _is_cupy(array) else contextlib.nullcontext()


def _no_edge(array: Any) -> float | None:
    """None for a type that the library lacks."""
    types = {"int32": 2**31 - 1, "int64": 2**63 - 1, "float32": math.inf, "float64": math.inf}
    return types.get(str(array.dtype).removeprefix("torch."))


def zeros_may_be_missing(array: Any) -> bool:
    """Judged by a corner of its first matrix, since reading it makes the GPU wait."""
    if not (_is_tensor(array) or _is_cupy(array)) or array.ndim not in (2, 3) or 0 in array.shape:
        return False
    with _on_device_of(array):
        corner = (array[0] if array.ndim == 3 else array)[:_CORNER, :_CORNER].tolist()
    others = {entry for i, row in enumerate(corner) for entry in row[:i] + row[i + 1 :]}
    return 0 in others and _no_edge(array) not in others


def solve_in_place(arrays: list[Any], batch: bool, zeros_missing: bool, given: Given) -> None:
    if not all(map(is_on_gpu, arrays)):
        raise InputError("some of the arrays are on the GPU and some are not")
    with _on_device_of(arrays[0]):
        for array in arrays if zeros_missing else ():
            if (no_edge := _no_edge(array)) is not None:
                array[array == 0] = no_edge
        capsules = [array.__dlpack__(stream=_DEFAULT_STREAM) for array in arrays]
        _core.solve_in_place(capsules, batch, False, None, False, limits(given))


def solve(array: Any, given: Given) -> Any:
    """The distances, in a new array of the same kind and type."""
    name = "an array on the GPU"
    if not _is_tensor(array) and not _is_cupy(array):
        raise TypeError(f"{name} must be CuPy's or PyTorch's; convert it with their from_dlpack()")
    honoured = {"zeros", "no_path", "directed", "unweighted"}
    honoured |= {key for key in ("device", "method") if given.get(key) in ("cuda", "dense")}
    refuse(given, (READING | SOLVING) - honoured, f"{name}; move it to the host")
    check_square(array.shape, "the array")
    type_name = str(array.dtype).removeprefix("torch.")
    if (no_edge := _no_edge(array)) is None:
        raise InputError(f"{name} must hold int32, int64, float32 or float64, not {type_name}")

    xp = sys.modules["torch" if _is_tensor(array) else "cupy"]
    with _on_device_of(array):
        if _is_tensor(array):
            weights = array.detach().clone(memory_format=xp.contiguous_format)
        else:
            weights = array.copy(order="C")
        if (no_path := given.get("no_path")) is not None:
            if no_edge < math.inf:  # PyTorch would round the entries or wrap the number to compare
                if no_path % 1 != 0 or not -no_edge - 1 <= no_path <= no_edge:
                    raise InputError(f"no {type_name} entry can be no_path={no_path}")
                no_path = int(no_path)
            weights[xp.isnan(weights) if math.isnan(no_path) else weights == no_path] = no_edge
        if given.get("zeros") == "missing":
            weights[weights == 0] = no_edge
        elif "zeros" not in given and (weights == 0).sum() > (weights.diagonal() == 0).sum():
            raise InputError(
                "the array has a 0 off its diagonal, which may or may not be an edge; "
                "pass zeros='missing' or zeros='edges'"
            )
        if "unweighted" in given:
            weights[xp.isfinite(weights) & (weights != no_edge)] = 1
        if given.get("directed") is False:
            weights[...] = xp.minimum(weights, weights.T)
        solve_in_place([weights], False, False, given)
    finish(given)
    return weights
