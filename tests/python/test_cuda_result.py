"""solve(graph, on="cuda"), as CuPy and PyTorch see it where there is a GPU."""

import gc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import apsp


@pytest.fixture
def cupy():
    if why := apsp.devices().why_no_gpu:
        pytest.skip(why)
    return pytest.importorskip("cupy")


@pytest.fixture(params=["cupy.asarray", "cupy.from_dlpack", "torch.as_tensor", "torch.from_dlpack"])
def take(request, cupy):
    module, function = request.param.split(".")
    return getattr(pytest.importorskip(module), function)


@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.float32, np.float64])
def test_arrays_use_the_memory_and_keep_it(cupy, take, dtype, random_weights, closure):
    weights = random_weights(150, 0.015)
    result = apsp.solve(weights, on="cuda", dtype=dtype)
    assert (result.shape, result.dtype, result.solved_on) == ((150, 150), dtype, "cuda")
    address, no_path = result.__cuda_array_interface__["data"][0], result.no_path
    array = take(result)
    assert array.__cuda_array_interface__["data"][0] == address
    del result
    gc.collect()
    other = apsp.solve(weights + 1, on="cuda", dtype=dtype)
    assert other.__cuda_array_interface__["data"][0] != address
    found = cupy.asarray(array).get()
    assert_array_equal(np.where(found == no_path, np.inf, found), closure(weights))


@pytest.mark.parametrize("how", [{"method": "dense"}, {"method": "sparse"}, {"device": "cpu"}])
def test_options_are_honoured(cupy, how):
    edges = [("a", "b", 0.1), ("b", "c", 0.2), ("c", "d", -0.25), ("a", "z", 0), ("z", "c", 0)]
    options = {"zones": ["z"], "rows": ["b", "a"], "columns": ["d", "c", "a"], "cutoff": 0.25}
    result = apsp.solve(edges, directed=True, on="cuda", **options, **how)
    assert (result.rows, result.columns, result.exact) == (["b", "a"], ["d", "c", "a"], True)
    assert how.items() <= {"method": result.method, "device": result.solved_on}.items()
    assert cupy.asarray(result).tolist() == [[-0.05, 0.2, np.inf], [0.05, np.inf, 0]]


def test_an_empty_table(take):
    assert tuple(take(apsp.solve([(0, 1)], directed=False, rows=[], on="cuda")).shape) == (0, 2)


def test_the_memory_counts_against_the_limit_until_it_is_freed(cupy):
    chain = apsp.read([(i, i + 1) for i in range(11_999)], directed=False)
    array = cupy.from_dlpack(apsp.solve(chain, on="cuda"))
    assert int(array.sum(dtype="int64")) == (12_000**3 - 12_000) // 3
    with pytest.raises(apsp.ResourceError, match="12000 x 12000 matrix.*raise device_memory="):
        apsp.solve(chain, on="cuda", device_memory=2**30)
    del array
    apsp.solve(chain, on="cuda", device_memory=2**30)


def test_errors_on_the_gpu(cupy):
    with pytest.raises(apsp.NegativeCycleError) as caught:
        apsp.solve([("a", "b", 1), ("b", "a", -2)], directed=True, on="cuda")
    assert sorted(caught.value.cycle) == ["a", "b"]
    evens = np.arange(0, 1_000_000, 2)
    with pytest.raises(apsp.ResourceError, match="not enough GPU memory: a 1000000 x 1000000"):
        apsp.solve((evens, evens + 1, evens), directed=True, on="cuda")
    result = apsp.solve([(0, 1)], directed=False, on="cuda")
    with pytest.raises(TypeError, match="on the GPU"):
        np.asarray(result)
    with pytest.raises(BufferError):
        result.__dlpack__(copy=True)


def test_errors_anywhere():
    graph = apsp.read([(0, 1)], directed=False)
    with pytest.raises(apsp.InputError, match="on must be one of 'cuda'"):
        apsp.solve(graph, on="gpu")
    with pytest.raises(apsp.InputError, match="on= does not apply to a result"):
        apsp.solve(apsp.solve(graph), on="cuda")
    if apsp.devices().why_no_gpu:
        with pytest.raises(apsp.ResourceError, match="no GPU is usable"):
            apsp.solve(graph, on="cuda")
