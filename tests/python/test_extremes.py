"""apsp.diameter and top=, against NetworkX and against all pairs."""

from math import isclose

import networkx as nx
import pytest

import apsp


@pytest.fixture
def friends(rng):
    graph = nx.relabel_nodes(nx.barabasi_albert_graph(300, 2, seed=1), lambda v: f"v{v}")
    for _, _, data in graph.edges(data=True):
        data["weight"] = int(rng.integers(1, 4))
    return graph


def test_the_diameter_is_that_of_networkx(friends):
    eccentricities = nx.eccentricity(friends, weight="weight")
    found = apsp.diameter(friends, center=True)
    assert isinstance(found, apsp.Diameter)
    assert found.diameter == max(eccentricities.values())
    assert nx.dijkstra_path_length(friends, *found.diameter_ends) == found.diameter
    assert found.radius == min(eccentricities.values())
    assert found.center == nx.center(friends, eccentricities)
    assert 0 < found.searches < len(friends)
    assert apsp.diameter(friends).center is None


@pytest.mark.parametrize("options", [{}, {"cutoff": 5}, {"rows": ["v7", "v2"]}, {"dtype": float}])
def test_the_diameter_is_that_of_stats(friends, options):
    one_way = nx.DiGraph(list(friends.edges(data=True)))
    one_way.add_edges_from([("v90", "v0"), ("v200", "v1")], weight=2)
    expected = apsp.stats(one_way, **options)
    for source, own in ((one_way, options), (apsp.solve(one_way, **options), {})):
        found = apsp.diameter(source, center=True, **own)
        assert (found.diameter, found.radius) == (expected.diameter, expected.radius)
        assert found.center == expected.center


def test_a_graph_with_no_path_has_no_diameter():
    found = apsp.diameter(nx.empty_graph(3), center=True)
    assert (found.diameter, found.diameter_ends, found.radius, found.center) == (None,) * 3 + ([],)


@pytest.mark.parametrize("direction", ["out", "in"])
@pytest.mark.parametrize("measure", [apsp.closeness, apsp.harmonic, apsp.eccentricity])
def test_the_top_is_the_head_of_the_whole_ranking(friends, measure, direction):
    graph = friends.to_directed()
    graph.remove_edges_from(list(graph.edges)[::5])
    graph.add_node("alone")
    whole = measure(graph, direction=direction, method="search")
    sign = 1 if measure is apsp.eccentricity else -1
    ranked = sorted(whole, key=lambda v: (whole[v] is None, sign * (whole[v] or 0)))
    for top in (1, 7, 1000):
        found = measure(graph, direction=direction, top=top)
        assert list(found) == ranked[:top]
        assert all(whole[v] == value or isclose(whole[v], value) for v, value in found.items())


@pytest.mark.parametrize(
    "measure", [apsp.betweenness, apsp.edge_betweenness, apsp.local_efficiency]
)
def test_every_measure_takes_top(friends, measure):
    ranked = sorted(measure(friends).items(), key=lambda item: -item[1])
    assert list(measure(friends, top=5).items()) == ranked[:5]


def test_bad_options_are_refused(friends):
    with pytest.raises(apsp.InputError, match="top must be 1 or more"):
        apsp.closeness(friends, top=0)
    with pytest.raises(TypeError, match="whole number"):
        apsp.closeness(friends, top=2.5)
    with pytest.raises(TypeError, match="True or False"):
        apsp.diameter(friends, center="yes")
