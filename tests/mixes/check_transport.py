"""Skims, flows and criticality against the exact table. Any of several shortest paths will do."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
from check_tables import cells_of, check_solve, entries_in, expect_distances, read_csv
from exact_table import Pair, Table, Undecided
from mix import Mix


def possible_sums(table: Table, source: str, amounts: list[int]) -> dict[str, int]:
    """For each vertex, a bit for each sum of the edges' amounts along a shortest path to it."""
    before = table.tight_steps(source)
    every_sum = 2 ** (2 * sum(amounts) + 1) - 1
    sums = dict.fromkeys(before, 0) | {("", source): 1}
    earlier = None
    while sums != earlier:
        earlier = dict(sums)
        for state, tails in before.items():
            for tail in tails:
                amount = amounts[table.network.edge_of[tail[1], state[1]].number]
                sums[state] |= sums[tail] << amount & every_sum
    found = dict.fromkeys(table.network.vertices, 0)
    for state in table.last_states(source):
        found[state[1]] |= sums[state]
    return found


def keep_paths(mix: Mix) -> None:
    """The dense method keeps none, and on a GPU neither does the search."""
    lacking = ["--method=dense", *["--method=search"] * ("--device=cuda" in mix.solving)]
    mix.solving = [flag for flag in mix.solving if flag not in lacking]


def check_along(mix: Mix) -> None:
    table = mix.table
    if not mix.graph.lanes:
        return check_solve(mix)
    keep_paths(mix)
    mix.run("solve", *mix.from_graph(), "--along=lanes", "--out=x.npz")
    expect_distances(entries_in(np.load("x.npz")["distance"], table), table)
    sums = {source: possible_sums(table, source, mix.graph.lanes) for source in table.rows}
    for (source, v), found in entries_in(np.load("x.npz")["lanes"], table).items():
        assert (found is None) == ((source, v) not in table.entries), (source, v)
        assert found is None or sums[source][v] >> int(found) & 1, (source, v, found)


def take_every_trip(mix: Mix) -> None:
    mix.part = [flag for flag in mix.part if not flag.startswith("--cutoff")]
    mix.table = replace(mix.table, cutoff=None)


def write_trips(mix: Mix) -> dict[Pair, int]:
    """They stand in for --from and --to."""
    pairs = mix.draw.choices(cells_of(mix.table), k=mix.draw.choice([1, 10, 200]))
    trips = {pair: mix.draw.randint(1, 9) for pair in pairs}
    rows = "".join(f"{u},{v},{count}\n" for (u, v), count in trips.items())
    Path("trips.csv").write_text("from,to,trips\n" + rows)
    mix.part = []
    vertices = mix.table.network.vertices
    mix.table = replace(mix.table, rows=list({u: 0 for u, _ in trips}), columns=vertices)
    return trips


def expect_total(found: float | None, terms: list[tuple[int, int]], table: Table) -> None:
    """Of trips and their distances."""
    size = sum(abs(count * length) for count, length in terms)
    if size > 10**308 * table.network.scale:
        raise Undecided
    assert found is not None
    total = sum(count * length for count, length in terms)
    # Floats are rounded to integers of at least 44 bits.
    error = sum(abs(count) * table.error(length) for count, length in terms) * 2**10
    assert abs(Fraction(found) * table.network.scale - total) <= error + Fraction(size, 10**12)


def check_assign(mix: Mix) -> None:
    take_every_trip(mix)
    keep_paths(mix)
    trips = write_trips(mix)
    table = mix.table
    network = table.network
    answer = mix.ask("assign", "--demand=trips.csv", "--edges-out=flows.csv")
    routed = {pair: count for pair, count in trips.items() if pair in table.pairs}
    lost = [count for (u, v), count in trips.items() if u != v and (u, v) not in routed]
    assert (answer["trips"], answer["unassigned_trips"]) == (sum(trips.values()), sum(lost))
    terms = [(count, table.pairs[pair]) for pair, count in routed.items()]
    expect_total(answer["total_cost"], terms, table)
    if network.turns:  # Flows then leave out the penalties.
        return

    header, *rows = read_csv("flows.csv")
    numbers = [int(row[0]) if header[0] == "edge" else k for k, row in enumerate(rows)]
    flows = {k: int(float(row[-1] or 0)) for k, row in zip(numbers, rows, strict=True)}
    used = {edge: flows[edge.number] for edge in network.edge_of.values()}
    assert sum(used.values()) == sum(flows.values())
    surplus: Counter[str] = Counter()
    for (u, v), count in [*routed.items(), *(((e.head, e.tail), f) for e, f in used.items())]:
        surplus[u] += count
        surplus[v] -= count
    assert not any(count if network.directed else count % 2 for count in surplus.values())
    cost = sum(flow * edge.weight * network.scale for edge, flow in used.items())
    excess = cost - sum(count * length for count, length in terms)
    assert 0 <= excess <= sum(count * table.error(length) for count, length in terms) * 2**10


def check_criticality(mix: Mix) -> None:
    take_every_trip(mix)
    mix.solving = [f"--type={mix.type}"]
    has_demand = mix.draw.random() < 0.5
    trips = write_trips(mix) if has_demand else dict.fromkeys(cells_of(mix.table), 1)
    table = mix.table
    network = table.network
    flags = ["--measure=criticality", *["--demand=trips.csv"] * has_demand]
    found = mix.ask("centrality", *flags)["criticality"]
    assert {each["edge"] for each in found} >= {e.number for e in network.edge_of.values()}
    for each in found[:2] + mix.draw.sample(found, min(3, len(found))):
        closed = (each["edge"], each["from"])
        rest = network.with_edges(e for e in network.edges if (e.number, e.tail) != closed)
        after = replace(table, network=rest).pairs
        had_path = [pair for pair in trips if pair in table.pairs]
        assert each["lost"] == sum(trips[pair] for pair in had_path if pair not in after), each
        terms = []
        for pair in filter(after.__contains__, had_path):
            longer = after[pair] * network.scale // rest.scale
            terms += [(trips[pair], longer), (-trips[pair], table.pairs[pair])]
        expect_total(each["value"], terms, table)
