"""Work that follows the size of the job. Each test reads the plan, or would never end otherwise."""

import re
from pathlib import Path

import pytest


def graph(vertices, arcs):
    lines = [f"a {tail} {head} {weight}\n" for tail, head, weight in arcs]
    Path("g.gr").write_text(f"p sp {vertices} {len(lines)}\n" + "".join(lines))
    return "g.gr"


def ring(vertices, weight):
    steps = [(v, v % vertices + 1) for v in range(1, vertices + 1)]
    return [(*ends, weight) for step in steps for ends in (step, step[::-1])]


@pytest.mark.parametrize("first", [1, 1100, 2800])
def test_the_planner_finds_a_core_among_isolated_vertices(apsp, first):
    def estimate(*flags):
        log = apsp("g.gr", "--method", "search", "--threads", 1, "--verbose", *flags).stderr
        return float(re.findall(r"search on cpu: about (\S+) s", log)[0])

    core = range(first, first + 150)
    graph(3000, [(u, v, 1 + (u * v) % 997) for u in core for v in core if u != v])
    assert estimate() > estimate("--from", ",".join(map(str, core))) / 2


@pytest.mark.parametrize("unit", [1, 1 / 3])
def test_a_negative_edge_widens_no_search(apsp, unit):
    n = 6000
    arcs = [*ring(n, unit), (40, n + 1, -2000 * unit)]
    asked = [graph(n + 1, arcs), "--cutoff", 3.25 * unit, "--device", "cpu"]
    assert "takes detours by 1 tails" in apsp(*asked, "--verbose").stderr
    found = apsp.json(*asked)
    assert (found["reachable_pairs"], found["method"]) == (6 * n + 2 * 2003 + 1, "search")


def test_potentials_of_an_acyclic_graph_take_one_pass(apsp):
    # In the vertices' order, each pass would move one step down the stairs, and lower every leaf.
    steps = 150_000
    hub = steps + 1
    arcs = [(v, v - 1, -2) for v in range(2, hub)] + [(v, hub, -2) for v in range(1, hub)]
    arcs += [(hub, hub + leaf, 3 * steps) for leaf in range(1, hub)]
    found = apsp.json(graph(hub + steps, arcs), "--from", steps)
    assert (found["reachable_pairs"], found["diameter"]) == (2 * steps, steps)


def test_a_closed_road_is_not_searched_for_overflow(apsp):
    arcs = [*ring(400, 1 / 3), (7, 207, 1.7e308), (9, 401, 1.7e308)]
    done = apsp(graph(401, arcs), "--verbose", "--json")
    assert "checking 0 rows for overflow" in done.stderr and '"diameter": 1.7e+308' in done.stdout
    assert "too large for f64" in apsp.error(graph(402, [*arcs, (401, 402, 1e308)]))
