"""Columns from Arrow's C stream interface, which needs no Arrow library on our side.

https://arrow.apache.org/docs/format/CStreamInterface.html
"""

import contextlib
import ctypes
from collections.abc import Iterator
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int, c_int64, c_void_p
from decimal import Decimal
from itertools import pairwise
from typing import Any

import numpy as np

from ._errors import InputError
from ._values import Array


class _Schema(ctypes.Structure):
    pass


class _Array(ctypes.Structure):
    pass


_OWNER: list[tuple[str, Any]] = [("release", CFUNCTYPE(None, c_void_p)), ("private_data", c_void_p)]
_Schema._fields_ = [
    *((name, c_char_p) for name in ("format", "name", "metadata")),
    *((name, c_int64) for name in ("flags", "n_children")),
    ("children", POINTER(POINTER(_Schema))),
    ("dictionary", POINTER(_Schema)),
    *_OWNER,
]
_Array._fields_ = [
    *((name, c_int64) for name in ("length", "null_count", "offset", "n_buffers", "n_children")),
    ("buffers", POINTER(c_void_p)),
    ("children", POINTER(POINTER(_Array))),
    ("dictionary", POINTER(_Array)),
    *_OWNER,
]


class _Stream(ctypes.Structure):
    _fields_ = [
        ("get_schema", CFUNCTYPE(c_int, c_void_p, POINTER(_Schema))),
        ("get_next", CFUNCTYPE(c_int, c_void_p, POINTER(_Array))),
        ("get_last_error", CFUNCTYPE(c_char_p, c_void_p)),
        *_OWNER,
    ]


_stream_in = ctypes.PYFUNCTYPE(POINTER(_Stream), ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)

_NUMBERS = dict(zip("cCsSiIlLefg", "i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8".split(), strict=True))  # noqa: SIM905
_UNITS = {"D": "D", "s": "s", "m": "ms", "u": "us", "n": "ns"}
_MOST_BYTES_IN_A_VIEW = 12


class _UnknownType(Exception):
    pass


def _buffer(array: _Array, place: int, dtype: Any, first: int, count: int) -> Array:
    """A view of the producer's memory."""
    size = np.dtype(dtype).itemsize
    if count == 0:
        return np.empty(0, dtype)
    memory = (ctypes.c_char * (count * size)).from_address(array.buffers[place] + first * size)
    return np.frombuffer(memory, dtype)


