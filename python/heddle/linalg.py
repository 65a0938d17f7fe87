"""The standard's extension for linear algebra. A matrix is the last two dimensions, and the others are a batch."""

from __future__ import annotations

import math
import operator

from . import _core, _dtypes, _statistics
from ._arguments import Integers, axes_or_all, check_array, check_axis, choose
from ._core import Array
from ._creation import as_inexact, asarray, astype
from ._dtypes import DTypeLike
from ._factors import (
    LinAlgError,
    check_matrices,
    check_square,
    cholesky,
    det,
    eig,
    eigh,
    eigvals,
    eigvalsh,
    identities_for,
    inv,
    qr,
    slogdet,
    solve,
    svd,
    svdvals,
)
from ._linear_algebra import matmul, tensordot, vecdot
from ._manipulation import diagonal, matrix_transpose, moveaxis, squeeze, stack, unstack

# fmt: off
__all__ = [
    "LinAlgError", "cholesky", "cross", "det", "diagonal", "eig", "eigh", "eigvals", "eigvalsh", "inv", "matmul",
    "matrix_norm", "matrix_power", "matrix_rank", "matrix_transpose", "outer", "pinv", "qr", "slogdet", "solve", "svd",
    "svdvals", "tensordot", "trace", "vecdot", "vector_norm",
]
# fmt: on


def cross(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The cross product along an axis whose extent is 3. The others are broadcast."""
    a, b = (moveaxis(x, check_axis(axis, check_array(x).ndim), 0) for x in (x1, x2))
    if (len(a), len(b)) != (3, 3):
        raise ValueError(f"the shapes {x1.shape} and {x2.shape} must both have 3 along axis {axis}")
    (ax, ay, az), (bx, by, bz) = unstack(a), unstack(b)
    return stack([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx], axis=axis)


def outer(x1: Array, x2: Array, /) -> Array:
    """The product of each element of one vector with each of the other."""
    if (check_array(x1).ndim, check_array(x2).ndim) != (1, 1):
        raise ValueError(f"outer takes two vectors, and not the shapes {x1.shape} and {x2.shape}")
    return x1[:, None] * x2


def trace(x: Array, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The sum of the diagonal that is `offset` above the main one."""
    return _statistics.sum(diagonal(x, offset=offset), axis=-1, dtype=dtype)


def matrix_power(x: Array, n: int, /) -> Array:
    """`x` multiplied `n` times. A negative power is that of the inverse."""
    n, side = operator.index(n), check_square(x).shape[-1]
    if n == 0:
        return identities_for(x, side, side)
    power = base = inv(x) if n < 0 else x
    for bit in f"{abs(n):b}"[1:]:
        power = power @ power @ base if bit == "1" else power @ power
    return x.copy() if power is x else power


def _are_significant(x: Array, values: Array, rtol: float | Array | None) -> Array:
    share = max(x.shape[-2:]) * _dtypes.finfo(values).eps if rtol is None else rtol
    return values > values[..., :1] * asarray(share, dtype=values.dtype, device=x.device)[..., None]


def matrix_rank(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    """How many singular values are above `rtol` times the greatest. That is the longer side times eps, unless given."""
    return _are_significant(x, svdvals(x), rtol).sum(-1)


def pinv(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    """The pseudo-inverse, of the singular values that `matrix_rank` counts."""
    u, s, vh = svd(_core.conj(as_inexact(x)), full_matrices=False)
    return (vh.mT * _core.where(_are_significant(x, s, rtol), 1 / s, 0)[..., None, :]) @ u.mT


def _largest(magnitudes: Array, axes: tuple[int, ...]) -> Array:
    return magnitudes.max(axes, keepdims=True) if magnitudes.size else magnitudes.sum(axes, keepdims=True)


def _norm(x: Array, axes: tuple[int, ...], order: float) -> Array:
    magnitudes = x if order == 2 and x.dtype.kind == "f" else abs(x)
    if order == math.inf:
        return _largest(magnitudes, axes)
    if order == -math.inf:
        return magnitudes.min(axes, keepdims=True)
    if order in (0, 1):
        return astype((magnitudes if order else x != 0).sum(axes, keepdims=True), magnitudes.dtype, copy=False)
    total = (magnitudes**order).sum(axes, keepdims=True)
    return _core.sqrt(total) if order == 2 else total ** (1 / order)


def vector_norm(x: Array, /, *, axis: Integers | None = None, keepdims: bool = False, ord: float = 2) -> Array:
    """`sum(abs(x) ** ord) ** (1 / ord)` over those axes, or over all. 0 counts what is not 0; inf is the greatest."""
    axes = axes_or_all(x, axis)
    norms = _norm(as_inexact(x), axes, float(ord))
    return norms if keepdims else squeeze(norms, axes)


def matrix_norm(x: Array, /, *, keepdims: bool = False, ord: float | str = "fro") -> Array:
    """By 'fro', 'nuc', the greatest sum of a column (1) or a row (inf), or singular value (2). Negated, the least."""
    x = as_inexact(check_matrices(x))
    if isinstance(ord, str):
        norms = svdvals(x).sum(-1) if choose("ord", ord, ("fro", "nuc")) else vector_norm(x, axis=(-2, -1))
    elif abs(ord) in (1, 2, math.inf):
        sizes = svdvals(x) if abs(ord) == 2 else abs(x).sum(-2 if abs(ord) == 1 else -1)
        norms = vector_norm(sizes, axis=-1, ord=math.copysign(math.inf, ord))
    else:
        raise ValueError(f"a matrix has no norm of order {ord}; use 'fro', 'nuc', or 1, 2 or inf with either sign")
    return norms[..., None, None] if keepdims else norms
