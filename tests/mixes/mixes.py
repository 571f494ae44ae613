#!/usr/bin/env python3
"""Runs apsp on random mixes of graphs, commands and flags, and checks it with exact arithmetic."""

import argparse
import contextlib
import itertools
import math
import shutil
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

import check_measures as measures
import check_tables as tables
import check_transport as transport
from exact_table import Undecided
from mix import Mix, Refused

CHECKS: list[Callable[[Mix], None]] = [
    tables.check_solve,
    measures.check_stats,
    measures.check_closeness,
    measures.check_betweenness,
    tables.check_path,
    measures.check_diameter,
    tables.check_nearest,
    measures.check_access,
    tables.check_verify,
    tables.check_diff,
    tables.check_heatmap,
    tables.check_report,
    tables.check_convert,
    transport.check_along,
    transport.check_assign,
    transport.check_criticality,
]


def try_mix(program: str, seed: int, number: int, device: str) -> str:
    """The outcome. The files of a mix that fails are kept."""
    check = CHECKS[number % len(CHECKS)]
    folder = tempfile.mkdtemp(prefix="apsp-mix-")
    log: list[str] = []
    outcome = "right"
    try:
        with contextlib.chdir(folder):
            check(Mix(program, Random(f"{seed}:{number}"), device, log))
    except Refused:
        outcome = "refused"
    except Undecided:
        outcome = "undecided"
    except Exception:
        print(f"FAILED: --seed {seed} --first {number} --count 1\ncd {folder}", *log, sep="\n")
        print(traceback.format_exc(limit=-2), flush=True)
        return "failed"
    shutil.rmtree(folder)
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--first", type=int, default=0, help="the number of the first mix")
    parser.add_argument("--count", type=int, help="stop after so many mixes")
    parser.add_argument("--seconds", type=float, default=math.inf, help="or after so long")
    parser.add_argument("--device", default="cpu", help="the device that most mixes name")
    asked = parser.parse_args()
    end = time.monotonic() + asked.seconds
    outcomes: Counter[str] = Counter()
    for number in itertools.islice(itertools.count(asked.first), asked.count):
        outcomes[try_mix(str(asked.program.absolute()), asked.seed, number, asked.device)] += 1
        if time.monotonic() > end or outcomes["failed"] == 20:
            break
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    # A program that refuses everything must not pass.
    is_idle = outcomes.total() >= 50 and outcomes["right"] < outcomes.total() / 3
    return int(outcomes["failed"] > 0 or is_idle)


if __name__ == "__main__":
    sys.exit(main())
