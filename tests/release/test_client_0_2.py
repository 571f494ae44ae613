"""The same as test_client.py, for the names and keywords that version 0.2.0 added.

Run as a script, it prints what test_client_0_2.txt holds.
"""

import contextlib
import dataclasses
import io
import pickle
import tempfile
from pathlib import Path

import numpy as np
from test_client import HERE, ROADS, show

import apsp

TRIPS = {("a", "d"): 10, ("e", "a"): 20}


def reading():
    graph = apsp.read(ROADS, keep_columns=["minutes"], where="minutes < 90", encoding="latin1")
    show("edges", graph.edge_list(threads=1), graph.edge_numbers, graph.columns)
    show("new weights", apsp.solve(graph.with_weights(graph.columns["minutes"]), rows=["a"]))
    both = {"weight": "weight + minutes", "reverse_weight": "4 * weight"}
    show("both ways", apsp.solve(ROADS, **both, largest_weak_component=True, rows=["g"]))
    scenario = {"change": [("g", "a", 1024)], "turns": [("a", "b", "c"), ("e", "b", "c", 0.5)]}
    show("scenario", apsp.solve(ROADS, **scenario, rows=["a", "e", "g"]))
    show("index", apsp.solve(edge_index=np.array([[0, 1], [1, 3]]), edge_weight=[2, 5], rows=[0]))
    Path("g").write_text("digraph { a -> b [weight=5] }")
    show("format", apsp.solve("g", format="dot"))


def solving(graph):
    result = apsp.solve(graph, rows=["f", "f"], columns=["a", "g"], progress=False)
    show("frame", result.to_pandas().to_dict("list"), result.to_pandas(long=True).to_dict("list"))
    show("pickle", pickle.loads(pickle.dumps(result)).rows, pickle.loads(pickle.dumps(graph)))
    near = apsp.solve(graph, cutoff=3, sparse=True)
    show("sparse", near.indptr.tolist(), near.indices.tolist(), near.data)
    bonds = np.eye(3, k=1)
    show("in place", apsp.solve_in_place(bonds, zeros="missing", predecessors=True), bonds)
    names = "rows columns __dlpack__ __dlpack_device__ __cuda_array_interface__"
    show("on a GPU", [hasattr(apsp.CudaResult, name) for name in names.split()])
    with contextlib.suppress(apsp.ResourceError):
        held = apsp.solve(graph, on="cuda")
        assert (held.shape, held.dtype, held.no_path) == ((7, 7), np.int32, 2**31 - 1)
        assert held.exact and held.method and held.solved_on and held.graph is graph


def questions(graph):
    found = apsp.diameter(graph, center=True)
    show("diameter", found.diameter, found.diameter_ends, found.radius, found.center)
    show("record", isinstance(found, apsp.Diameter), dataclasses.is_dataclass(found))
    show("searches", type(found.searches))
    drawn = apsp.stats(graph, samples=3, seed=7)
    show("stats", drawn.estimate, drawn.samples, drawn.mean_distance, drawn.mean_distance_error > 0)
    for measure in apsp.closeness, apsp.harmonic, apsp.eccentricity, apsp.local_efficiency:
        show(measure.__name__, measure(graph, top=2, direction="out"))
    show("endpoints", apsp.betweenness(graph, endpoints=True, top=2))
    for measure in apsp.betweenness, apsp.edge_betweenness:
        close = measure(graph, error=0.001, top=1)
        show("estimate", close, isinstance(close, apsp.Estimate), close.samples, close.error)
    for by in "pair", "key", "edge", "way":
        show(by, apsp.edge_betweenness(graph, by=by, edges_out="loads.csv"))
    show("nearest", apsp.nearest(graph, count=2, rows=["a", "f"]))
    show("within", apsp.access(graph, amounts={"c": 10, "g": 100}, within=[3, 400], rows=["a"]))
    show("decay", apsp.access(graph, np.ones(7), decay=0.01, rows=["a"]))
    show("path", apsp.path(graph, "e", "a").edges)
    exactly = {"tolerance": 0, "absolute_tolerance": 0}
    show("diff", apsp.diff(graph, change=[("f", "g", 1)], rows=["e"], **exactly))
    show("same", apsp.diff(graph, apsp.solve(graph)))


