"""change= and turns=. Rows in memory are read by the same rules as files."""

import csv
import io
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from . import _arrow, _core
from ._errors import InputError, warn
from ._files import input_name, is_path
from ._foreign import is_instance
from ._graph import Graph
from ._options import among, limits
from ._result import Result

SCENARIO = ("change", "turns")
_HEADERS = {"change": "from,to,weight", "turns": "from,via,to"}


def _as_text(key: str, table: Any) -> str:
    if is_instance(table, "pandas", "DataFrame"):
        named = any(isinstance(name, str) for name in table.columns)
        indexed = any(name is not None for name in table.index.names)
        return str(table.to_csv(header=named, index=indexed, quoting=csv.QUOTE_ALL))
    if hasattr(type(table), "__arrow_c_stream__"):
        with _arrow.opened(table, f"{key}=") as frame:
            columns = [frame.column(place).tolist() for place in range(len(frame.names))]
            table = [frame.names, *zip(*columns, strict=True)]
    if isinstance(table, Mapping) and all(isinstance(ends, tuple) for ends in table):
        table = [(*ends, value) for ends, value in table.items()]
    wrong = TypeError(f"{key} must be a path, a frame, or a list of ({_HEADERS[key]}) rows")
    if not isinstance(table, Iterable):
        raise wrong
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    for row in table:
        if isinstance(row, str | bytes | Mapping) or not isinstance(row, Iterable):
            raise wrong
        writer.writerow("" if cell is None else str(cell) for cell in row)
    return text.getvalue() or _HEADERS[key]


def _name_and_text(key: str, table: Any) -> tuple[str, str | None]:
    if not is_path(table):
        return f"{key}=", _as_text(key, table)
    if not os.path.isfile(name := input_name(table)):
        raise InputError(f"{key}= must be a regular file")
    return name, None


def with_scenario(
    given: Mapping[str, Any], read: Callable[[dict[str, Any]], Graph | Result], is_read: bool
) -> Graph:
    """`read` gives the graph by the other options. If it `is_read`, it has its columns already."""
    tables = {key: _name_and_text(key, given[key]) for key in SCENARIO if key in given}
    rest = {key: value for key, value in given.items() if key not in SCENARIO}
    options = among(given, ("encoding", "unweighted", "no_path"))
    if isinstance(given.get("weight"), str):
        options["weight"] = given["weight"]
    allowed = limits(given)
    borrows_ids = False
    if (
        not is_read
        and "turns" in tables
        and _core.lists_movements(*tables["turns"], options, allowed)
    ):
        kept = rest.get("keep_columns", [])
        if borrows_ids := "*" not in kept and "link_id" not in kept:
            rest["keep_columns"] = [*kept, "link_id"]
    before = read(rest)
    if isinstance(before, Result):
        before = before.graph
    before._doubt_edges()
    core = before._core
    for key, table in tables.items():
        core = _core.altered(core, key == "turns", *table, options, allowed)
    if borrows_ids:
        core = _core.without_last_column(core)
    for warning in core.warnings()[len(before._core.warnings()) :]:
        warn(warning)
    graph = Graph(core, before._given_labels)
    if core.input_edges() == before._core.input_edges():
        graph._keys = before._keys
    return graph
