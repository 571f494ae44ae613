#!/usr/bin/env python3
"""Times a path between all pairs of atoms in many molecules, beside igraph, from lists of bonds."""

import argparse
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import igraph
import numpy as np
from score import benchmark, check, faster, timed

import apsp

Bonds = list[tuple[int, int]]
Molecule = tuple[int, Bonds]
Paths = list[list[list[int]]]


def molecule(rng: np.random.Generator) -> Molecule:
    """A branching chain of 15 to 35 atoms, with three rings or so."""
    n = int(rng.integers(15, 36))
    chain = [(max(v - int(rng.integers(1, 4)), 0), v) for v in range(1, n)]
    return n, chain + [(v - 5, v) for v in set(rng.integers(5, n, 3).tolist())]


def solved(molecules: list[Molecule]) -> tuple[list[Any], list[Any]]:
    """The distances and the predecessors."""
    matrices = []
    for n, bonds in molecules:
        matrices.append(np.zeros((n, n), np.int32))
        tails, heads = np.array(bonds).T
        matrices[-1][tails, heads] = matrices[-1][heads, tails] = 1
    return matrices, apsp.solve_in_place(matrices, zeros="missing", predecessors=True)


def paths_of(distances: Any, predecessors: Any) -> Paths:
    rows, alone = [], [[atom] for atom in range(len(distances))]
    for order, before in zip(distances.argsort().tolist(), predecessors.tolist(), strict=True):
        row = [order[:1]] * len(order)
        for atom in order[1:]:
            row[atom] = row[before[atom]] + alone[atom]
        rows.append(row)
    return rows


def by_igraph(molecules: list[Molecule]) -> list[Paths]:
    graphs = (igraph.Graph(n, bonds) for n, bonds in molecules)
    return [[graph.get_shortest_paths(v) for v in range(graph.vcount())] for graph in graphs]


def best(call: Callable[[], Any]) -> float:
    return min(timed(call)[0] for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500)
    rng = np.random.default_rng(1)
    molecules = [molecule(rng) for _ in range(parser.parse_args().count)]

    def listed() -> list[Paths]:
        return list(map(paths_of, *solved(molecules)))

    for (_, bonds), ours, theirs in zip(molecules, listed(), by_igraph(molecules), strict=True):
        steps = {*bonds, *(bond[::-1] for bond in bonds)}
        for path, other in zip(sum(ours, []), sum(theirs, []), strict=True):
            check((path[0], path[-1], len(path)) == (other[0], other[-1], len(other)), "a length")
            check(steps.issuperset(pairwise(path)), "a path")
    peer = {"igraph": best(lambda: by_igraph(molecules))}
    title = f"All paths of {len(molecules):,} molecules"
    faster(f"{title}, as predecessors", best(lambda: solved(molecules)), peer, 1)
    faster(f"{title}, as lists", best(listed), peer, 1)


if __name__ == "__main__":
    benchmark(main)
