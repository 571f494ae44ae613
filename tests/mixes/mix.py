"""One random mix of a graph and the flags that all commands share, and the runs of apsp on it."""

import json
import math
import re
import shlex
import subprocess
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Any

from drawn_graph import draw_graph, text_of
from exact_table import Table, Undecided


class Refused(Exception):
    """apsp refused the mix, and had cause to."""


def half_place(number: Fraction) -> Fraction:
    return Fraction(math.ulp(number)) / 2


def list_flag(name: str, labels: list[str]) -> str:
    Path(f"{name}.txt").write_text("".join(f"{label}\n" for label in labels))
    return f"--{name}=@{name}.txt"


class Mix:
    def __init__(self, program: str, draw: Random, device: str, log: list[str]):
        self.program = program
        self.draw = draw
        self.log = log
        self.graph = draw_graph(draw)
        network = self.graph.network
        self.type = draw.choice(["auto"] * 8 + ["i32", "i64", "f32", "f64"])
        if self.type[0] == "i" and network.scale > 1 and draw.random() < 0.9:
            self.type = "auto"
        is_exact = self.graph.is_exact and self.type[0] != "f"
        precision = None if is_exact else 24 if self.type == "f32" else 53
        self.table = Table(network, network.vertices, network.vertices, None, precision)
        self.megabytes = draw.choice([None] * 6 + [14, 17, 24, 64, 1000])
        self.limits = [f"--threads={draw.choice([1, 1, 2, 3, 5])}"]
        if self.megabytes:
            self.megabytes += 512 * (device == "cuda")  # for the driver
            self.limits += [f"--memory={self.megabytes}M"]
        self.solving = [
            f"--method={draw.choice(['auto', 'auto', 'dense', 'sparse', 'search'])}",
            f"--device={draw.choice([device, device, 'auto'])}",
            f"--type={self.type}",
        ]
        self.part: list[str] = []
        if draw.random() < 0.7:
            self.draw_part()
        self.is_saved = draw.random() < 0.3
        self.solved = self.table

    def draw_part(self) -> None:
        vertices = self.table.network.vertices
        for flag, field in ("from", "rows"), ("to", "columns"):
            if self.draw.random() < 0.45:
                most = self.draw.choice([min(3, len(vertices)), len(vertices)])
                chosen = self.draw.sample(vertices, self.draw.randint(1, most))
                setattr(self.table, field, chosen)
                self.part.append(list_flag(flag, chosen))
        if self.draw.random() < 0.5:
            self.table.cutoff = self.draw_limit()
            self.part.append(f"--cutoff={text_of(self.table.cutoff)}")

    def draw_limit(self) -> Fraction:
        """A distance of the graph or, if that could be rounded, a number near one."""
        network = self.table.network
        if network.potentials is None:
            return Fraction(1)
        row = network.row(self.draw.choice(network.vertices))
        limit = Fraction(self.draw.choice(list(row.values())), network.scale)
        if self.table.precision or self.draw.random() < 0.3:
            limit = limit * Fraction(self.draw.choice([937, 1063]), 1000) or Fraction(1, 16)
        return Fraction(text_of(max(min(limit, Fraction(10**308)), Fraction(-(10**308)))))

    def from_graph(self) -> list[str]:
        return [*self.graph.arguments, *self.solving, *self.part]

    def save(self) -> list[str]:
        """Solves the table or more, and gives the arguments that then ask for the table."""
        early = [flag for flag in self.part if self.draw.random() < 0.6]
        names = {flag.partition("=")[0] for flag in early}
        vertices = self.table.network.vertices
        self.solved = replace(
            self.table,
            rows=self.table.rows if "--from" in names else vertices,
            columns=self.table.columns if "--to" in names else vertices,
            cutoff=self.table.cutoff if "--cutoff" in names else None,
        )
        in_tiles = ["--resume", "--checkpoint-every=0"] if self.draw.random() < 0.2 else []
        self.run("solve", *self.graph.arguments, *self.solving, *early, *in_tiles, "--out=d.bin")
        again = [flag for flag in early if flag.startswith("--cutoff") or self.draw.random() < 0.3]
        return ["d.bin", *(flag for flag in self.part if flag not in early), *again]

    def ask(self, command: str, *flags: str) -> Any:
        return self.run(command, *(self.save() if self.is_saved else self.from_graph()), *flags)

    def run(self, *arguments: str, status: int = 0) -> Any:
        """The JSON of a run that ends with `status`. Raises Refused if it may end otherwise."""
        command = [self.program, *arguments, *self.limits, "--json"]
        self.log.append(shlex.join(command))
        done = subprocess.run(command, capture_output=True, text=True, timeout=300)
        assert 0 <= done.returncode <= 4 and done.stdout, f"{done.returncode}: {done.stderr}"
        assert not re.search("Sanitizer|runtime error", done.stderr), done.stderr
        answer = json.loads(done.stdout)
        if "error" in answer and self.may_refuse(arguments[0], done.returncode, answer):
            raise Refused(answer["error"])
        assert done.returncode == status, f"{done.returncode}: {done.stderr}{done.stdout[:2000]}"
        network = self.table.network
        if arguments[0] != "convert" and network.potentials is None:
            assert not self.graph.is_exact, "a negative cycle was missed"
            # A real stands for any number that rounds to it.
            raised = [replace(e, weight=e.weight + half_place(e.weight)) for e in network.edges]
            assert network.with_edges(raised).potentials, "a negative cycle was missed"
            raise Undecided
        if arguments[0] != "verify":
            assert self.table.precision or answer.get("exact", True), "it was solved in floats"
        return answer

    def may_refuse(self, command: str, status: int, answer: Any) -> bool:
        network = self.table.network
        message = answer["error"]
        if status == 4:
            is_sanitized = re.search(b"__[at]san_init", Path(self.program).read_bytes())
            most = 1000 if is_sanitized else 96 if "histogram" in message else 24
            return "not enough memory" in message and (self.megabytes or most + 1) <= most
        if status == 3:
            cycle = answer["cycle"]
            weight = sum(network.arcs[cycle[i - 1]][v] for i, v in enumerate(cycle))
            return weight < 0 and (len(cycle) == 1 or not network.zones & set(cycle))
        if "needs integer weights" in message:
            return self.type[0] == "i" and not (self.graph.is_exact and network.scale == 1)
        if "past 2^53, and would be rounded" in message:
            return any((penalty or 0) > 2**53 for penalty in network.turns.values())
        if "too small for f32" in message:
            return any(0 < abs(edge.weight) < 2**-126 for edge in network.edges)
        if "betweenness is undefined" in message:
            return command == "centrality"  # Its check sees to it that this is so.
        if "span too many digits" in message:
            sizes = [abs(length) for *_, length in network.each_arc() if length]
            is_wide = sum(sizes) > 2**10 * min(sizes) or min(sizes) << 900 < network.scale
            return self.table.precision is not None and is_wide
        if "the amounts or the decay" in message:  # exp(-3 d) times 1000 overflows from here on.
            return min(self.table.entries.values()) < -230 * network.scale
        if "too large to add up" in message:
            return sum(map(abs, self.table.entries.values())) > 10**308 * network.scale
        narrow = re.search("(?:not fit|too large for) (...)", message)
        if narrow is None or narrow[1] != self.type and narrow[1] not in ("i64", "f64"):
            return False
        ceiling = {"i32": 2**31 - 1, "i64": 2**63 - 1, "f32": 3.39e38, "f64": 1.79e308}[narrow[1]]
        if command in ("solve", "stats", "heatmap") and network.potentials and network.depth == 0:
            longest = max(self.solved.entries.values(), default=0)
        else:  # These may need distances that the table lacks.
            longest = 2 * sum(abs(length) for *_, length in network.each_arc())
            longest += sum(network.penalty(turn) or 0 for turn in network.turns)
        return longest >= Fraction(ceiling) * network.scale
