"""Sorting, searching, sets, and taking elements by their indices."""

from __future__ import annotations

import operator
from typing import NamedTuple

from . import _core, _dtypes, _statistics
from ._arguments import along, check_array, check_axis, choose
from ._core import Array
from ._creation import arange, astype
from ._dtypes import Scalar
from ._manipulation import broadcast_to, repeat_along, reshape, unstack


def sort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """A sorted copy. NaN is the greatest. Every sort is stable."""
    return _core.sort(x, axis, descending, False)


def argsort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """The indices that `sort` takes its elements from."""
    return _core.sort(x, axis, descending, True)


def searchsorted(x1: Array, x2: Array | float, /, *, side: str = "left", sorter: Array | None = None) -> Array:
    """Where each of `x2` would go in the ascending `x1`: on that side of its equals. `sorter` sorts `x1` first."""
    return _core.search(x1 if sorter is None else take(x1, sorter), x2, bool(choose("side", side, ("left", "right"))))


def nonzero(x: Array, /) -> tuple[Array, ...]:
    """The indices of the elements that are not 0: an array for each dimension."""
    return unstack(_core.nonzero(x))


def isin(x1: Array | Scalar, x2: Array | Scalar, /, *, invert: bool = False) -> Array:
    """Whether each element of `x1` is in `x2`, or with `invert` whether it is not."""
    found = _core.isin(x1, x2)
    return ~found if invert else found


class UniqueAll(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCounts(NamedTuple):
    values: Array
    counts: Array


class UniqueInverse(NamedTuple):
    values: Array
    inverse_indices: Array


def unique_values(x: Array, /) -> Array:
    """The distinct values, ascending. Each NaN is distinct."""
    return _core.unique(x, False, False, False)[0]


def unique_counts(x: Array, /) -> UniqueCounts:
    """`unique_values`, and how often each occurs."""
    return UniqueCounts(*_core.unique(x, False, False, True))


def unique_inverse(x: Array, /) -> UniqueInverse:
    """`unique_values`, and each element's index among them."""
    return UniqueInverse(*_core.unique(x, False, True, False))


def unique_all(x: Array, /) -> UniqueAll:
    """`unique_values`, where each first occurs, each element's index among them, and how often each occurs."""
    return UniqueAll(*_core.unique(x, True, True, True))


def _check_integers(name: str, x: Array) -> Array:
    if check_array(x).dtype.kind not in "iu":
        raise TypeError(f"{name} have an integer dtype, and not {x.dtype}")
    return x


def take(x: Array, indices: Array, /, *, axis: int | None = None) -> Array:
    """The elements at those indices along an axis, or in flattened order."""
    if axis is None:
        x, axis = reshape(x, -1), 0
    return x[along(check_axis(axis, check_array(x).ndim), _check_integers("indices", indices))]


def take_along_axis(x: Array, indices: Array, /, *, axis: int = -1) -> Array:
    """From each line along the axis, the elements at the indices in the matching line of `indices`."""
    axis = check_axis(axis, check_array(x).ndim)
    if _check_integers("indices", indices).ndim != x.ndim:
        raise ValueError(f"the shapes {x.shape} and {indices.shape} must have as many dimensions")

    def positions(d: int) -> Array:
        return reshape(arange(x.shape[d], device=x.device), (x.shape[d], *[1] * (x.ndim - d - 1)))

    return x[tuple(indices if d == axis else positions(d) for d in range(x.ndim))]


def repeat(x: Array, repeats: int | Array, /, *, axis: int | None = None) -> Array:
    """Each index of an axis, or each element in flattened order, repeated that many times."""
    if axis is None:
        x, axis = reshape(x, -1), 0
    axis = check_axis(axis, check_array(x).ndim)
    if not isinstance(repeats, Array):
        return repeat_along(x, axis, operator.index(repeats), is_whole=False)
    counts = broadcast_to(astype(_check_integers("repeats", repeats), _dtypes.int64, copy=False), x.shape[axis])
    if _statistics.any(counts < 0):
        raise ValueError("nothing can be repeated a negative number of times")
    places = arange(int(_statistics.sum(counts)), device=x.device)
    return take(x, searchsorted(_statistics.cumulative_sum(counts), places, side="right"), axis=axis)
