"""The NetworkX back end answers as NetworkX does, to the type, the order and the last bit."""

import copy
import importlib
import itertools
import os
import pickle
import random
import subprocess
import sys
from collections.abc import Iterator
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import _apsp_networkx
from apsp import _networkx as back_end

network = importlib.import_module("apsp._networkx.network")
pytestmark = pytest.mark.filterwarnings("ignore:Note. conversions")  # which pytest turns on again

KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
WEIGHTS = {
    "whole": lambda draw: draw.randint(1, 4),
    "with zeros": lambda draw: draw.randint(0, 3),
    "large": lambda draw: draw.randint(1, 10**12),
    "whole floats": lambda draw: float(draw.randint(1, 4)),
    "tenths": lambda draw: draw.randint(1, 5) / 10,
    "spread": lambda draw: 10 ** draw.uniform(-6, 3),
    "mixed": lambda draw: draw.choice([1, 2, 1.0, 0.5, True]),
    "negative": lambda draw: draw.randint(-1, 9),
    "hidden": lambda draw: draw.choice([1, 2, 3, 4, None]),
    "numpy": lambda draw: np.float64(draw.randint(1, 5) / 10),
    "numpy whole": lambda draw: np.int64(draw.randint(1, 4)),
}
SEEDS = int(os.environ.get("APSP_NETWORKX_SEEDS", 6))


def drawn_graph(draw, weight_of):
    """With loops, parallel edges, edges that lack a weight, and nodes in no order."""
    graph = draw.choice(KINDS)()
    nodes = draw.sample(
        [*range(8), *"abcd", ("x", 1), 2.5], draw.choice([0, 1, 2, 5, 8, 8, 12, 12])
    )
    graph.add_nodes_from(nodes)
    draw.shuffle(nodes)
    pairs = [draw.choices(nodes, k=2) for _ in range(len(nodes) * draw.choice([0, 1, 1, 2]))]
    if draw.random() < 0.8:
        pairs += itertools.pairwise(nodes + nodes[: draw.randint(0, 3) > 0])
    lacking = draw.choice([0, 0, 0.2])
    for pair in draw.sample(pairs, len(pairs)):
        graph.add_edge(*pair, **({} if draw.random() < lacking else {"w": weight_of(draw)}))
    return nx.subgraph_view(graph, filter_node=lambda v: v != 3) if draw.random() < 0.1 else graph


def calls_on(graph, draw):
    """Each function's name, with arguments."""
    nodes = list(graph)

    def some():
        return draw.sample(nodes, draw.randint(0, len(nodes)))

    def one():
        return draw.choice([*nodes, "absent", None])

    def flag():
        return draw.random() < 0.5

    def by_ends(u, v, _):
        return 1 + (nodes.index(u) + 2 * nodes.index(v)) % 3

    cutoff = draw.choice([None, 0, 2, 2.5])
    for name in "all_pairs_shortest_path", "all_pairs_shortest_path_length":
        yield name, {"cutoff": cutoff}
    yield from (("global_efficiency", {}), ("local_efficiency", {}), ("girvan_newman", {}))
    for weight in "w", draw.choice([None, by_ends]):
        w = {"weight": weight}
        for end in "", "_path", "_path_length":
            yield f"all_pairs_dijkstra{end}", w | {"cutoff": cutoff}
        plain = """all_pairs_bellman_ford_path all_pairs_bellman_ford_path_length johnson
            floyd_warshall floyd_warshall_predecessor_and_distance wiener_index harmonic_diameter"""
        yield from ((name, w) for name in plain.split())
        yield "floyd_warshall_numpy", w | {"nodelist": draw.choice([None, nodes[::-1], nodes[1:]])}
        method = {"method": draw.choice(["dijkstra", "bellman-ford"])}
        yield "all_pairs_all_shortest_paths", w | method
        yield "shortest_path_length", w | method
        yield "shortest_path_length", w | method | {"source": one(), "target": one()}
        yield "shortest_path_length", w | method | {draw.choice(["source", "target"]): one()}
        methods = ["unweighted", "bellman-ford", "floyd-warshall", "floyd-warshall-numpy", "other"]
        for method in None, draw.choice(methods):
            yield "average_shortest_path_length", w | {"method": method}
        yield "eccentricity", w | {"v": draw.choice([None, None, one(), some()])}
        for name in "diameter", "radius", "center", "periphery":
            yield name, w | {"usebounds": flag()}
        yield "barycenter", w
        u = draw.choice([None, None, one()])
        yield "closeness_centrality", {"distance": weight, "u": u, "wf_improved": flag()}
        yield "harmonic_centrality", {"distance": weight}
        yield "harmonic_centrality", {"distance": weight, "nbunch": some(), "sources": some()}
        w["normalized"] = flag()
        sampled = {"k": draw.choice([None, None, 1, 3, len(nodes)]), "seed": 5}
        yield "betweenness_centrality", w | sampled | {"endpoints": flag()}
        yield "edge_betweenness_centrality", w | sampled
        for name in "betweenness_centrality_subset", "edge_betweenness_centrality_subset":
            yield name, w | {"sources": some(), "targets": some()}


