"""Time skims, loading and criticality on ChicagoRegional, and new weights on New York's roads.

`chicago` runs beside AequilibraE, each on one thread. `new_york` uses every core, and the GPU if
there is one. Reading is left out. "The first time" includes apsp's order of contraction.
Trips are seeded.
"""

import argparse
import gzip
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from score import benchmark, check, faster, takes, timed

import apsp

COLUMNS = ["free_flow_time", "length", "toll"]
SAMPLED_LINKS = 12
NEW_YORK_ZONES = 20_000

Array = np.ndarray[Any, Any]


def best(call: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    seconds = [timed(call)[0] for _ in range(repeats - 1)]
    last, answer = timed(call)
    return min([last, *seconds]), answer


class Peer:
    """AequilibraE 2. Its skims use a compacted graph that is built beforehand."""

    def __init__(self, graph: apsp.Graph, trips: Array) -> None:
        import pandas as pd
        from aequilibrae.matrix import AequilibraeMatrix
        from aequilibrae.routing import Network

        tails, heads, weights = graph.edge_list()
        links = {"link_id": np.arange(1, len(tails) + 1), "a_node": tails, "b_node": heads}
        columns = {name: graph.columns[name].astype(float) for name in COLUMNS}
        frame = pd.DataFrame(links | columns | {"direction": 1, "modes": "c", "cost": weights})
        self.network = Network(frame, modes="c", centroids=graph.zones)
        self.graph = self.network.build_graph(
            "c", "cost", skimming=["cost", *COLUMNS], compact=True
        )
        self.demand = AequilibraeMatrix(graph.zones)
        self.demand["trips"] = trips

    def skims(self) -> Array:
        from aequilibrae.routing import NetworkSkimming

        skimming = NetworkSkimming(self.graph)
        skimming.set_cores(1)
        skimming.execute()
        return np.asarray(skimming.results.skims["cost"])

    def load(self) -> Array:
        from aequilibrae.traffic import TrafficAssignment, TrafficClass

        cars = TrafficClass(
            mode="c", cost="cost", demand=self.demand, graph_options={"compact": True}
        )
        flows = TrafficAssignment(network=self.network, classes=[cars]).execute(cores=1)
        return np.asarray(flows.sort_index().trips_tot)


def chicago(datasets: Path) -> None:
    weight = "free_flow_time + 0.1 * toll + 0.25 * length"
    graph = apsp.read(datasets / "ChicagoRegional_net.tntp.gz", weight=weight, keep_columns=COLUMNS)
    weights = graph.edge_list()[2]
    random = np.random.default_rng(1)
    trips = random.exponential(0.4, (len(graph.zones),) * 2)
    one: dict[str, Any] = {"threads": 1, "device": "cpu"}
    zones: dict[str, Any] = {"rows": "zones", "columns": "zones"}
    peer = Peer(graph, trips)

    first, _ = timed(lambda: apsp.skims(graph, COLUMNS, **zones, **one))
    ours, tables = best(lambda: apsp.skims(graph.with_weights(weights), COLUMNS, **zones, **one))
    theirs, costs = best(peer.skims, 2)
    reached = np.isfinite(tables["distance"])
    check(np.allclose(tables["distance"][reached], costs[reached]), "the skims")
    work = "ChicagoRegional: cost, time, distance and toll"
    faster(f"{work}, the first time", first, {"AequilibraE": theirs}, least=8)
    faster(f"{work}, with new weights", ours, {"AequilibraE": theirs}, least=8)

    # Congested costs have all the digits of a double.
    congested = weights * (1 + 1e-12 * random.random(len(weights)))
    ours, flows = best(lambda: apsp.assign(graph.with_weights(congested), trips, **one))
    theirs, loads = best(peer.load, 2)
    check(np.isclose(flows @ weights, loads @ weights), "the total cost")
    faster("New weights, and loading all pairs' trips", ours, {"AequilibraE": theirs}, least=10)

    ours, found = timed(lambda: apsp.criticality(graph, trips, **one))
    again = 0.0
    for link in random.choice(len(weights), SAMPLED_LINKS, replace=False):
        closed = weights.copy()
        closed[link] = np.inf
        seconds, after = timed(lambda w=closed: apsp.solve(graph.with_weights(w), **zones, **one))  # type: ignore[misc]
        again += seconds * len(weights) / SAMPLED_LINKS
        kept = np.isfinite(np.asarray(after))
        rise = (np.asarray(after)[kept] - tables["distance"][kept]) @ trips[kept]
        check(np.isclose(found.values[link], rise, rtol=1e-9, atol=1e-9), "the criticality")
    solving = {f"solving again for each, from {SAMPLED_LINKS}": again}
    faster(f"Criticality of {len(weights):,} links", ours, solving, least=50)


def new_york(datasets: Path) -> None:
    """With the weights that workloads.h gives it, on both ways of each road."""
    with gzip.open(datasets / "NY.gr.gz", "rt") as lines:
        ends = np.sort(np.loadtxt((line for line in lines if line[0].isdigit()), np.int64))
    weights = np.tile(100 + ends @ [7919, 104729] % 2400, 2)
    graph = apsp.read((ends.T.ravel(), ends.T[::-1].ravel(), weights))
    random = np.random.default_rng(1)
    some = random.choice(graph.labels, NEW_YORK_ZONES, replace=False).tolist()

    def renewed() -> Any:
        pair: dict[str, Any] = {"rows": some[:1], "columns": some[1:2], "device": "cpu"}
        return apsp.solve(graph.with_weights(weights), method="sparse", **pair)

    takes("New York: the order, and a first distance", timed(renewed)[0])
    seconds, distance = best(renewed, 9)
    check(distance[0, 0] == apsp.path(graph, *some[:2]).distance, "the distance")
    takes("New York: new weights, and a first distance", seconds, most=0.03)

    demand = apsp.Demand(some, some, random.exponential(0.4, (len(some),) * 2))
    along = {"length": random.integers(1, 2000, len(weights))}
    calls: dict[str, Callable[[Any], Array]] = {
        "cost and length": lambda on: apsp.skims(graph, along, rows=some, columns=some, device=on)[
            "length"
        ],
        "loading": lambda on: apsp.assign(graph, demand, device=on),
    }
    for name, call in calls.items():
        work = f"New York, {len(some):,} zones: {name}"
        on_cpu, expected = best(lambda c=call: c("cpu"), 2)  # type: ignore[misc]
        takes(work, on_cpu)
        if apsp.devices().gpus:
            on_gpu, answer = best(lambda c=call: c("cuda"))  # type: ignore[misc]
            check(np.array_equal(answer, expected), "the GPU differs")
            faster(f"{work}, on the GPU", on_gpu, {"all cores": on_cpu}, least=5)


def run() -> None:
    parts = {part.__name__: part for part in (chicago, new_york)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in given.only:
        parts[name](given.datasets)


if __name__ == "__main__":
    benchmark(run)
