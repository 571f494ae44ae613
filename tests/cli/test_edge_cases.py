"""Right values where features meet: extreme numbers, negative weights, zones and cutoffs."""

import math
from pathlib import Path

import numpy as np
import pytest


def edges(*rows):
    Path("g.txt").write_text("".join(f"{row}\n" for row in rows))
    return "g.txt"


@pytest.mark.parametrize("other", [0, -7, 1e308, math.inf, math.nan])
def test_minus_infinity_equals_only_itself(apsp, other):
    np.save("low.npy", np.array([[0, -math.inf], [2, 0]]))
    np.save("other.npy", np.array([[0, other], [2, 0]], dtype=float))
    for names in ("low.npy", "other.npy"), ("other.npy", "low.npy"):
        assert apsp.json("diff", *names, "--tolerance", 0.5, status=1)["mismatches"] == 1
    assert apsp.json("diff", "low.npy", "low.npy")["mismatches"] == 0


@pytest.mark.parametrize(
    "command", ["solve", "verify", "report --out r.html", "centrality --measure edge-betweenness"]
)
def test_a_negative_loop_on_a_zone_is_a_cycle(apsp, command):
    name, *flags = command.split()
    graph = edges("p z 4", "z q 2", "z z -3")
    assert apsp.json(name, graph, "--zones", "z", *flags, status=3)["cycle"] == ["z"]


@pytest.mark.parametrize("depth", [1e9, 1e20, 1e150])
def test_no_weight_elsewhere_hides_a_cycle(apsp, depth):
    way_down = [f"top ledge {-depth * depth}", f"ledge p {-depth}"]
    graph = edges(*way_down, "p q 0.25", "q r 0.25", "r p -0.75")
    assert apsp.json(graph, status=3)["cycle"] == ["p", "q", "r"]


@pytest.mark.parametrize("command", ["solve", "verify"])
def test_no_weight_elsewhere_makes_a_cycle_negative(apsp, command):
    cycle = ["p q 0.3", "q r -0.1", "r p -0.2"]
    assert 0.3 - 0.1 - 0.2 < 0
    assert not apsp.json(command, edges(*cycle, f"s t {math.e}"))["exact"]
    apsp(command, edges(*cycle[:2], "r p -0.200000000000001", f"s t {math.e}"), status=3)


def test_predecessors_past_the_cutoff_are_those_that_paths_cross(apsp):
    graph = edges("spur hill 0", "home road 9", "road hill 0", "hill spur 0", "hill pit -8")
    apsp(graph, "--from", "home", "--cutoff", 2, "--predecessors", "p.npy")
    spur, hill, home, road, pit = range(5)
    before = {spur: -1, hill: road, home: -1, road: home, pit: hill}
    assert dict(enumerate(np.load("p.npy")[0])) == before


def test_the_center_is_no_dead_end(apsp):
    # The yard reaches only the zone, and the end only its neighbour: both at 1.
    graph = edges("yard zone 1", "zone west 5", "west east 7", "east end 1")
    for command in ["stats"], ["diameter", "--center"]:
        found = apsp.json(*command, graph, "--undirected", "--zones", "zone")
        assert (found["radius"], found["center"]) == (13, ["zone"])
        found = apsp.json(*command, graph, "--undirected", "--cutoff", 7)
        assert (found["radius"], found["center"]) == (7, ["west"])


def test_a_mean_whose_sum_overflows(apsp):
    found = apsp.json("stats", edges("a b 1.5e308", "a c 1.1e308", "a d 1e308", "e f 0.5"))
    assert found["mean_distance"] == pytest.approx(0.9e308)


def test_the_effective_diameter_of_subnormal_weights(apsp):
    weights = [k * 5e-324 for k in range(101, 121)]
    found = apsp.json("stats", edges(*(f"hub v{k} {w}" for k, w in enumerate(weights))))
    assert found["effective_diameter"] == weights[17]


def test_only_the_chosen_columns_must_fit(apsp):
    far = 2**62 + 9
    graph = edges(f"a b {far}", f"b c {far}", f"c d {far}")
    assert apsp.json(graph, "--to", "a,b")["diameter"] == far
    for columns in "b,c", "d":
        assert "too large for i64" in apsp.error(graph, "--from", "a", "--to", columns)


def test_no_amount_adds_nothing_however_near(apsp):
    Path("amounts.csv").write_text("a,2\nb,0\n")
    flags = ["--amounts", "amounts.csv", "--decay", 1, "--from", "a"]
    assert apsp.json("access", edges("a b -5000"), *flags)["access"][0]["values"] == [2]


def test_local_efficiency_honours_or_refuses_each_flag(apsp):
    local = ["--measure", "local-efficiency"]
    wide = edges(f"a b {2**40}", f"b c {2**40}", f"c a {2**40}")
    assert "does not fit i32" in apsp.error("centrality", wide, *local, "--type", "i32")
    path = edges(f"a b {2**40}", f"b c {2**40}")
    found = apsp.json("centrality", path, *local, "--type", "i32", "--method", "dense")
    assert (found["type"], found["method"]) == ("i32", "dense")
    if apsp.json("devices")["why_no_gpu"]:
        assert "GPU" in apsp.error("centrality", path, *local, "--device", "cuda", status=4)
