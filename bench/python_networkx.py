#!/usr/bin/env python3
"""Times NetworkX's functions with the back end and without, conversion included."""

import argparse
import random
from functools import partial
from typing import Any

import networkx as nx
from score import benchmark, check, faster, timed

TARGET = 100
ATTEMPTS = 5


def race(title: str, function: Any, graph: Any, **arguments: Any) -> None:
    other, expected = timed(partial(function, graph, **arguments, backend="networkx"))
    seconds = []
    for _ in range(ATTEMPTS):
        graph.__networkx_cache__.clear()
        mine, found = timed(partial(function, graph, **arguments, backend="apsp"))
        check(list(found.items()) == list(expected.items()), title)
        seconds.append(mine)
    faster(title, min(seconds), {"NetworkX": other}, TARGET)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vertices", type=int, default=1500)
    n = parser.parse_args().vertices
    graph, draw = nx.barabasi_albert_graph(n, 4, seed=1), random.Random(1)
    for *_, attributes in graph.edges(data=True):
        attributes.update(whole=draw.randint(1, 100), real=draw.uniform(1, 100))
    for weight, kind in (None, "unweighted"), ("whole", "whole weights"), ("real", "doubles"):
        about = f"{n:,} vertices, {kind}"
        race(f"betweenness_centrality, {about}", nx.betweenness_centrality, graph, weight=weight)
        race(f"closeness_centrality, {about}", nx.closeness_centrality, graph, distance=weight)


if __name__ == "__main__":
    benchmark(main)
