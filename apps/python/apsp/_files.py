"""The names of files that callers give."""

import os
from typing import Any

from ._errors import InputError


def is_path(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike)


def file_name(path: Any) -> str:
    name = os.fsdecode(path)
    if "\0" in name:
        raise InputError(f"{name!r} is no file name")
    return name


def input_name(path: Any) -> str:
    """Raises FileNotFoundError, as open() would. "-" is standard input."""
    name = file_name(path)
    if name != "-":
        os.stat(name)
    return name


def output_name(path: Any, *inputs: Any) -> str:
    """Refuses to write over any of `inputs` that is a file."""
    name = file_name(path)
    files = (each for each in inputs if is_path(each) and os.path.exists(each))
    if os.path.exists(name) and any(os.path.samefile(name, each) for each in files):
        raise InputError(f"{name} is the input; save under another name")
    return name
