"""The package's types as a user sees them. scripts/test-python also runs mypy on this file."""

import ast
from pathlib import Path
from typing import Any, assert_type

import apsp
from apsp import _core


def test_what_mypy_infers() -> None:
    graph = assert_type(apsp.read([(0, 1)], directed=False), apsp.Graph)
    result = assert_type(apsp.solve(graph, method="dense", rows=[0, 1]), apsp.Result)
    assert assert_type(apsp.stats(result).diameter, float | None) == 1
    assert assert_type(apsp.betweenness(result), dict[Any, float]) == {0: 0, 1: 0}
    assert assert_type(apsp.path(result, 0, 1), apsp.Route).path == [0, 1]


def on_the_gpu(graph: apsp.Graph) -> None:
    assert_type(apsp.solve(graph, on="cuda", cutoff=3), apsp.CudaResult)


def test_the_stub_declares_what_the_extension_has() -> None:
    def compare(stub: ast.Module | ast.ClassDef, bound: object) -> None:
        nodes = [node for node in stub.body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
        names = {name for name, value in vars(bound).items() if callable(value) and name[0] != "_"}
        assert {node.name for node in nodes} - {"__init__"} == names
        for node in nodes:
            if isinstance(node, ast.ClassDef):
                compare(node, getattr(bound, node.name))

    compare(ast.parse(Path(apsp.__file__).with_name("_core.pyi").read_text()), _core)
