"""Weights and columns, from any sequence to the arrays that the library takes."""

import contextlib
import math
import numbers
from collections.abc import Callable, Collection, Hashable, Mapping
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError, warn
from ._options import as_list

Array = NDArray[Any]
Columns = dict[str, Array | list[str]]

CLOSED = np.iinfo(np.int64).max
"""The integer that stands for an infinite weight."""


def _too_large(name: str) -> InputError:
    return InputError(f"{name}: a weight is too large for 64 bits; scale the weights down")


def _parsed(text: str, name: str) -> Decimal:
    with contextlib.suppress(ArithmeticError):
        if "_" not in text and not (number := Decimal(text)).is_snan():
            return number
    raise InputError(f"{name}: the weight {str(text)!r} is not a real number")


def _from_objects(cells: Array, name: str) -> Array:
    for value in cells.flat:
        if not isinstance(value, numbers.Number | np.bool_) or isinstance(value, complex):
            raise InputError(f"{name}: the weight {value!r} is not a real number")
    whole = all(isinstance(value, numbers.Integral) for value in cells.flat)
    try:
        array = cells.astype(np.int64 if whole else np.float64)
    except OverflowError:
        raise _too_large(name) from None
    if any(abs(value) != math.inf for value in cells[np.isinf(array)]):
        raise _too_large(name)
    if not whole and np.all(array == np.floor(array)):  # which would pass for exact
        for value in cells[(np.abs(array) >= 2**52) & np.isfinite(array)]:
            if value != int(value):
                warn(f"{name}: the weight {value} is rounded to a whole number")
                break
    return array


def may_be_rounded(array: Array) -> bool:
    """Whether it has floats so large that they may have been other integers."""
    if array.dtype.kind != "f":
        return False
    sizes = np.abs(array, dtype=float)
    return bool(np.any((sizes >= 2**53) & (sizes < math.inf)))


def _unrounded(reals: Array, cells: Array, given: Mapping[str, Any]) -> Array:
    """`reals` are `cells` as floats. If all edges' weights are whole, those, with others masked."""
    no_path = given.get("no_path", math.inf)
    is_edge = (reals != math.inf) & ~(np.isnan(reals) & math.isnan(no_path))
    if not np.isfinite(reals[is_edge]).all():
        return reals
    is_edge[is_edge] = [cell != no_path for cell in cells[is_edge]]
    whole = [int(cell) for cell in cells[is_edge]]
    fit = all(-(2**63) <= weight < 2**63 for weight in whole)
    if not fit or whole != cells[is_edge].tolist() or whole == list(map(float, whole)):
        return reals
    integers = np.ones(reals.shape, np.int64)
    integers[is_edge] = whole
    return np.ma.array(integers, mask=~is_edge)


def as_numbers(values: Any, name: str, given: Mapping[str, Any], texts: bool = False) -> Array:
    """Booleans, integers or floats. With `texts`, a str is the number that it spells.

    NumPy makes floats of integers that stand beside inf or NA. Where that would round one, they
    stay integers, and what is no edge is masked.
    """
    array = np.asarray(values)
    if texts and array.dtype.kind in "OTU" and array.ndim == 1:
        cells = (_parsed(cell, name) if isinstance(cell, str) else cell for cell in as_list(values))
        values = array = np.fromiter(cells, object, len(array))
    if array.dtype.kind == "O":
        array = _from_objects(array, name)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name}: entries of type {array.dtype} are not weights; convert them")
    is_as_given = array.dtype is getattr(values, "dtype", None) and array.itemsize <= 8
    if is_as_given or not may_be_rounded(array):
        return array
    return _unrounded(array, np.array(as_list(values), object), given)


def check_signed(weights: Array, name: str) -> None:
    if weights.dtype.kind == "u" and int(weights.max(initial=0)) >= 2**63:
        raise _too_large(name)


def _absent(weights: Array, given: Mapping[str, Any]) -> Array:
    absent: Array = (
        weights == math.inf if weights.dtype.kind == "f" else np.zeros(len(weights), bool)
    )
    if given.get("zeros") == "missing" or (weights.dtype.kind == "b" and "zeros" not in given):
        absent |= weights == 0
    if "no_path" in given:
        absent |= np.isnan(weights) if math.isnan(given["no_path"]) else weights == given["no_path"]
    return absent


