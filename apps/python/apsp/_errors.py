"""Exceptions and warnings."""

import inspect
import warnings
from collections.abc import Iterable
from typing import Any


class Error(Exception):
    """The base of apsp's exceptions."""

    index: int | None = None
    """In a batch, the place of the matrix at fault."""


class InputError(Error, ValueError):
    """A graph or option cannot be used, or distances do not fit the type asked for."""


class ResourceError(Error, RuntimeError):
    """Memory, disk or a device is lacking or has failed."""


class NegativeCycleError(Error):
    """The graph has a cycle of negative weight, so distances are undefined."""

    def __init__(self, message: str, cycle: Iterable[Any] = ()) -> None:
        super().__init__(message)
        self.cycle = list(cycle)
        """The cycle's labels in order, the first not repeated."""


# The library names an option by the command's flag. Most keywords are that, with underscores.
_RENAMED = {"from": "rows", "to": "columns", "type": "dtype", "demand-table": "table"}
_SWITCHES = (
    "directed",
    "unweighted",
    "through-zones",
    "largest-component",
    "largest-weak-component",
)
_TYPES = {"i32": "int32", "i64": "int64", "f32": "float32", "f64": "float64"}


def _keyword(option: str, value: str) -> str:
    """A value is a word, a number, a placeholder in capitals, or empty."""
    if option == "undirected":
        return "directed=False"
    if option in _SWITCHES:
        value = "True"
    elif value == "nan":
        value = "numpy.nan"
    elif value[:1].islower():
        value = repr(_TYPES.get(value, value))
    return f"{_RENAMED.get(option, option).replace('-', '_')}={value}"


def with_keywords(marked: str) -> str:
    """The library's message, with each option that it has marked spelt as a keyword argument."""
    text, *parts = marked.split("\a--")
    for part in parts:
        mention, closed, rest = part.partition("\a")
        option, _, value = mention.partition(" ")
        text += _keyword(option, value) + rest if closed else "\a--" + part
    return text


def warn(message: str) -> None:
    """Warns at the line that called into this package."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and (
        frame.f_globals.get("__package__") == __package__
        or frame.f_globals.get("__name__") == "contextlib"
    ):
        level, frame = level + 1, frame.f_back
    warnings.warn(with_keywords(message), stacklevel=level)
