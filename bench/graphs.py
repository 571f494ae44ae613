#!/usr/bin/env python3
"""Seeded undirected graphs for the benchmarks, by kind and size, such as social-300k or mesh-1m."""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy import sparse, spatial


def _simple(n: int, tails: np.ndarray, heads: np.ndarray) -> sparse.coo_array:
    """Each edge once, above the diagonal, with weight 1."""
    arcs = sparse.csr_array((np.ones(len(tails), bool), (tails, heads)), shape=(n, n))
    return sparse.triu(arcs + arcs.T, k=1).astype(np.int64)


def _random_weights(graph: sparse.coo_array, rng: np.random.Generator) -> sparse.coo_array:
    graph.data = rng.integers(1, 101, graph.nnz)
    return graph


def _by_distance(points: np.ndarray, tails: np.ndarray, heads: np.ndarray) -> sparse.coo_array:
    graph = _simple(len(points), tails, heads)
    graph.data = np.linalg.norm(points[graph.row] - points[graph.col], axis=1)
    return graph


def _social(n: int, rng: np.random.Generator) -> sparse.coo_array:
    """Chung and Lu's model: degrees by a power law of exponent 2.3, and about 16 on average."""
    fame = rng.permutation(np.arange(10.0, n + 10) ** (-1 / 1.3))
    tails, heads = rng.choice(n, (2, 8 * n), p=fame / fame.sum())
    tails[:n] = np.arange(n)
    return _simple(n, tails, heads)


def _cloud(n: int, rng: np.random.Generator) -> sparse.coo_array:
    """The ten nearest neighbours of normal points in eight dimensions, weighed in doubles."""
    points = rng.normal(size=(n, 8))
    _, nearest = spatial.KDTree(points).query(points, 11, workers=-1)
    return _by_distance(points, np.arange(n).repeat(11), nearest.ravel())


def _mesh(n: int, rng: np.random.Generator) -> sparse.coo_array:
    """Delaunay's triangles in a square of side a million, with lengths rounded up."""
    points = rng.uniform(0, 1e6, (n, 2))
    corners = spatial.Delaunay(points).simplices
    graph = _by_distance(points, corners.ravel(), corners[:, [1, 2, 0]].ravel())
    graph.data = np.ceil(graph.data).astype(np.int64)
    return graph


def _lattice(n: int, dimensions: int) -> sparse.coo_array:
    side = round(n ** (1 / dimensions))
    places = np.arange(side**dimensions)
    steps = [side**axis for axis in range(dimensions)]
    tails = [places[places // step % side + 1 < side] for step in steps]
    heads = [some + step for some, step in zip(tails, steps, strict=True)]
    return _simple(len(places), np.concatenate(tails), np.concatenate(heads))


KINDS: dict[str, Callable[[int, np.random.Generator], sparse.coo_array]] = {
    "social": _social,
    "social-weighted": lambda n, rng: _random_weights(_social(n, rng), rng),
    "cloud": _cloud,
    "mesh": _mesh,
    "grid": lambda n, rng: _random_weights(_lattice(n, 2), rng),
    "cube": lambda n, rng: _random_weights(_lattice(n, 3), rng),
}


def write(name: str, file: Path) -> sparse.csr_array:
    """Writes an edge list with vertices from 0, to read with --undirected. Returns its arcs."""
    kind, _, size = name.rpartition("-")
    n = int(size.replace("k", "000").replace("m", "000000"))
    graph = KINDS[kind](n, np.random.default_rng(1))
    edges = zip(graph.row.tolist(), graph.col.tolist(), graph.data.tolist(), strict=True)
    file.write_text("".join(f"{tail} {head} {weight}\n" for tail, head, weight in edges))
    return sparse.csr_array(graph + graph.T)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help=f"KIND-SIZE, for a kind among: {', '.join(KINDS)}")
    parser.add_argument("file", type=Path)
    options = parser.parse_args()
    write(options.name, options.file)
