"""Reductions, running totals, and what else works along an axis."""

from __future__ import annotations

import builtins
import math

from . import _core, _dtypes
from ._arguments import Integers, along, check_array, check_axis
from ._core import Array
from ._creation import asarray, astype, full
from ._dtypes import DTypeLike
from ._manipulation import broadcast_to, concat

_SUM, _PROD, _MIN, _MAX, _ARGMIN, _ARGMAX, _ALL, _ANY, _MEAN, _SQUARED_DEVIATIONS = range(10)  # hd_statistic


def _total(statistic: int, x: Array, axis: Integers | None, dtype: DTypeLike | None, keepdims: bool) -> Array:
    if dtype is None:
        return _core.reduce(statistic, x, axis, keepdims)
    return astype(_core.reduce(statistic, astype(x, dtype, copy=False), axis, keepdims), dtype, copy=False)


def sum(x: Array, /, *, axis: Integers | None = None, dtype: DTypeLike | None = None, keepdims: bool = False) -> Array:
    """The sum over those axes, or over all. That of integers has 64 bits, unless `dtype` says otherwise."""
    return _total(_SUM, x, axis, dtype, keepdims)


def prod(x: Array, /, *, axis: Integers | None = None, dtype: DTypeLike | None = None, keepdims: bool = False) -> Array:
    """The product over those axes, or over all. That of integers has 64 bits, unless `dtype` says otherwise."""
    return _total(_PROD, x, axis, dtype, keepdims)


def min(x: Array, /, *, axis: Integers | None = None, keepdims: bool = False) -> Array:
    """The least element over those axes, or over all. NaN wins."""
    return _core.reduce(_MIN, x, axis, keepdims)


def max(x: Array, /, *, axis: Integers | None = None, keepdims: bool = False) -> Array:
    """The greatest element over those axes, or over all. NaN wins."""
    return _core.reduce(_MAX, x, axis, keepdims)


def argmin(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    """The first index of the least element along that axis, or in flattened order."""
    return _core.reduce(_ARGMIN, x, axis, keepdims)


def argmax(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    """The first index of the greatest element along that axis, or in flattened order."""
    return _core.reduce(_ARGMAX, x, axis, keepdims)


def all(x: Array, /, *, axis: Integers | None = None, keepdims: bool = False) -> Array:
    """Whether no element is 0, over those axes or over all."""
    return _core.reduce(_ALL, x, axis, keepdims)


def any(x: Array, /, *, axis: Integers | None = None, keepdims: bool = False) -> Array:
    """Whether some element is not 0, over those axes or over all."""
    return _core.reduce(_ANY, x, axis, keepdims)


def count_nonzero(x: Array, /, *, axis: Integers | None = None, keepdims: bool = False) -> Array:
    """How many elements are not 0, over those axes or over all."""
    return sum(astype(x, _dtypes.bool_, copy=False), axis=axis, keepdims=keepdims)


def mean(x: Array, /, *, axis: Integers | None = None, keepdims: bool = False) -> Array:
    """The mean over those axes, or over all."""
    return _core.reduce(_MEAN, x, axis, keepdims)


def var(x: Array, /, *, axis: Integers | None = None, correction: float = 0.0, keepdims: bool = False) -> Array:
    """The sum of the squared distances from the mean, divided by their count less `correction`."""
    deviations = _core.reduce(_SQUARED_DEVIATIONS, x, axis, keepdims)
    freedom = x.size // builtins.max(deviations.size, 1) - correction
    deviations /= freedom if freedom > 0 else math.nan
    return deviations


def std(x: Array, /, *, axis: Integers | None = None, correction: float = 0.0, keepdims: bool = False) -> Array:
    """The square root of `var`."""
    return _core.sqrt(var(x, axis=axis, correction=correction, keepdims=keepdims))


def _running(statistic: int, x: Array, axis: int | None, dtype: DTypeLike | None, has_initial: bool) -> Array:
    if axis is None and check_array(x).ndim > 1:
        raise ValueError(f"a running total of the shape {x.shape} needs an axis")
    x = x if check_array(x).ndim else x[None]
    axis = check_axis(axis or 0, x.ndim)
    totals = _core.accumulate(statistic, x if dtype is None else astype(x, dtype, copy=False), axis)
    totals = totals if dtype is None else astype(totals, dtype, copy=False)
    if not has_initial:
        return totals
    shape = (*x.shape[:axis], 1, *x.shape[axis + 1 :])
    return concat(
        [full(shape, statistic == _PROD, dtype=totals.dtype, device=x.device, space=x.space), totals], axis=axis
    )


def cumulative_sum(
    x: Array, /, *, axis: int | None = None, dtype: DTypeLike | None = None, include_initial: bool = False
) -> Array:
    """The running sum along an axis, which starts with 0 if `include_initial` is set."""
    return _running(_SUM, x, axis, dtype, include_initial)


def cumulative_prod(
    x: Array, /, *, axis: int | None = None, dtype: DTypeLike | None = None, include_initial: bool = False
) -> Array:
    """The running product along an axis, which starts with 1 if `include_initial` is set."""
    return _running(_PROD, x, axis, dtype, include_initial)


def diff(
    x: Array, /, *, axis: int = -1, n: int = 1, prepend: Array | None = None, append: Array | None = None
) -> Array:
    """The differences of neighbours along an axis, taken `n` times, after joining the other two to its ends."""
    if n < 0:
        raise ValueError(f"differences cannot be taken {n} times")
    axis = check_axis(axis, check_array(x).ndim)
    if prepend is not None or append is not None:
        edge = (*x.shape[:axis], 1, *x.shape[axis + 1 :])
        parts = [asarray(part, device=x.device) for part in (prepend, x, append) if part is not None]
        x = concat([part if part.ndim else broadcast_to(part, edge) for part in parts], axis=axis)
    subtract = _core.not_equal if x.dtype is _dtypes.bool_ else _core.subtract
    for _ in range(builtins.min(n, x.shape[axis])):
        x = subtract(x[along(axis, slice(1, None))], x[along(axis, slice(-1))])
    return x


def clip(
    x: Array, /, min: float | Array | None = None, max: float | Array | None = None, out: Array | None = None
) -> Array:
    """Each element brought within the bounds, in the dtype of `x` unless they are floats and it is not. NaN wins."""
    clipped = check_array(x)
    if x.dtype.kind in "iu":  # a bound beyond the dtype is no bound
        limits = _dtypes.iinfo(x)
        min = None if isinstance(min, int) and min < limits.min else min
        max = None if isinstance(max, int) and max > limits.max else max
    if min is not None:
        clipped = _core.maximum(clipped, min)
    if max is not None:
        clipped = _core.minimum(clipped, max)
    would_truncate = clipped.dtype.kind == "f" and x.dtype.kind != "f"
    clipped = clipped if would_truncate else astype(clipped, x.dtype, copy=clipped is x)
    return clipped if out is None else _core.maximum(clipped, clipped, out)  # which stores by the rules of `out`