def function_named(name):
    return getattr(nx, name, None) or getattr(nx.community, name)


def shown(value):
    """Equal only for the same types, order and bits."""
    if isinstance(value, Iterator):
        return "iterator", [shown(item) for item in value]
    if isinstance(value, dict):
        return type(value), [(key, shown(item)) for key, item in value.items()]
    if isinstance(value, tuple):
        return tuple(map(shown, value))
    if isinstance(value, np.ndarray):
        return type(value), value.dtype, value.shape, value.flags.writeable, value.tolist()
    return type(value), repr(value)


def outcome(name, graph, arguments, backend):
    try:
        return shown(function_named(name)(graph, **arguments, backend=backend))
    except NotImplementedError:
        return "declined"
    except Exception as error:
        return "raised", type(error), str(error)


@pytest.mark.parametrize("weights", WEIGHTS)
def test_answers_and_errors_are_networkxs(weights):
    ran = declined = 0
    for seed in range(SEEDS):
        draw = random.Random(f"{weights} {seed}")
        graph = drawn_graph(draw, WEIGHTS[weights])
        for name, arguments in calls_on(graph, draw):
            if (ours := outcome(name, graph, arguments, "apsp")) == "declined":
                declined += 1
            else:
                ran += 1
                assert ours == outcome(name, graph, arguments, "networkx"), (seed, name, arguments)
    assert ran > (1 if weights.startswith(("negative", "hidden", "numpy")) else 5) * declined


def test_each_function_is_compared_and_announced():
    compared = {function_named(name).name for name, _ in calls_on(nx.Graph(), random.Random(1))}
    assert compared == set(back_end.COVERED)
    assert {*_apsp_networkx.FUNCTIONS} == compared | {"barycenter", "centroid"}
    assert "apsp" in nx.diameter.backends


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("weight", [None, "w"])
def test_large_jobs_differ_only_in_the_last_bits(kind, weight, monkeypatch):
    monkeypatch.setattr(network, "LARGE_JOB", 0)
    draw, graph = random.Random(1), kind()
    for _ in range(60):
        graph.add_edge(*draw.choices(range(20), k=2), w=draw.randint(1, 3))
    subsets = {"sources": [3, 1, 7, 12], "targets": [2, 3, 19, 5, 11], "weight": weight}
    for name, arguments in [
        ("betweenness_centrality", {"weight": weight}),
        ("betweenness_centrality", {"weight": weight, "endpoints": True}),
        ("betweenness_centrality", {"weight": weight, "endpoints": True, "k": 5, "seed": 1}),
        ("edge_betweenness_centrality", {"weight": weight}),
        ("edge_betweenness_centrality", {"weight": weight, "k": 5, "seed": 1}),
        ("betweenness_centrality_subset", subsets),
        ("edge_betweenness_centrality_subset", subsets),
        ("harmonic_centrality", {"distance": weight}),
        ("harmonic_centrality", {"distance": weight, "sources": [4, 2, 9]}),
        ("harmonic_centrality", {"distance": weight, "nbunch": [4, 2, 9]}),
        ("harmonic_diameter", {"weight": weight}),
    ]:
        ours, theirs = (getattr(nx, name)(graph, **arguments, backend=b) for b in ("apsp", None))
        assert ours == pytest.approx(theirs, rel=1e-12), (name, arguments)
        assert not isinstance(ours, dict) or list(ours) == list(theirs)


def test_searches_on_several_threads_add_up_in_order():
    graph = nx.connected_watts_strogatz_graph(260, 6, 0.2, seed=1)
    draw = random.Random(1)
    nx.set_edge_attributes(graph, {edge: draw.randint(1, 9) / 10 for edge in graph.edges}, "weight")
    for name in "betweenness_centrality", "all_pairs_dijkstra_path_length":
        ours, theirs = (outcome(name, graph, {"weight": "weight"}, b) for b in ("apsp", "networkx"))
        assert ours == theirs


