"""Betweenness with endpoints, a cutoff and a bounded error, against NetworkX and igraph."""

import igraph
import networkx as nx
import numpy as np
import pytest

import apsp


def weighed(graph, rng):
    for _, _, data in graph.edges(data=True):
        data["weight"] = int(rng.integers(1, 4))
    return graph


@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.parametrize("directed", [False, True])
def test_endpoints_are_those_of_networkx(rng, directed, normalized):
    graph = weighed(nx.gnm_random_graph(80, 100, seed=1, directed=directed), rng)
    how = {"endpoints": True, "normalized": normalized}
    expected = nx.betweenness_centrality(graph, weight="weight", **how)
    assert apsp.betweenness(graph, **how) == pytest.approx(expected)


def test_endpoints_of_drawn_rows_scale_up():
    ring = nx.cycle_graph(30, nx.DiGraph)
    total = sum(nx.betweenness_centrality(ring, endpoints=True, normalized=False).values())
    for source in (ring, apsp.solve(ring)):
        found = apsp.betweenness(source, endpoints=True, samples=7)
        assert sum(found.values()) == pytest.approx(total)
        assert (type(found), found.samples, found.error) == (apsp.Estimate, 7, None)


def test_a_cutoff_is_that_of_igraph(rng):
    graph = weighed(nx.convert_node_labels_to_integers(nx.grid_2d_graph(30, 30)), rng)
    expected = igraph.Graph.from_networkx(graph).betweenness(weights="weight", cutoff=7)
    found = apsp.betweenness(graph, cutoff=7)
    assert type(found) is dict
    assert list(found.values()) == pytest.approx(expected)


@pytest.mark.parametrize("heavy", [3e6, 4294967.297, 1e9 + 0.5])
def test_a_heavy_edge_among_decimals_carries_nothing(heavy):
    """In thousandths it has more than 32 bits, though no distance does."""
    graph = nx.barabasi_albert_graph(1000, 2, seed=1)
    nx.set_edge_attributes(graph, 1.001, "weight")
    peer = igraph.Graph.from_networkx(graph)
    graph.add_edge(998, 999, weight=heavy)
    near = apsp.betweenness(graph, cutoff=2.5)
    assert list(near.values()) == pytest.approx(peer.betweenness(cutoff=2))
    drawn = apsp.betweenness(graph, normalized=True, error=0.1)
    assert drawn.samples > 0
    graph.edges[998, 999]["weight"] = 1000.0
    assert drawn == apsp.betweenness(graph, normalized=True, error=0.1)


@pytest.mark.parametrize("directed", [False, True])
def test_the_error_holds_in_nine_runs_of_ten(directed):
    n, error, runs = 1000, 0.03, 20
    graph = nx.barabasi_albert_graph(n - 20, 2, seed=1)
    graph.add_edges_from((v, v + 1) for v in range(n - 20, n, 2))
    if directed:
        graph = graph.to_directed()
        graph.remove_edges_from(list(graph.edges)[::7])
    raw = igraph.Graph.from_networkx(graph).betweenness()
    truth = np.array(raw) * (1 if directed else 2) / ((n - 1) * (n - 2))
    assert truth.max() > 5 * error
    prepared = apsp.read(graph)
    held = 0
    for seed in range(runs):
        found = apsp.betweenness(prepared, normalized=True, error=error, seed=seed)
        assert found.samples > 0 and found.error == error
        held += np.abs(list(found.values()) - truth).max() <= error
    assert held >= 0.9 * runs


def test_a_small_graph_is_counted_exactly(datasets):
    found = apsp.edge_betweenness(datasets / "town.gr", error=0.01)
    assert found == apsp.edge_betweenness(datasets / "town.gr")
    assert (found.samples, found.error) == (0, 0)


@pytest.mark.parametrize(
    ("options", "said"),
    [({"error": 0}, "error= must lie between"), ({"error": 0.1, "samples": 3}, "or samples=")],
)
def test_bad_options_are_refused(datasets, options, said):
    with pytest.raises(apsp.InputError, match=said):
        apsp.betweenness(datasets / "town.gr", **options)