def edge_weights(
    values: Any, count: int, name: str, given: Mapping[str, Any]
) -> tuple[Array | None, bool]:
    """Weights as int64 or float64, or None if all weigh 1; and whether any edge is closed.

    A closed edge, such as one whose weight is masked, weighs inf or CLOSED.
    """
    masked = isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values)
    found = as_numbers(values.filled(1) if masked else values, name, given, texts=True)
    weights = np.asarray(found)
    if weights.shape != (count,):
        raise InputError(f"{name}: {count} edges have weights of shape {weights.shape}")
    closed = _absent(weights, given)
    if masked:
        closed |= values.mask
    if isinstance(found, np.ma.MaskedArray):
        closed |= found.mask
    unweighted = "unweighted" in given
    if not closed.any():
        check_signed(weights, name)
        wide = np.float64 if weights.dtype.kind == "f" else np.int64
        return None if unweighted else np.asarray(weights, wide, order="C"), False
    if unweighted:
        return np.where(closed, CLOSED, 1), True
    open_weights = weights[~closed]
    check_signed(open_weights, name)
    if weights.dtype.kind == "f" or int(open_weights.max(initial=0)) == CLOSED:
        return np.where(closed, math.inf, weights.astype(np.float64)), True
    return np.where(closed, CLOSED, weights.astype(np.int64)), True


def is_missing(value: Any) -> bool:
    """None, nan and NaT, and pandas.NA, whose comparisons have no truth."""
    try:
        return value is None or bool(value != value)
    except TypeError:
        return True
    except ValueError:  # an array
        return False


def _is_long_integer(cell: Any) -> bool:
    """One that a float might round."""
    if cell is None or isinstance(cell, float):
        return False
    return bool((cell > 2**53 or cell < -(2**53)) and abs(cell) != math.inf and cell == int(cell))


def _digits(cell: Any) -> str:
    if cell is None:
        return ""
    is_whole = isinstance(cell, numbers.Integral | np.bool_) or _is_long_integer(cell)
    return str(int(cell) if is_whole else float(cell))


def cells_of(values: Any) -> Array | list[str]:
    """As in a file: integers, else reals with nan where one is missing, else text."""
    is_masked = isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values)
    dtype = None if is_masked else getattr(values, "dtype", None)
    if isinstance(dtype, np.dtype) and np.can_cast(dtype, float if dtype.kind == "f" else np.int64):
        return np.ascontiguousarray(values, np.float64 if dtype.kind == "f" else np.int64)
    cells = [None if is_missing(cell) else cell for cell in as_list(values)]
    integers = [int(cell) for cell in cells if isinstance(cell, numbers.Integral | np.bool_)]
    if len(integers) == len(cells) and all(-(2**63) <= cell < 2**63 for cell in integers):
        return np.array(integers, np.int64)
    if not all(isinstance(cell, numbers.Real | np.bool_ | Decimal | None) for cell in cells):
        return ["" if cell is None else str(cell) for cell in cells]
    if any(map(_is_long_integer, cells)):
        return [_digits(cell) for cell in cells]
    return np.array([math.nan if cell is None else float(cell) for cell in cells])


def kept_columns(
    names: Collection[Hashable],
    values_of: Callable[[int], Any],
    name: str,
    given: Mapping[str, Any],
) -> Columns:
    """Those of `names` that keep_columns= asks for. values_of() takes a place among the names."""
    texts = list(map(str, names))
    places: list[int] = []
    for wanted in map(str, given.get("keep_columns", ())):
        if wanted != "*" and wanted not in texts:
            has = ", ".join(map(repr, texts)) or "none"
            raise InputError(f"{name}: keep_columns={wanted!r} is not a column; it has {has}")
        places += [place for place, text in enumerate(texts) if wanted in ("*", text)]
    columns: Columns = {}
    for place in dict.fromkeys(places):
        text = texts[place]
        while text in columns:
            text += f"_{place + 1}"
        columns[text] = cells_of(values_of(place))
    return columns
