"""User equilibrium on a TNTP network, by biconjugate Frank-Wolfe (Mitradjieva and Lindberg 2013).

A link costs t (1 + b (flow / capacity)^power), plus its toll and its length times their factors.
For gaps far below 1e-4, a bush-based solver such as Algorithm B or TAPAS is the tool.
"""

import argparse
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import apsp

Vector = NDArray[np.float64]


class Links(NamedTuple):
    """Each costs fixed + rise * flow^power."""

    fixed: Vector
    rise: Vector
    power: Vector

    def cost(self, flows: Vector) -> Vector:
        return self.fixed + self.rise * flows**self.power

    def slope(self, flows: Vector) -> Vector:
        return self.rise * self.power * np.maximum(flows, 1e-9) ** (self.power - 1)

    def objective(self, flows: Vector) -> float:
        """Beckmann's: the sum of the costs' integrals, which equilibrium makes least."""
        return float(flows @ (self.fixed + self.rise * flows**self.power / (self.power + 1)))


def links_of(graph: apsp.Graph, toll: float, distance: float) -> Links:
    column = graph.columns
    time, power = column["free_flow_time"], column["power"].astype(float)
    fixed = time + toll * column["toll"] + distance * column["length"]
    return Links(fixed, time * column["b"] / column["capacity"] ** power, power)


def best_step(links: Links, flows: Vector, target: Vector) -> float:
    """The objective is convex, so bisection finds where its derivative is 0."""
    low, high = 0.0, 1.0
    for _ in range(30):
        step = (low + high) / 2
        falls = links.cost((1 - step) * flows + step * target) @ (target - flows) < 0
        low, high = (step, high) if falls else (low, step)
    return high


def conjugate(slope: Vector, flows: Vector, loaded: Vector, earlier: list[Vector]) -> Vector:
    """The mix of `loaded` and the earlier targets whose direction is conjugate to all of theirs."""
    while earlier:
        ways = np.array(earlier) - flows
        shares = np.linalg.lstsq(ways * slope @ ways.T, ways * slope @ (flows - loaded))[0]
        if (shares >= 0).all():
            mix: Vector = (loaded + shares @ earlier) / (1 + shares.sum())
            return mix
        earlier = earlier[:-1]
    return loaded


def equilibrium(
    graph: apsp.Graph, links: Links, demand: apsp.Demand, gap: float, most_steps: int
) -> tuple[Vector, float, int]:
    """The flows, their relative gap, and the steps taken."""
    flows = apsp.assign(graph.with_weights(links.fixed), demand)
    targets: list[Vector] = []
    steps = 0
    while True:
        cost = links.cost(flows)
        loaded = apsp.assign(graph.with_weights(cost), demand)
        reached = float(cost @ (flows - loaded) / (cost @ flows))
        if reached <= gap or steps == most_steps:
            return flows, reached, steps
        target = conjugate(links.slope(flows), flows, loaded, targets)
        if cost @ (target - flows) >= 0:
            target = loaded
        step = best_step(links, flows, target)
        flows = (1 - step) * flows + step * target
        targets = [target, *targets[:1]] if step < 1 else []
        steps += 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network")
    parser.add_argument("trips")
    parser.add_argument("--toll-factor", type=float, default=0)
    parser.add_argument("--distance-factor", type=float, default=0)
    parser.add_argument("--gap", type=float, default=1e-4)
    parser.add_argument("--most-steps", type=int, default=2000)
    parser.add_argument("--out", help="save the flows, one a line in the links' order")
    given = parser.parse_args()
    graph = apsp.read(given.network, keep_columns=True)
    links = links_of(graph, given.toll_factor, given.distance_factor)
    demand = apsp.read_demand(given.trips, graph)
    flows, gap, steps = equilibrium(graph, links, demand, given.gap, given.most_steps)
    print(f"objective {links.objective(flows):.6f}, relative gap {gap:.1e} after {steps} steps")
    if given.out:
        np.savetxt(given.out, flows)


if __name__ == "__main__":
    main()
