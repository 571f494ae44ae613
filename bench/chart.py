#!/usr/bin/env python3
"""Draws how many times as fast as its peers apsp is, from the table in docs/performance.md."""

import argparse
import re
from pathlib import Path

from matplotlib.figure import Figure

ROW = re.compile(
    r"^\| (?P<graph>[^|]*) \| (?P<question>[^|]*) \|[^|]*\| (?P<peer>[^|,]*),[^|]*"
    r"\| (?P<ratio>[0-9.]+) \|$",
    re.MULTILINE,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path, help="docs/performance.md")
    parser.add_argument("picture", type=Path)
    options = parser.parse_args()
    rows = list(ROW.finditer(options.page.read_text().replace("`", "")))
    figure = Figure(figsize=(9, 0.8 + 0.21 * len(rows)), layout="constrained")
    axes = figure.subplots()
    names = [f"{row['graph']}: {row['question']}" for row in rows]
    bars = axes.barh(names, [float(row["ratio"]) - 1 for row in rows], left=1)
    axes.bar_label(bars, [f"{row['ratio']}× {row['peer']}" for row in rows], padding=3, fontsize=8)
    axes.set(xscale="log", xlabel="Times as fast as the peer, on the same two cores")
    axes.margins(x=0.25, y=0.01)
    axes.invert_yaxis()
    axes.tick_params(axis="y", labelsize=8, length=0)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(options.picture, dpi=100)


if __name__ == "__main__":
    main()
