"""solve_in_place() on the host, and arrays on the GPU where there is one."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import apsp

TYPES = [np.int32, np.int64, np.float32, np.float64]


class Host:
    def put(self, array):
        return array.copy()

    def get(self, array):
        return array


class CuPy:
    def __init__(self):
        self.module = pytest.importorskip("cupy")
        self.put, self.get = self.module.array, self.module.asnumpy

    def side_stream(self):
        return self.module.cuda.Stream(non_blocking=True)


class Torch:
    def __init__(self):
        self.module = pytest.importorskip("torch")

    def put(self, array):
        return self.module.from_numpy(array).cuda()

    def get(self, array):
        return array.cpu().numpy()

    def side_stream(self):
        return self.module.cuda.stream(self.module.cuda.Stream())


def opened(kind):
    if kind is not Host and (why := apsp.devices().why_no_gpu):
        pytest.skip(why)
    return kind()


@pytest.fixture(params=[Host, CuPy, Torch])
def place(request):
    return opened(request.param)


@pytest.fixture(params=[CuPy, Torch])
def gpu(request):
    return opened(request.param)


def typed(reals, dtype):
    if np.issubdtype(dtype, np.floating):
        return reals.astype(dtype)
    array = np.full(reals.shape, np.iinfo(dtype).max, dtype)
    array[reals < np.inf] = reals[reals < np.inf]
    return array


@pytest.mark.parametrize("dtype", TYPES)
def test_a_block_of_a_larger_array(place, dtype, random_weights, closure):
    weights = random_weights(150, 0.02)
    weights[3, 4] = 0
    array = place.put(typed(weights, dtype))
    apsp.solve_in_place(array[1:140, 1:140])
    weights[1:140, 1:140] = closure(weights[1:140, 1:140])
    assert_array_equal(place.get(array), typed(weights, dtype))


@pytest.mark.parametrize("dtype", TYPES)
def test_batches(place, dtype, random_weights, closure):
    graphs = [random_weights(25, 0.1) for _ in range(40)]
    stack = place.put(typed(np.stack(graphs), dtype))
    apsp.solve_in_place(stack)
    assert_array_equal(place.get(stack), typed(np.stack([closure(g) for g in graphs]), dtype))

    graphs = [random_weights(n, 0.1) for n in (10, 0, 1, 131, 33)]
    arrays = [place.put(typed(graph, dtype)) for graph in graphs]
    apsp.solve_in_place(arrays)
    for array, graph in zip(arrays, graphs, strict=True):
        assert_array_equal(place.get(array), typed(closure(graph), dtype))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dtype", TYPES)
def test_an_adjacency_matrix(place, dtype, closure):
    chain = np.eye(4, k=1, dtype=dtype)
    array = place.put(chain)
    for source in array, [array], array[None]:
        with pytest.raises(UserWarning, match="zeros='missing'"):
            apsp.solve_in_place(source)
    apsp.solve_in_place(array, zeros="missing")
    assert_array_equal(place.get(array), typed(closure(np.where(chain, 1, np.inf)), dtype))
    array = place.put(chain)
    apsp.solve_in_place(array, zeros="edges")
    assert_array_equal(place.get(array), closure(chain))


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("threads", [1, 3])
def test_predecessors_of_a_batch(dtype, threads, random_weights, rng):
    graphs = [random_weights(n, 0.2) for n in (9, 0, 1, 30, 9, 9)]
    graphs[0][graphs[0] < 50] = 0
    shift = rng.integers(0, 40, 30)
    graphs[3] += shift[:, None] - shift
    if np.issubdtype(dtype, np.floating):
        graphs[4] /= 7
    arrays = [typed(graph, dtype) for graph in (*graphs[:4], np.stack(graphs[4:]))]
    *found, stack = apsp.solve_in_place(arrays, predecessors=True, threads=threads)
    assert (stack.shape, stack.dtype) == ((2, 9, 9), np.int32)
    for weights, d, before in zip(graphs, [*arrays[:4], *arrays[4]], [*found, *stack], strict=True):
        for i, j in np.ndindex(weights.shape):
            total, v = 0, j
            for _ in weights:
                if before[i, v] >= 0:
                    total, v = total + weights[before[i, v], v], before[i, v]
            has_path = d[i, j] != typed(np.array([np.inf]), dtype)[0]
            assert (v == i and total == pytest.approx(d[i, j])) if has_path else before[i, j] == -1
    single = apsp.solve_in_place(np.eye(3, k=1, dtype=dtype), zeros="missing", predecessors=True)
    assert single.tolist() == [[-1, 0, 1], [-1, -1, 1], [-1, -1, -1]]


def test_an_immutable_array_is_left_alone():
    class Immutable:
        """Like JAX's, it lends its memory and refuses assignments."""

        def __init__(self, array):
            self.array, self.ndim = array, array.ndim

        def __dlpack__(self, **options):
            return self.array.__dlpack__(**options)

        def __dlpack_device__(self):
            return self.array.__dlpack_device__()

        def __getitem__(self, key):
            return Immutable(self.array[key])

        def __setitem__(self, key, value):
            raise TypeError("immutable")

    weights = np.ones((2, 2))
    for source in Immutable(weights), [np.ones((2, 2)), Immutable(weights)]:
        with pytest.raises(TypeError, match="cannot solve Immutable in place"):
            apsp.solve_in_place(source)
    assert_array_equal(weights, 1)