def _bits(array: _Array, place: int, first: int, count: int) -> Array:
    skipped = first % 8
    packed = _buffer(array, place, np.uint8, first // 8, (skipped + count + 7) // 8)
    return np.unpackbits(packed, bitorder="little")[skipped : skipped + count].astype(bool)


def _objects(cells: Any) -> Array:
    return np.fromiter(cells, object)


def _stretches(array: _Array, wide: bool, first: int, count: int) -> tuple[int, list[int]]:
    """Where the cells' contents start, and each one's bounds from there."""
    offsets = _buffer(array, 1, np.int64 if wide else np.int32, first, count + 1)
    return int(offsets[0]), (offsets - offsets[0]).tolist()


def _byte_strings(kind: str, array: _Array, first: int, valid: Array) -> list[bytes]:
    if kind[0] != "v":
        start, bounds = _stretches(array, kind.isupper(), first, len(valid))
        data = _buffer(array, 2, np.uint8, start, bounds[-1]).tobytes()
        return [data[begin:end] for begin, end in pairwise(bounds)]
    views = _buffer(array, 1, np.int32, 4 * first, 4 * len(valid)).reshape(-1, 4)
    own = views.tobytes()
    sizes = np.where(valid, views[:, 0], 0)
    cells = [
        own[16 * i + 4 : 16 * i + 4 + size]
        for i, size in enumerate(sizes.clip(max=_MOST_BYTES_IN_A_VIEW).tolist())
    ]
    for i in np.flatnonzero(sizes > _MOST_BYTES_IN_A_VIEW).tolist():
        size, _, place, start = views[i].tolist()
        cells[i] = ctypes.string_at(array.buffers[2 + place] + start, size)
    return cells


def _decimals(kind: str, array: _Array, first: int, count: int) -> Array:
    _, scale, bits = (*map(int, kind[2:].split(",")), 128)[:3]
    cells = _buffer(array, 1, f"V{bits // 8}", first, count).tolist()
    whole = (int.from_bytes(cell, "little", signed=True) for cell in cells)
    return _objects(Decimal(f"{digits}e{-scale}") if scale else digits for digits in whole)


def _times(kind: str, array: _Array, first: int, count: int) -> Array:
    ticks = _buffer(array, 1, np.int32 if kind in ("tdD", "tts", "ttm") else np.int64, first, count)
    if kind[1] in "tD":
        return ticks.astype(f"m8[{_UNITS[kind[2]]}]").astype("m8[us]").astype(object)
    times = ticks.astype(f"M8[{_UNITS[kind[2]]}]")
    return _objects(times) if kind[2] == "n" else times.astype(object)


def _values(schema: _Schema, array: _Array, first: int, valid: Array) -> Array:
    """Those that are not valid are anything."""
    kind, count = schema.format.decode(), len(valid)
    if schema.dictionary:
        words = _cells(schema.dictionary[0], array.dictionary[0], 0, array.dictionary[0].length)
        codes = _buffer(array, 1, _NUMBERS[kind], first, count)
        return words[np.where(valid, codes, 0)]
    if kind in _NUMBERS:
        return _buffer(array, 1, _NUMBERS[kind], first, count).copy()
    if kind == "b":
        return _bits(array, 1, first, count)
    if kind in ("u", "U", "vu"):
        texts = _byte_strings(kind, array, first, valid)
        return _objects([text.decode(errors="surrogateescape") for text in texts])
    if kind in ("z", "Z", "vz"):
        return _objects(_byte_strings(kind, array, first, valid))
    if kind.startswith("w:"):
        return _objects(_buffer(array, 1, f"V{kind[2:]}", first, count).tolist())
    if kind.startswith("d:"):
        return _decimals(kind, array, first, count)
    if kind[:2] in ("td", "ts", "tt", "tD"):
        return _times(kind, array, first, count)
    if kind in ("+l", "+L"):
        start, bounds = _stretches(array, kind == "+L", first, count)
        items = _cells(schema.children[0][0], array.children[0][0], start, bounds[-1]).tolist()
        return _objects(tuple(items[begin:end]) for begin, end in pairwise(bounds))
    raise _UnknownType(kind)


def _cells(schema: _Schema, array: _Array, first: int, count: int) -> Array:
    """What is missing is nan among floats, and otherwise None."""
    first += array.offset
    if count == 0 or schema.format == b"n":
        return np.full(count, None)
    has_nulls = array.null_count != 0 and array.n_buffers > 0 and array.buffers[0]
    valid = _bits(array, 0, first, count) if has_nulls else np.ones(count, bool)
    if not valid.any():
        return np.full(count, None)
    values = _values(schema, array, first, valid)
    if not valid.all():
        values = values if values.dtype.kind == "f" else values.astype(object)
        values[~valid] = None
    return values


class Table:
    """Its columns are converted only when they are asked for."""

    def __init__(self, schema: _Schema, batches: list[_Array], name: str) -> None:
        self._fields = [schema.children[place][0] for place in range(schema.n_children)]
        self._batches, self._name = batches, name
        self.names: list[str] = [(field.name or b"").decode() for field in self._fields]
        self.rows: int = sum(batch.length for batch in batches)

    def has_numbers(self, place: int) -> bool:
        field = self._fields[place]
        return not field.dictionary and field.format.decode()[0] in (*_NUMBERS, "b", "d")

    def _first(self, place: int, count: int) -> Array:
        parts = []
        for batch in self._batches:
            if taken := min(count, batch.length):
                own = batch.children[place][0]
                parts.append(_cells(self._fields[place], own, batch.offset, taken))
                count -= taken
        return np.concatenate(parts) if parts else np.empty(0, object)

    def column(self, place: int) -> Array:
        try:
            return self._first(place, self.rows)
        except _UnknownType as kind:
            raise InputError(
                f"{self._name}: column {self.names[place]!r} has Arrow's type '{kind}', which "
                "cannot be read; drop it, or cast it to numbers or text"
            ) from None

    def sample(self, place: int, count: int) -> Array:
        """The first cells, which are None in a column that cannot be read."""
        try:
            return self._first(place, count)
        except _UnknownType:
            return np.full(min(count, self.rows), None)


@contextlib.contextmanager
def opened(source: Any, name: str) -> Iterator[Table]:
    """Takes the whole stream. The arrays that the table gives outlive it."""
    capsule = source.__arrow_c_stream__()  # which releases the stream when it is dropped
    stream = _stream_in(capsule, b"arrow_array_stream")
    with contextlib.ExitStack() as owned:

        def fetch(function: Any, part: Any) -> bool:
            if function(stream, byref(part)) != 0:
                cause = stream[0].get_last_error(stream) or b"its stream failed"
                raise InputError(f"{name}: {cause.decode(errors='replace')}")
            if part.release:
                owned.callback(part.release, byref(part))
            return bool(part.release)

        fetch(stream[0].get_schema, schema := _Schema())
        if schema.format != b"+s" or schema.n_children < 2:
            raise InputError(
                f"{name} has fewer than two columns; give a tail and a head in each row"
            )
        batches = []
        while fetch(stream[0].get_next, batch := _Array()):
            batches.append(batch)
        yield Table(schema, batches, name)
