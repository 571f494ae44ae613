"""The commands that give figures of the whole table or of each vertex, against the exact table."""

import math
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

from check_tables import expect_summary, read_csv
from drawn_graph import text_of
from exact_table import Table, Undecided
from mix import Mix, Refused

Values = dict[Any, float | None]


def is_close(
    found: float | None, expected: float | None, relative: float, floor: float = 0
) -> bool:
    if found is None or expected is None:
        return found is None and expected is None
    return math.isclose(found, expected, rel_tol=relative, abs_tol=floor or 1e-300)


def expect_extremes(answer: Any, table: Table) -> None:
    diameter = max(table.pairs.values(), default=None)
    assert table.agrees(answer["diameter"], diameter)
    if diameter is not None:
        assert table.agrees(answer["diameter"], table.pairs[tuple(answer["diameter_ends"])])
    core = table.network.components()[0]
    targets = core & set(table.columns)
    ranks = {}  # What each vertex misses of the component, and then its eccentricity there.
    for v, line in table.lines().items():
        if v in core and (reached := targets & set(line)):
            ranks[v] = (len(targets - reached - {v}), max(line[w] for w in reached))
    best = min(ranks.values(), default=None)
    assert table.agrees(answer["radius"], best[1] if best else None), (answer["radius"], best)
    if (center := answer.get("center")) is not None:
        if table.precision:
            assert all(table.agrees(answer["radius"], ranks[v][1]) for v in center)
            assert bool(center) == bool(best)
        else:
            assert sorted(center) == sorted(v for v in ranks if ranks[v] == best)


def check_diameter(mix: Mix) -> None:
    expect_extremes(mix.ask("diameter", *["--center"] * mix.draw.randrange(2)), mix.table)