def test_the_faulty_matrix_of_a_batch(place):
    stack = np.ones((5, 4, 4))
    stack[3, 1, 2] = -2
    with pytest.raises(apsp.NegativeCycleError) as caught:
        apsp.solve_in_place(place.put(stack))
    assert (caught.value.index, sorted(caught.value.cycle)) == (3, [1, 2])


def test_arrays_that_cannot_be_solved_in_place(place):
    square = place.put(np.ones((4, 4)))
    for bad, message in [
        (square.T, "contiguous"),
        (square[:3], "shape"),
        (square[0], "shape"),
        (place.put(np.ones((4, 4), np.int16)), "int32, int64"),
        ([square, square], "share memory"),
        ([square, place.put(np.ones((4, 4), np.float32))], "type"),
    ]:
        with pytest.raises(apsp.InputError, match=message):
            apsp.solve_in_place(bad)
    assert_array_equal(place.get(square), 1)


def test_objects_that_would_not_see_the_answer():
    frozen = np.ones((2, 2))
    frozen.flags.writeable = False
    for bad in (frozen, np.ones((2, 2), ">f8"), [[0, 1], [1, 0]]):
        with pytest.raises(apsp.InputError, match="writable array"):
            apsp.solve_in_place(bad)
    for bad in (np.ma.ones((2, 2)), "graph.gr", None):
        with pytest.raises(TypeError):
            apsp.solve_in_place(bad)


@pytest.mark.parametrize("dtype", TYPES)
def test_solve_stays_on_the_gpu(gpu, dtype, random_weights, closure):
    weights = random_weights(200, 0.02)
    array = gpu.put(typed(weights, dtype))
    for source, options, same in [
        (array, {}, weights),
        (array.T, {"device": "cuda"}, weights.T),
        (array, {"directed": False}, np.minimum(weights, weights.T)),
        (array, {"unweighted": True}, np.where(weights < np.inf, 1, np.inf)),
        (array, {"no_path": 7}, np.where(weights == 7, np.inf, weights)),
    ]:
        result = apsp.solve(source, **options)
        assert (type(result), result.device) == (type(array), array.device)
        assert_array_equal(gpu.get(result), typed(closure(same), dtype), str(options))
    assert_array_equal(gpu.get(array), typed(weights, dtype))


def test_options_on_the_gpu(gpu):
    array = gpu.put(np.array([[0.0, 0, 5], [0, 0, 1], [0, 0, 0]]))
    assert gpu.get(apsp.solve(array, zeros="edges"))[0, 2] == 1
    assert gpu.get(apsp.solve(array, zeros="missing"))[0, 2] == 5
    for call, message in [
        (lambda: apsp.solve(array), "zeros="),
        (lambda: apsp.solve(array, cutoff=3), "cutoff= does not apply"),
        (lambda: apsp.solve(array, device="cpu"), "device= does not apply"),
        (lambda: apsp.solve(gpu.put(np.ones((2, 2), "i4")), no_path=2**40), "no int32 entry"),
        (lambda: apsp.solve_in_place(array, predecessors=True), "on the host"),
        (lambda: apsp.stats(array), "move it to the host"),
        (lambda: apsp.solve_in_place([array, np.ones((2, 2))]), "some are not"),
        (lambda: apsp.solve_in_place([np.ones((2, 2)), array]), "another device"),
    ]:
        with pytest.raises(apsp.InputError, match=message):
            call()


def test_work_queued_on_another_stream_comes_first(gpu, random_weights, closure):
    weights = random_weights(100)
    with gpu.side_stream():
        array, ballast = gpu.put(weights), gpu.module.tile(gpu.put(weights), (1000, 10))
        for _ in range(100):
            ballast += 1
        array += 5
        apsp.solve_in_place(array, zeros="edges")  # or else looking at the zeros would wait
        assert_array_equal(gpu.get(array), closure(weights + 5))


def test_a_host_array_solved_on_the_gpu(gpu, random_weights, closure):
    weights = random_weights(100)
    result = apsp.solve(
        gpu.module.asarray(weights) if isinstance(gpu, Torch) else weights, device="cuda"
    )
    assert result.solved_on == "cuda"
    assert_array_equal(result, closure(weights))