def transport(graph):
    show("skims", apsp.skims(ROADS, along=["minutes"], rows=["a"], columns=["d", "g"]))
    apsp.save(graph, "skims.npz", along={"hops": np.ones(10)}, rows=["a"])
    show("saved", dict(np.load("skims.npz")))
    apsp.save(graph, "skims.omx", along={"hops": np.ones(10)})
    show("table", apsp.solve("skims.omx", table="hops")[0])
    Path("trips.csv").write_text("from,to,cars,bikes\na,d,10,1\ne,a,20,2\n")
    demand = apsp.read_demand("trips.csv", graph, table="cars", encoding="latin1", threads=1)
    show("demand", demand, demand._fields, isinstance(demand, apsp.Demand))
    own = apsp.Demand(origins=["a"], destinations=["g"], trips=np.ones((1, 1)))
    show("flows", apsp.assign(graph, demand=TRIPS, edges_out="flows.csv"), apsp.assign(graph, own))
    values, lost = closed = apsp.criticality(graph, demand=demand, edges_out="closed.csv")
    show("criticality", values, lost, closed._fields, isinstance(closed, apsp.Criticality))
    show("files", [Path(name).read_text().splitlines()[:2] for name in ("flows.csv", "closed.csv")])


def main():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        reading()
        for part in solving, questions, transport:
            part(apsp.read(ROADS))


def test_the_client_prints_what_it_did():
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        main()
    expected = (HERE / "test_client_0_2.txt").read_text()
    assert printed.getvalue().splitlines() == expected.splitlines()


def section_names(whole):
    """By the layout in docs/result-file.md."""

    def word(at):
        return int.from_bytes(whole[at : at + 8], "little")

    footer = len(whole) - 40
    assert word(footer + 24) == 2
    at = word(footer)
    while at < footer:
        end = at + 8 + word(at)
        yield whole[at + 8 : end].decode()
        at = end + 16 + word(end + 8)


def test_a_file_of_format_2_opens_with_every_section_of_a_graph_of_edges():
    """roads.csv with two more columns, a loop, a closed edge, two rows left out, and turns."""
    path = HERE / "format-2.bin"
    sections = "table vertices arcs edges rows penalties columns"
    assert " ".join(section_names(path.read_bytes())) == sections
    saved = apsp.load(path)
    graph = saved.graph
    distances = [[78.5, 64, 66.5, 70.5, 0, 128, 384], [0, 1, 16, 20, 52, 180, np.inf]]
    # These two check each row against its checksum, and solve the graph again with its turns.
    assert apsp.solve(saved, rows=["e", "a"]).tolist() == distances
    assert apsp.solve(graph, rows=["e", "a"], cutoff=400).tolist() == distances
    assert (saved.rows, saved.columns, graph.zones) == (["e", "a"], list("abcdefg"), ["g"])
    assert (saved.exact, saved.method, saved.solved_on) == (True, "search", "cpu")
    tails, heads, weights = graph.edge_list()
    assert ("".join(tails), "".join(heads)) == ("abcdadeefacd", "bcdacebfgbcb")
    assert weights.tolist() == [*(2**k for k in range(10)), 3, np.inf]
    assert graph.edge_numbers.tolist() == list(range(12))
    assert len(apsp.edge_betweenness(graph, by="edge")) == 14
    assert {name: values.tolist() for name, values in graph.columns.items()} == {
        "minutes": [0.5, 1.25, 2.125, 4.0625, 1.5, 9, 20, 41, 90, 0.25, 1, 7],
        "lanes": [1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 1, 2],
        "name": ["A1", "ring", "", "A2", "ford", "é", "B", "C", "D", "E", "loop", "shut"],
    }


if __name__ == "__main__":
    main()
