"""NetworkX's own tests of the functions that the back end covers, with NETWORKX_TEST_BACKEND=apsp.

They run in another process, which loads this file as a plugin to count what the back end did.
"""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import networkx as nx

from apsp import _networkx as back_end

SUITES = """
    shortest_paths/tests/test_dense shortest_paths/tests/test_dense_numpy
    shortest_paths/tests/test_generic shortest_paths/tests/test_unweighted
    shortest_paths/tests/test_weighted tests/test_distance_measures tests/test_efficiency
    tests/test_wiener centrality/tests/test_betweenness_centrality
    centrality/tests/test_betweenness_centrality_subset centrality/tests/test_closeness_centrality
    centrality/tests/test_harmonic_centrality community/tests/test_centrality
"""
offered, ran, handed_back = Counter(), Counter(), Counter()


def pytest_sessionstart():
    can_run = back_end.can_run

    def counted_offer(name, args, kwargs):
        offered[name] += 1
        return can_run(name, args, kwargs)

    def counted(name, body):
        def run(call, *arguments):
            theirs = call.by_networkx
            call.by_networkx = lambda: handed_back.update([name]) or theirs()
            ran[name] += 1
            return body(call, *arguments)

        return run

    back_end.can_run = counted_offer
    for name, covered in back_end.COVERED.items():
        covered.body = counted(name, covered.body)


def pytest_sessionfinish():
    Path("counts.json").write_text(json.dumps([offered, ran - handed_back]))


def test_they_pass_and_the_back_end_ran_them(tmp_path):
    algorithms = Path(nx.__file__).parent / "algorithms"
    settings = {
        "NETWORKX_TEST_BACKEND": "apsp",
        "NETWORKX_FALLBACK_TO_NX": "True",  # for the generators and all else that we do not cover
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path]),
    }
    command = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    command += ["-p", __name__, "--confcutdir", str(algorithms.parent)]
    command += [f"{algorithms / suite}.py" for suite in SUITES.split()]
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "xfailed" not in done.stdout
    calls, solved = json.loads((tmp_path / "counts.json").read_text())
    print(done.stdout, {name: (solved.get(name), count) for name, count in calls.items()})
    assert set(solved) == set(back_end.COVERED)
    assert sum(solved.values()) > 0.8 * sum(calls.values())
