"""Seeded graphs as NetworkX and igraph save them, against those programs' own distances."""

import json
import random

import igraph
import networkx as nx
import numpy as np
import pytest

import apsp

KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
AWKWARD = ["Old Mill", "Café <&>", "St. Anne's", "#1", "[x]", "東", "007", "a,b"]

NETWORKX_WRITERS = {
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "gml": nx.write_gml,
    "pajek": nx.write_pajek,
    "json": lambda graph, path: path.write_text(
        json.dumps(nx.node_link_data(graph), sort_keys=True)
    ),
    "cytoscape": lambda graph, path: path.write_text(json.dumps(nx.cytoscape_data(graph))),
}


def random_graph(kind, seed, names=AWKWARD):
    """With loops, parallel edges, an isolated vertex, and both integers and reals as weights."""
    draw, graph = random.Random(seed), kind()
    graph.add_nodes_from([*names, *(f"v{i}" for i in range(12))])
    for _ in range(50):
        weight = draw.choice((0, 1, draw.randrange(100), draw.randrange(800) / 8))
        graph.add_edge(*draw.choices(list(graph)[:-1], k=2), weight=weight)
    return graph


def assert_same(path, graph, weight="weight", **options):
    result = apsp.solve(path, dtype=float, **options)
    assert sorted(result.graph.labels) == sorted(graph)
    assert result.graph.directed == graph.is_directed()
    assert len(result.graph.edge_list()[0]) == graph.number_of_edges()
    expected = nx.floyd_warshall_numpy(graph, list(result.graph.labels), weight)
    np.testing.assert_array_equal(np.asarray(result), expected)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", NETWORKX_WRITERS)
def test_files_of_networkx(name, kind, tmp_path):
    for seed in range(3):
        graph = random_graph(kind, seed)
        NETWORKX_WRITERS[name](graph, tmp_path / "graph")
        assert_same(tmp_path / "graph", graph)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("kind", KINDS[2:])
@pytest.mark.parametrize("name", ["graphml", "gml", "pajek", "dot"])
def test_files_of_igraph(name, kind, tmp_path):
    graph = random_graph(kind, 1)
    theirs = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    theirs.write(str(tmp_path / "graph"), format=name)
    if name == "dot":
        graph = nx.convert_node_labels_to_integers(graph)
    assert_same(tmp_path / "graph", graph, format=name)


@pytest.mark.parametrize("kind", KINDS[:2])
def test_adjacency_lists_of_networkx(kind, tmp_path):
    graph = random_graph(kind, 2, names=[])
    nx.write_adjlist(graph, tmp_path / "graph")
    assert_same(tmp_path / "graph", graph, weight=None, directed=graph.is_directed())


def test_attributes_are_columns_and_a_table_can_be_named(datasets):
    town = apsp.read(datasets / "town.graphml", keep_columns=["km"])
    assert list(town.columns["km"][:2]) == [6.3, 7.2]
    streets = apsp.read(datasets / "town.gpkg", table="streets", weight="minutes")
    assert apsp.path(streets, "Island", "Harbour").distance == 37
    with pytest.raises(apsp.InputError, match="table"):
        apsp.read(np.ones((2, 2)), table="streets")
    with pytest.raises(apsp.InputError, match="table"):
        apsp.read(nx.path_graph(2), table="streets")
