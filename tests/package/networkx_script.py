"""A script that knows nothing of apsp. It logs to standard error which back end NetworkX takes."""

import logging
import random

import networkx as nx

logging.basicConfig(level=logging.DEBUG)
graph = nx.connected_watts_strogatz_graph(400, 6, 0.1, seed=1)
draw = random.Random(2)
for _, _, attributes in graph.edges(data=True):
    attributes["minutes"] = draw.randint(1, 20)

print(nx.diameter(graph), nx.center(graph), nx.eccentricity(graph, weight="minutes"))
print(dict(nx.all_pairs_dijkstra_path_length(graph, weight="minutes"))[7])
print(nx.average_shortest_path_length(graph), nx.closeness_centrality(graph))
print(nx.betweenness_centrality(graph, weight="minutes"))
