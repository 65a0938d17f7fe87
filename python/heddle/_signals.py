"""NumPy's functions on sampled data: comparing, padding, interpolating and convolving."""

from __future__ import annotations

from typing import Any

from . import _core, _dtypes
from ._arguments import along, check_array, choose
from ._core import Array
from ._creation import arange, as_inexact, asarray, astype, empty, zeros
from ._dtypes import narrowed_for, result_type
from ._manipulation import broadcast_to, concat, strided
from ._searching import argsort, searchsorted, take


def isclose(
    a: Array | complex, b: Array | complex, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> Array:
    """Whether `abs(a - b) <= atol + rtol * abs(b)`. An infinity is close only to itself."""
    if not isinstance(b, Array):
        b = asarray(b, dtype=result_type(check_array(a), 0.0, b), device=check_array(a).device)
    b = as_inexact(b)
    close = (abs(a - b) <= atol + rtol * abs(b)) & _core.isfinite(b) | (b == a)
    return close | (b != b) & (a != a) if equal_nan else close


def allclose(
    a: Array | complex, b: Array | complex, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> bool:
    """Whether all are `isclose`. It waits."""
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


_MODES = ("constant", "edge", "reflect", "symmetric", "wrap")


def _pairs(name: str, given: Any, rank: int) -> list[list[Any]]:
    values = asarray(given, device="cpu")
    if values.ndim > 2 or values.shape[-1:] not in ((), (1,), (2,)) or values.shape[:-1] not in ((), (1,), (rank,)):
        raise ValueError(f"{name} is one value, one pair, or a pair for each of the {rank} dimensions, and not {given}")
    return list(broadcast_to(values, (rank, 2)).tolist())


def _sources(places: Array, extent: int, mode: str) -> Array:
    if mode == "edge" or extent == 1:
        return places.clip(0, extent - 1)
    if mode == "wrap":
        return places % extent
    repeats_edge = mode == "symmetric"
    period = 2 * (extent - 1 + repeats_edge)
    return _core.minimum(places % period, period - repeats_edge - places % period)


def pad(array: Array, pad_width: Any, mode: str = "constant", *, constant_values: Any = 0) -> Array:
    """With so many elements before and after each axis: by 'constant', 'edge', 'reflect', 'symmetric' or 'wrap'."""
    mode, widths = _MODES[choose("mode", mode, _MODES)], _pairs("pad_width", pad_width, check_array(array).ndim)
    if not all(isinstance(width, int) for pair in widths for width in pair):
        raise TypeError(f"the widths of padding are integers, unlike in {pad_width}")
    if any(min(pair) < 0 for pair in widths):
        raise ValueError(f"the widths of padding cannot be negative, as in {pad_width}; use a slice to cut")
    shape = [extent + sum(pair) for extent, pair in zip(array.shape, widths, strict=True)]
    padded = empty(shape, dtype=array.dtype, device=array.device, space=array.space)
    middles = [slice(before, before + extent) for extent, (before, _) in zip(array.shape, widths, strict=True)]
    padded[tuple(middles)] = array
    for axis, values in enumerate(_pairs("constant_values", constant_values, array.ndim)):
        extent, middle = array.shape[axis], middles[axis]
        for (start, stop), value in zip(((0, middle.start), (middle.stop, shape[axis])), values, strict=True):
            if mode != "constant" and start < stop:
                if not extent:
                    raise ValueError(f"the empty axis {axis} has no elements to pad by {mode!r}; use 'constant'")
                places = arange(start - middle.start, stop - middle.start, device=array.device)
                value = take(padded[along(axis, middle)], _sources(places, extent, mode), axis=axis)
            padded[along(axis, slice(start, stop))] = value
    return padded


def _wrapped(x: Array, xp: Array, fp: Array, period: float) -> tuple[Array, Array, Array]:
    if not period:
        raise ValueError("a period cannot be 0")
    order = argsort(xp % period)
    xp, fp = (xp % period)[order], fp[order]
    return x % period, concat([xp[-1:] - period, xp, xp[:1] + period]), concat([fp[-1:], fp, fp[:1]])


def interp(
    x: Array | float,
    xp: Array,
    fp: Array,
    left: complex | None = None,
    right: complex | None = None,
    period: float | None = None,
) -> Array:
    """The values at `x` of the straight lines through the points (`xp`, `fp`), where `xp` ascends."""
    if check_array(xp).ndim != 1 or xp.shape != check_array(fp).shape or not xp.size:
        raise ValueError(f"xp and fp must be vectors of one length that is not 0, and are {xp.shape} and {fp.shape}")
    real = narrowed_for(xp.device, _dtypes.float64)
    x = astype(x, real, copy=False) if isinstance(x, Array) else asarray(x, dtype=real, device=xp.device)
    xp, fp = astype(xp, real, copy=False), astype(fp, result_type(fp, real), copy=False)
    if period is not None:
        (x, xp, fp), left, right = _wrapped(x, xp, fp, abs(period)), None, None
    before = (searchsorted(xp, x, side="right") - 1).clip(0)
    after = (before + 1).clip(None, xp.size - 1)
    x0, x1, y0, y1 = xp[before], xp[after], fp[before], fp[after]
    slope = (y1 - y0) / (x1 - x0)
    y = slope * (x - x0) + y0
    y = _core.where(y == y, y, slope * (x - x1) + y1)  # from an infinity, the other end may still give one
    y = _core.where((x == x0) | (y != y) & (y0 == y1) & (x == x), y0, y)
    y = _core.where(x < xp[0], fp[0] if left is None else left, y)
    return _core.where(x > xp[-1], fp[-1] if right is None else right, y)


def convolve(a: Array, v: Array, mode: str = "full") -> Array:
    """The convolution of two vectors: 'full', as long as the longer with 'same', or where they overlap with 'valid'."""
    if max(check_array(a).ndim, check_array(v).ndim) > 1 or not a.size or not v.size:
        raise ValueError(f"convolve takes two vectors that are not empty, and not the shapes {a.shape} and {v.shape}")
    a, v = (a.ravel(), v.ravel()) if a.size >= v.size else (v.ravel(), a.ravel())
    dtype, reach = result_type(a, v), v.size - 1
    before, length = ((reach, a.size + reach), ((reach + 1) // 2, a.size), (0, a.size - reach))[
        choose("mode", mode, ("full", "same", "valid"))
    ]
    padded = zeros(length + reach, dtype=dtype, device=a.device, space=a.space)
    padded[before : before + a.size] = a
    return v[::-1] @ strided(padded, (v.size, length), (dtype.itemsize, dtype.itemsize))