@pytest.mark.parametrize(("least", "most"), [(1, 1.001), (1, 100), (0.001, 100), (0, 1)])
def test_crowded_buckets_keep_the_order_of_visits(least, most):
    graph, draw = nx.gnm_random_graph(300, 1500, seed=1), random.Random(1)
    weights = [least, *(draw.uniform(least, most) for _ in range(20))]
    nx.set_edge_attributes(graph, {edge: draw.choice(weights) for edge in graph.edges}, "w")
    for name, arguments in [
        ("shortest_path_length", {"source": 0, "weight": "w"}),
        ("betweenness_centrality", {"k": 4, "seed": 1, "weight": "w"}),
    ]:
        ours, theirs = (outcome(name, graph, arguments, b) for b in ("apsp", "networkx"))
        assert ours == theirs


def test_both_of_pythons_ways_to_add_floats():
    star = nx.star_graph(10)
    nx.set_edge_attributes(star, 0.1, "weight")
    net = network.usual(star, "weight")
    sums = [net.adjacency.row_sums(net.rule, net.places([0]), way)[1] for way in (False, True)]
    assert sums == [[0.9999999999999999], [1.0]]  # sum([0.1] * 10) in 3.11, and from 3.12


@pytest.mark.parametrize(
    ("weight", "reason"),
    [(Fraction(1, 3), "int and float"), (2**60, "too large"), (-1, "negative"), (np.nan, "nan")],
)
def test_what_cannot_be_matched_is_declined(weight, reason):
    graph = nx.path_graph(3, nx.DiGraph)
    graph.add_edge(0, 1, weight=weight)
    assert reason in back_end.can_run("all_pairs_dijkstra_path_length", (graph,), {})
    with pytest.raises(NotImplementedError):
        nx.all_pairs_dijkstra_path_length(graph, backend="apsp")


def test_betweenness_takes_numpys_weights_beside_pythons():
    graph = nx.cycle_graph(5)
    weights = np.float64(0.1), 0.2, np.int64(1), 1, 0.3
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "w")
    for name in "betweenness_centrality", "edge_betweenness_centrality":
        ours, theirs = (outcome(name, graph, {"weight": "w"}, b) for b in ("apsp", "networkx"))
        assert ours == theirs


def test_small_jobs_are_left_to_networkx():
    large = nx.path_graph(300)
    assert back_end.should_run("closeness_centrality", (large,), {}) is True
    assert "too small" in back_end.should_run("closeness_centrality", (nx.path_graph(9),), {})
    assert "few searches" in back_end.should_run("closeness_centrality", (large, 7), {})
    assert "few searches" in back_end.should_run("shortest_path_length", (large, 0, 9), {})


def test_the_conversion_is_cached_and_never_stale():
    graph = nx.path_graph(4)
    view = graph.subgraph(range(4))
    first = network.usual(graph, "weight")
    assert nx.diameter(graph, weight="weight", backend="apsp") == 3
    assert network.usual(graph, "weight") is first
    graph[0][1]["weight"] = 10
    assert nx.diameter(graph, weight="weight", backend="apsp") == 12
    assert nx.diameter(view, backend="apsp") == 3
    for twin in copy.deepcopy(graph), pickle.loads(pickle.dumps(graph)):
        assert nx.diameter(twin, weight="weight", backend="apsp") == 12
    graph.add_edge(0, 3)
    assert nx.diameter(graph, backend="apsp") == nx.diameter(view, backend="apsp") == 2
    with pytest.raises(nx.NetworkXError):
        graph.add_edges_from([(0, 2), (1, 3), ("no edge",)])
    assert nx.diameter(graph, backend="apsp") == 1


SCRIPT = """
import sys
import networkx as nx

G = nx.les_miserables_graph()
for _ in range(2):
    print(nx.betweenness_centrality(G, weight="weight"), nx.closeness_centrality(G))
print(nx.average_shortest_path_length(G), nx.center(G), nx.global_efficiency(G))
print(dict(nx.all_pairs_dijkstra_path(G)), nx.shortest_path_length(G, "Valjean", "Napoleon"))
print([sorted(part) for part in next(nx.community.girvan_newman(G))], nx.pagerank(G))
print("apsp" in G.__networkx_cache__.get("backends", ()))
"""


def test_an_unchanged_script_prints_the_same():
    def printed(priority):
        settings = os.environ | {"NETWORKX_BACKEND_PRIORITY": priority}
        done = subprocess.run([sys.executable, "-c", SCRIPT], env=settings, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout.splitlines()

    (*ours, ran), (*theirs, ran_unasked) = printed("apsp"), printed("")
    assert ours == theirs
    assert (ran, ran_unasked) == (b"True", b"False")