def check_stats(mix: Mix) -> None:
    table = mix.table
    samples = mix.draw.choice([None, None, None, 1, 3, len(table.rows)])
    answer = mix.ask("stats", *([f"--samples={samples}"] if samples else []))
    expect_extremes(answer, table)
    strong = table.network.components()
    assert (answer["components"], answer["largest_component"]) == (len(strong), len(strong[0]))
    assert answer["weak_components"] == len(table.network.components(weak=True))
    if samples and samples < len(table.rows):
        assert answer["estimate"]
        return
    expect_summary(answer, table)
    count = len(table.rows) * len(table.columns) - len(set(table.rows) & set(table.columns))
    lengths = sorted(table.pairs.values())
    assert answer["unreachable_pairs"] == count - len(lengths)
    if not lengths:
        assert answer["mean_distance"] is None
        return
    assert table.is_mean(answer["mean_distance"], lengths)
    if table.precision is None and not samples:
        assert answer["distance_sum"] == table.value(sum(lengths))
    covering = lengths[-(-9 * len(lengths) // 10) - 1]
    gap = abs(Fraction(answer["effective_diameter"]) * table.network.scale - covering)
    assert gap <= Fraction(abs(covering), 1000) + table.error(covering), covering
    looseness = table.looseness
    efficiency = None if lengths[0] < 0 else table.inverse_sum(lengths) / count
    assert is_close(answer["efficiency"], efficiency, looseness), efficiency


def check_access(mix: Mix) -> None:
    table = mix.table
    vertices = table.network.vertices
    holders = mix.draw.sample(vertices, mix.draw.choice([1, (len(vertices) + 1) // 2]))
    amounts = {v: mix.draw.choice([0, 1, 2.5, 1000, -3]) for v in holders}
    Path("amounts.csv").write_text("".join(f"{v},{amount}\n" for v, amount in amounts.items()))
    radii = list(dict.fromkeys(abs(mix.draw_limit()) for _ in range(mix.draw.randrange(4))))
    rate = mix.draw.choice([0.001, 0.5, 3])
    flag = "--within=" + ",".join(map(text_of, radii)) if radii else f"--decay={rate}"
    found = mix.ask("access", "--amounts=amounts.csv", flag)["access"]
    for each, source in zip(found, table.rows, strict=True):
        assert each["vertex"] == source
        reached = {v: table.entries[source, v] for v in holders if (source, v) in table.entries}
        if radii:
            assert each["values"] == [
                sum(amounts[v] for v, length in reached.items() if table.is_within(length, radius))
                for radius in radii
            ], each
            continue
        total = doubt = 0.0
        for v, length in reached.items():
            power = -Fraction(rate) * length / table.network.scale
            error = Fraction(rate) * table.error(length) / table.network.scale
            if amounts[v] and power + error > -800:
                if power > 600 or error > 0.01:
                    raise Undecided
                total += amounts[v] * math.exp(power)
                doubt += abs(amounts[v]) * math.exp(power) * (2 * float(error) + 1e-12)
        assert is_close(each["values"][0], total, 0, doubt + 1e-300), (each, total)


def distance_measure(measure: str, table: Table, incoming: bool) -> Values:
    others = set(table.rows if incoming else table.columns)
    values: Values = {}
    for v, line in table.lines(incoming).items():
        lengths = list(line.values())
        count = len(others) - (v in others)
        if measure == "eccentricity":
            values[v] = table.value(max(lengths)) if lengths else None
        elif min(lengths, default=0) < 0:
            values[v] = None
        elif sum(lengths) == 0:
            values[v] = 0
        elif measure == "harmonic":
            values[v] = table.inverse_sum(lengths) / count
        else:
            values[v] = len(lengths) ** 2 * table.network.scale / (count * sum(lengths))
    return values


def local_efficiency(table: Table, incoming: bool) -> tuple[Values, float]:
    """And how loose the values may be."""
    network = table.network
    others = set(table.rows if incoming else table.columns)
    values: Values = {}
    looseness = 1e-12
    for v in table.columns if incoming else table.rows:
        around = {w for w in others - {v} if w in network.arcs[v] or v in network.arcs[w]}
        part = network.within(around)
        part.depth = -(-network.depth * part.scale // network.scale)  # Parts are solved together.
        local = Table(part, part.vertices, part.vertices, table.cutoff, table.precision)
        looseness = max(looseness, local.looseness)
        lengths = local.pairs.values()
        mean = local.inverse_sum(lengths) / max(1, len(around) * (len(around) - 1))
        values[v] = None if min(lengths, default=0) < 0 else mean
    return values, looseness


def betweenness(table: Table, of_edges: bool, endpoints: bool) -> Values:
    vertices, arcs = table.loads()
    if endpoints:
        for pair in table.pairs:
            for v in pair:
                vertices[v] += 1
    if table.network.directed:
        return dict(arcs) if of_edges else dict(vertices)
    if of_edges:
        return {frozenset(arc): (load + arcs[arc[::-1]]) / 2 for arc, load in arcs.items()}
    return {v: load / 2 for v, load in vertices.items()}


def expect_ranking(
    found: list[tuple[Any, float | None]],
    expected: Mapping[Any, float | None],
    top: int,
    sign: int,
    bounds: tuple[float, float],
) -> None:
    """The first `top` by sign x value, with no value last."""

    def rank(value: float | None) -> float:
        return math.inf if value is None else sign * value

    assert len(dict(found)) == len(found)
    best = sorted(expected.values(), key=rank)[:top]
    for (key, value), in_that_place in zip(found, best, strict=True):
        assert is_close(value, expected[key], *bounds), (key, value, expected[key])
        assert is_close(value, in_that_place, *bounds), (key, value, in_that_place)


def ask_for_betweenness(mix: Mix, flags: list[str]) -> Any:
    """Betweenness is refused for a cycle of weight 0, or one that rounding could make so."""
    table = mix.table
    try:
        answer = mix.ask("centrality", *flags)
    except Refused as refusal:
        network = table.network
        if "is undefined" in str(refusal) and network.potentials and not network.has_zero_cycle():
            for source in network.vertices:  # Any arc that is nearly tight leaves it undecided.
                row = network.row(source)
                for tail, head, length in network.each_arc():
                    if tail in row and head in row and row[tail] + length > row[head]:
                        table.is_tie(row[tail] + length, row[head])
                table.tight_steps(source)
            raise AssertionError(refusal) from None
        raise
    if table.network.has_zero_cycle():
        is_unsure = table.precision and table.network.depth or table.network.turns
        assert is_unsure, "a cycle of weight 0 was missed"
        raise Undecided
    return answer


def check_closeness(mix: Mix) -> None:
    """And the other measures that count no paths."""
    table = mix.table
    names = ["closeness", "harmonic", "eccentricity", "local-efficiency"]
    names = names[: 3 if table.network.turns else 4]
    measures = mix.draw.sample(names, mix.draw.choice([1, 1, 2, 3]))
    incoming = mix.draw.random() < 0.4
    top = mix.draw.choice([1, 3, 10**6])
    flags = ["--measure=" + ",".join(measures), "--direction=" + ("out", "in")[incoming]]
    answer = mix.ask("centrality", *flags, *[f"--top={top}"] * (top < 10**6))
    for measure in measures:
        if measure == "local-efficiency":
            expected, looseness = local_efficiency(table, incoming)
        else:
            looseness = table.looseness
            expected = distance_measure(measure, table, incoming)
        found = [(each["vertex"], each["value"]) for each in answer[measure]]
        sign = 1 if measure == "eccentricity" else -1
        expect_ranking(found, expected, top, sign, (looseness, 0))
        if measure == "eccentricity" and not table.precision:
            assert all(value == expected[v] for v, value in found)
            order = list(expected)
            assert all(
                order.index(u) < order.index(v) for (u, a), (v, b) in pairwise(found) if a == b
            )


def raise_weights(mix: Mix) -> list[str]:
    """A saved result cannot hold a negative cycle, and holds the weights as they were."""
    table = mix.table
    if mix.draw.random() < 0.7 or mix.is_saved and table.network.potentials is None:
        return []
    least = Fraction(mix.draw.choice([1, 2]))
    edges = [replace(edge, weight=max(edge.weight, least)) for edge in table.network.edges]
    if mix.is_saved:
        mix.save()
    mix.table = replace(table, network=table.network.with_edges(edges))
    return [f"--min-weight={least}"]


def check_betweenness(mix: Mix) -> None:
    flags = raise_weights(mix)
    table = mix.table
    network = table.network
    measures = mix.draw.sample(["betweenness", "edge-betweenness"], mix.draw.choice([1, 2]))
    endpoints = "betweenness" in measures and mix.draw.random() < 0.3
    top = mix.draw.choice([2, 10**6, 10**6])
    estimate = mix.draw.choice(["", "", "", f"--samples={len(table.rows)}", "--error=0.2"])
    by_edge = "edge-betweenness" in measures and not estimate and top > 2 and not network.turns
    flags += ["--measure=" + ",".join(measures), *["--endpoints"] * endpoints, estimate]
    flags += [f"--top={top}"] * (top == 2) + ["--edges-out=edges.csv"] * by_edge
    answer = ask_for_betweenness(mix, [flag for flag in flags if flag])
    key = tuple if network.directed else frozenset
    n = len(network.vertices)
    for measure in measures:
        expected = betweenness(table, measure != "betweenness", endpoints)
        found = [
            (each["vertex"] if "vertex" in each else key([each["from"], each["to"]]), each["value"])
            for each in answer[measure]
        ]
        # The bound may fail one time in ten, but thrice the bound hardly ever.
        error = 3 * answer.get("error_bound", 0) * n * (n - 1) / (2 - network.directed)
        expect_ranking(found, expected, top, -1, (1e-9, 1e-9 + error))
        if by_edge and measure == "edge-betweenness":
            used = {edge.number: expected[key(arc)] for arc, edge in network.edge_of.items()}
            header, *rows = read_csv("edges.csv")
            for place, row in enumerate(rows):
                number = int(row[0]) if header[0] == "edge" else place
                assert is_close(float(row[-1] or 0), used.get(number, 0), 1e-9, 1e-9), row
