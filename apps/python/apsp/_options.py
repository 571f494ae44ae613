"""The keyword arguments that the functions share, and their checks."""

import numbers
import os
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from decimal import Decimal
from typing import Any, Literal, TypedDict, get_args

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._errors import InputError
from ._progress import Bar

Format = Literal[
    "auto",
    "dimacs",
    "edges",
    "mtx",
    "metis",
    "tntp",
    "matrix",
    "npy",
    "graphml",
    "gexf",
    "gml",
    "pajek",
    "dot",
    "json",
    "sif",
    "adjlist",
    "sqlite",
    "omx",
]
Zeros = Literal["edges", "missing"]
Device = Literal["auto", "cpu", "cuda"]
Method = Literal["auto", "dense", "sparse", "search"]
Direction = Literal["out", "in"]


class Limits(TypedDict, total=False):
    threads: int | None
    memory: int | None
    device_memory: int | None
    scratch: str | os.PathLike[str] | None
    progress: Callable[[str, float], object] | bool | None


class ReadOptions(Limits, total=False):
    edge_index: Any
    edge_weight: Any
    format: Format | None
    table: str | None
    directed: bool | None
    unweighted: bool
    source: Hashable
    target: Hashable
    weight: Hashable
    reverse_weight: Hashable
    where: str | None
    encoding: str | None
    labels: Iterable[Hashable] | None
    zones: Iterable[Hashable] | None
    through_zones: bool
    largest_component: bool
    largest_weak_component: bool
    zeros: Zeros | None
    no_path: float | None
    keep_columns: bool | str | Iterable[Hashable] | None
    change: Any
    turns: Any


class Options(ReadOptions, total=False):
    rows: Iterable[Hashable] | None
    columns: Iterable[Hashable] | None
    cutoff: float | None
    min_weight: float | None
    dtype: DTypeLike | None
    device: Device | None
    method: Method | None


LIMITS = Limits.__optional_keys__
READING = ReadOptions.__optional_keys__ - LIMITS
SOLVING = Options.__optional_keys__ - READING - LIMITS


def one_of(name: str, value: object, choices: object) -> str:
    words = get_args(choices)
    if not isinstance(value, str) or value not in words:
        raise InputError(f"{name} must be one of {', '.join(map(repr, words))}, not {value!r}")
    return value


def count(name: str, value: Any, most: int = 2**63 - 1) -> int:
    if not hasattr(value, "__float__") or value % 1 != 0:
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    whole = int(value)
    if not 0 <= whole <= most:
        raise InputError(f"{name} must be from 0 to {most}, not {whole}")
    return whole


def number(name: str, value: Any) -> float:
    if not isinstance(value, numbers.Number):
        raise TypeError(f"{name} must be a number, not {value!r}")
    real: Any = value
    is_exact = isinstance(value, numbers.Rational | Decimal) and real == real
    return int(real) if is_exact and -(2**63) <= real < 2**63 and real % 1 == 0 else float(real)


def truth(name: str, value: object) -> bool:
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a str, not {type(value).__name__}")
    return value


def _value_type(name: str, value: Any) -> str:
    dtype = np.dtype(value)
    if dtype.kind not in "if" or dtype.itemsize not in (4, 8):
        raise InputError(f"{name} must be int32, int64, float32 or float64, not {dtype}")
    return f"{dtype.kind}{8 * dtype.itemsize}"


def as_list(labels: Any) -> list[Any]:
    """NumPy's scalars become Python's, but for its times, which would turn into integers."""
    times = isinstance(labels, np.ndarray) and labels.dtype.kind in "mM"
    return list(labels) if times or not hasattr(labels, "tolist") else list(labels.tolist())


def _label_list(name: str, value: Any) -> object:
    if name == "labels" and isinstance(value, set | frozenset):
        raise TypeError("labels must be in order, which a set is not")
    if isinstance(value, str) and value == "zones" and name != "labels":
        return [value]
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        raise TypeError(f"{name} must be a list of labels, such as [{value!r}]")
    return value if isinstance(value, range) else as_list(value)


def _column_list(name: str, value: Any) -> list[Any]:
    if isinstance(value, bool):
        return ["*"] if value else []
    return as_list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _callback(name: str, value: object) -> object:
    if isinstance(value, bool):
        return Bar() if value else None
    if not callable(value):
        raise TypeError(f"{name} must be True, or a function of the stage and the fraction done")
    return value


SWITCHES = ("unweighted", "through_zones", "largest_component", "largest_weak_component")
_CHECKS: dict[str, Callable[[str, Any], object]] = {
    "threads": lambda name, value: count(name, value, 1024),
    "memory": count,
    "device_memory": count,
    "scratch": lambda name, value: os.fspath(value),
    "progress": _callback,
    "format": lambda name, value: one_of(name, value, Format),
    "table": lambda name, value: str(value),
    "zeros": lambda name, value: one_of(name, value, Zeros),
    "device": lambda name, value: one_of(name, value, Device),
    "method": lambda name, value: one_of(name, value, Method),
    "dtype": _value_type,
    "keep_columns": _column_list,
    **dict.fromkeys(("directed", *SWITCHES), truth),
    **dict.fromkeys(("no_path", "cutoff", "min_weight"), number),
    **dict.fromkeys(("labels", "zones", "rows", "columns"), _label_list),
    **dict.fromkeys(("source", "target", "weight", "reverse_weight"), lambda name, value: value),
    **dict.fromkeys(("edge_index", "edge_weight", "change", "turns"), lambda name, value: value),
    **dict.fromkeys(("where", "encoding"), _text),
}


def checked(options: Mapping[str, object], known: Collection[str]) -> dict[str, Any]:
    """The options in the form that the extension takes, without those left at their default."""
    given = {}
    for name, value in options.items():
        if name not in known:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if value is None:
            continue
        value = _CHECKS[name](name, value)
        automatic = name in ("format", "device", "method") and value == "auto"
        if not automatic and (name not in (*SWITCHES, "keep_columns") or value):
            given[name] = value
    # To users of NetworkX and igraph, this asks for no weights.
    if "weight" in options and options["weight"] is None:
        given["unweighted"] = given["ignore_weights"] = True
    return given


def among(given: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in given.items() if name in names}


def refuse(given: Mapping[str, Any], names: Collection[str], what: str) -> None:
    """An option that would change the answer is never ignored."""
    for name in given:
        if name in names:
            raise InputError(f"{name}= does not apply to {what}")


def limits(given: Mapping[str, Any]) -> _core.Limits:
    return _core.Limits(
        given.get("threads", 0),
        given.get("memory", 0),
        given.get("device_memory", 0),
        given.get("scratch", ""),
        given.get("progress"),
    )
