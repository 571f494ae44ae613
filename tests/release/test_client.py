"""A program that uses every public name and keyword of version 0.1.0.

Run as a script, it prints what test_client.txt holds. No two paths of its graphs are equally long,
so each answer is the only right one.
"""

import contextlib
import dataclasses
import io
import tempfile
from pathlib import Path

import numpy as np

import apsp
from apsp import csgraph

HERE = Path(__file__).resolve().parent
ROADS = HERE / "roads.csv"
MATRIX = np.array([[0, 1, 0, 16], [0, 0, 2, 0], [8, 0, 0, 4], [-1, 0, 0, 0]])


def plain(value):
    """Without the last bits of floats, which depend on the order of a sum."""
    if isinstance(value, np.ndarray):
        return str(value.dtype), plain(value.tolist())
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return float(f"{value:.12g}") if isinstance(value, float) else value


def show(title, *values):
    print(f"{title}:", *plain(values))


def reading():
    graph = apsp.read(ROADS)
    show("graph", graph.labels, graph.vertices, graph.edges, graph.directed, graph.zones, graph)
    show("types", isinstance(graph, apsp.Graph), type(graph.notes), type(apsp.__version__))
    columns = {"format": "edges", "source": "to", "target": 1, "weight": "minutes"}
    show("columns", apsp.solve(ROADS, **columns, largest_component=True))
    show("zones", apsp.solve(ROADS, zones=["b", "d"], rows="zones", directed=False))
    show("through", apsp.solve(ROADS, zones=["b", "d"], columns="zones", through_zones=True))
    show("hops", apsp.solve(ROADS, unweighted=True, rows=["a"]), apsp.solve(ROADS, weight=None)[0])
    result = apsp.solve(MATRIX, zeros="missing", no_path=-1, labels=["w", "x", "y", "z"])
    show("matrix", result, result.rows)
    show("edges", apsp.solve([(1, 2, 0.5), (2, 3, 2)]), apsp.solve(([0, 1], [1, 2])))


def solving(graph):
    limits = {"threads": 2, "memory": 2**40, "device_memory": 2**30, "scratch": "."}
    part = {"rows": ["d", "a"], "columns": ["g", "c", "e"], "cutoff": 100, "min_weight": 2}
    for method in "dense", "sparse", "search":
        how = {"dtype": np.int64, "device": "cpu", "method": method, "progress": lambda *_: None}
        r = apsp.solve(graph, **part, **how, **limits)
        show("solve", r, r.rows, r.columns, r.no_path, r.exact, r.method, r.solved_on, r.graph)
    apsp.save(graph, "d.bin", dtype="float32")
    saved = apsp.load("d.bin", threads=1)
    show("saved", isinstance(saved, apsp.Result), saved.flags.writeable, np.load("d.bin"))
    show("part", apsp.solve(saved, rows=["b"], columns=["a", "g"], cutoff=20), saved.exact)
    apsp.save("d.bin", "d.csv", rows=["c"])
    show("text", Path("d.csv").read_text().splitlines(), type(saved._repr_html_()))
    batch = np.where(MATRIX > 0, MATRIX, np.inf)[None].repeat(2, 0)
    show("in place", apsp.solve_in_place(batch, **limits), batch)


def questions(source):
    figures = apsp.stats(source)
    names = """vertices edges directed exact reachable_pairs unreachable_pairs distance_sum
        mean_distance diameter diameter_ends radius center effective_diameter histogram efficiency
        effective_diameter_interpolated components weak_components largest_component"""
    show("stats", {name: getattr(figures, name) for name in names.split()})
    show("record", isinstance(figures, apsp.Stats), dataclasses.is_dataclass(figures))
    for measure in apsp.closeness, apsp.harmonic, apsp.eccentricity:
        show(measure.__name__, measure(source), measure(source, direction="in", cutoff=50))
    for measure in apsp.betweenness, apsp.edge_betweenness:
        show(measure.__name__, measure(source), measure(source, normalized=True, samples=3, seed=7))
    distance, path = route = apsp.path(source, "e", "a")
    show("path", distance, path, route == apsp.Route(distance=route.distance, path=route.path))
    show("paths", apsp.paths(source, [("a", "g"), ("g", "a")]))
    show("predecessors", apsp.predecessors(source, rows=["c", "a"]))


def as_scipy():
    graph = np.maximum(MATRIX, 0).astype(float)
    common = {"csgraph": graph, "directed": True, "return_predecessors": True, "unweighted": False}
    show("any", csgraph.shortest_path(**common, method="D", overwrite=False, indices=[2, 0]))
    show("floyd", csgraph.floyd_warshall(**common, overwrite=False))
    show("dijkstra", csgraph.dijkstra(**common, indices=[0, 3], limit=2, min_only=True))
    show("johnson", csgraph.johnson(**common, indices=1), csgraph.bellman_ford(**common, indices=1))
    show("in order", csgraph.shortest_path(graph, "auto", False, False, True, False, [1]))


def errors():
    found = apsp.devices()
    simd, cores, gpus, why = found
    show("devices", found == apsp.Devices(simd, cores, gpus, why), found._fields)
    for kind in apsp.Error, apsp.InputError, apsp.ResourceError, apsp.NegativeCycleError:
        show("bases", [base.__name__ for base in kind.__mro__], kind("own").index)
    for call in (
        lambda: apsp.solve([("x", "y", 1), ("y", "x", -2)]),
        lambda: apsp.solve_in_place([np.ones((2, 2)), -np.ones((2, 2))]),
        lambda: apsp.solve(ROADS, rows=["nowhere"]),
        lambda: apsp.solve(ROADS, memory=1),
        lambda: apsp.solve(ROADS, colour=1),
        lambda: apsp.solve("nowhere.gr"),
        lambda: csgraph.johnson(-np.ones((2, 2))),
    ):
        try:
            call()
        except (apsp.Error, TypeError, OSError, csgraph.NegativeCycleError) as error:
            show("error", type(error).__name__, getattr(error, "index", None))
    show("cycle", apsp.NegativeCycleError("own", cycle="xy").cycle)


def main():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        reading()
        solving(apsp.read(ROADS))
        questions(ROADS)
        questions(apsp.solve(ROADS))
        as_scipy()
        errors()


def test_the_client_prints_what_it_did():
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        main()
    assert printed.getvalue().splitlines() == (HERE / "test_client.txt").read_text().splitlines()


if __name__ == "__main__":
    main()
