"""The products of the main namespace."""

from __future__ import annotations

import math
from collections.abc import Sequence

from . import _core, _statistics
from ._arguments import Integers, check_array, check_axes, check_axis
from ._core import Array
from ._dtypes import result_type
from ._manipulation import moveaxis, permute_dims, reshape


def matmul(x1: Array, x2: Array, /) -> Array:
    """`x1 @ x2`: the product over the last two dimensions. The others are broadcast."""
    return check_array(x1) @ check_array(x2)


def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The sum of `conj(x1) * x2` along an axis. The others are broadcast."""
    a, b = (moveaxis(x, check_axis(axis, check_array(x).ndim), -1) for x in (x1, x2))
    if a.shape[-1] != b.shape[-1]:
        raise ValueError(f"the shapes {x1.shape} and {x2.shape} must agree along axis {axis}")
    return _statistics.sum((_core.conj(a) if a.dtype.kind == "c" else a) * b, axis=-1, dtype=result_type(a, b))


def tensordot(x1: Array, x2: Array, /, *, axes: int | Sequence[Integers] = 2) -> Array:
    """The sum of products over pairs of axes: those listed, or the last `axes` of `x1` and the first of `x2`."""
    if not isinstance(axes, Sequence) and axes < 0:
        raise ValueError(f"tensordot cannot sum over {axes} axes")
    first, second = axes if isinstance(axes, Sequence) else (range(-axes, 0), range(axes))
    summed1, summed2 = check_axes(first, check_array(x1).ndim), check_axes(second, check_array(x2).ndim)
    extents = [x1.shape[d] for d in summed1]
    if extents != [x2.shape[d] for d in summed2]:
        raise ValueError(f"the shapes {x1.shape} and {x2.shape} must agree along the axes {summed1} and {summed2}")
    kept1, kept2 = [d for d in range(x1.ndim) if d not in summed1], [d for d in range(x2.ndim) if d not in summed2]
    rows, columns = [x1.shape[d] for d in kept1], [x2.shape[d] for d in kept2]
    a = reshape(permute_dims(x1, (*kept1, *summed1)), (math.prod(rows), math.prod(extents)))
    b = reshape(permute_dims(x2, (*summed2, *kept2)), (math.prod(extents), math.prod(columns)))
    return reshape(a @ b, (*rows, *columns))


def dot(a: Array | complex, b: Array | complex) -> Array:
    """NumPy's: the sum of products over the last axis of `a`, and the only or second to last of `b`."""
    if not (isinstance(a, Array) and isinstance(b, Array) and a.ndim and b.ndim):
        return _core.multiply(a, b)
    return a @ b if b.ndim <= 2 else tensordot(a, b, axes=(-1, -2))
