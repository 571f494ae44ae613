"""What NetworkX asks of each back end whenever it is imported, so apsp itself is not loaded."""

from typing import Any

FUNCTIONS = (
    "all_pairs_all_shortest_paths",
    "all_pairs_bellman_ford_path",
    "all_pairs_bellman_ford_path_length",
    "all_pairs_dijkstra",
    "all_pairs_dijkstra_path",
    "all_pairs_dijkstra_path_length",
    "all_pairs_shortest_path",
    "all_pairs_shortest_path_length",
    "average_shortest_path_length",
    "barycenter",
    "betweenness_centrality",
    "betweenness_centrality_subset",
    "center",
    "centroid",
    "closeness_centrality",
    "diameter",
    "eccentricity",
    "edge_betweenness_centrality",
    "edge_betweenness_centrality_subset",
    "floyd_warshall",
    "floyd_warshall_numpy",
    "floyd_warshall_predecessor_and_distance",
    "girvan_newman",
    "global_efficiency",
    "harmonic_centrality",
    "harmonic_diameter",
    "johnson",
    "local_efficiency",
    "periphery",
    "radius",
    "shortest_path_length",
    "wiener_index",
)


def info() -> dict[str, Any]:
    return {
        "backend_name": "apsp",
        "project": "apsp",
        "package": "apsp",
        "short_summary": "All-pairs shortest paths, on an NVIDIA GPU or on the CPU.",
        "functions": {name: {} for name in FUNCTIONS},
    }
