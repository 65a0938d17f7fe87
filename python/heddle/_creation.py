"""Making arrays, and converting them."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence

from . import _core, _dtypes
from ._arguments import Integers, check_array, choose
from ._core import Array, Device
from ._devices import DeviceLike, as_device, space_number
from ._dtypes import DType, DTypeLike, Scalar, as_dtype, narrowed_for
from ._exchange import from_cuda_interface, from_dlpack, moved
from ._manipulation import broadcast_arrays, reshape, stack


def astype(x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike | None = None) -> Array:
    """The values in another dtype. Without `copy`, `x` itself if nothing changes."""
    return _converted(check_array(x), as_dtype(dtype), as_device(device, x.device), None, copy or None)


def as_inexact(x: Array) -> Array:
    """Integers and bools become the device's widest floats."""
    return x if check_array(x).dtype.kind in "fc" else astype(x, narrowed_for(x.device, _dtypes.float64))


def _converted(x: Array, dtype: DType | None, device: Device, space: str | None, copy: bool | None) -> Array:
    dtype = dtype or narrowed_for(device, x.dtype)
    if dtype is x.dtype:
        return moved(x, device, space, copy)
    if copy is False:
        raise ValueError(f"an array of {x.dtype} becomes one of {dtype} only by a copy; allow one")
    if narrowed_for(x.device, dtype) is not dtype:
        x = moved(x, device, space, None)
    return moved(_core.convert(x, dtype._number), device, space, None)


def _from_buffer(obj: object, dtype: DType | None, device: Device, space: str | None, copy: bool | None) -> Array:
    # A device without double can still be given such values, if the host narrows them.
    first = device if device.has_double else Device("cpu")
    x = _core.from_buffer(obj, first, space_number(space), copy)
    if x is None:
        raise ValueError(f"{device.id} can take this buffer only by a copy; allow one")
    return _converted(x, dtype, device, space, False if copy is False else None)


def _from_values(obj: object, dtype: DType | None, device: Device | None, space: str | None) -> Array:
    x = _core.from_values(obj, -1 if dtype is None else dtype._number, as_device(device), space_number(space))
    if x is not None:
        return x
    if isinstance(obj, str) or not isinstance(obj, Sequence):
        raise TypeError(f"cannot make an array of {type(obj)}; pass numbers, sequences of them, or arrays")
    device = device or next((item.device for item in obj if isinstance(item, Array)), None)
    parts = [asarray(item, dtype=dtype, device=device, space=space) for item in obj]
    return stack(parts) if parts else empty(0, dtype=dtype, device=device, space=space)


def asarray(
    obj: object,
    /,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
    copy: bool | None = None,
    space: str | None = None,
) -> Array:
    """An array of numbers, nested sequences, a buffer, or any library's array. It shares memory where it can."""
    dtype = None if dtype is None else as_dtype(dtype)
    device = None if device is None else as_device(device)
    if isinstance(obj, Array):
        x = obj
    elif _core.has_buffer(obj) and not hasattr(obj, "__cuda_array_interface__"):
        return _from_buffer(obj, dtype, as_device(device), space, copy)
    elif hasattr(obj, "__dlpack__"):
        x = from_dlpack(obj)
    elif hasattr(obj, "__cuda_array_interface__"):
        x = from_cuda_interface(obj, obj.__cuda_array_interface__, device)
    elif copy is False:
        raise ValueError(f"{type(obj)} becomes an array only by a copy; allow one")
    else:
        return _from_values(obj, dtype, device, space)
    return _converted(x, dtype, device or x.device, space, copy)


def _chosen(dtype: DTypeLike | None, device: Device, otherwise: DType = _dtypes.float64) -> DType:
    return narrowed_for(device, otherwise) if dtype is None else as_dtype(dtype)


def empty(
    shape: Integers, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None, space: str | None = None
) -> Array:
    """An array with any contents."""
    device = as_device(device)
    return _core.empty(shape, _chosen(dtype, device)._number, device, space_number(space))


def _filled(x: Array, value: Scalar) -> Array:
    x[...] = value
    return x


def zeros(
    shape: Integers, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None, space: str | None = None
) -> Array:
    """An array of 0."""
    return _filled(empty(shape, dtype=dtype, device=device, space=space), 0)


def ones(
    shape: Integers, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None, space: str | None = None
) -> Array:
    """An array of 1."""
    return _filled(empty(shape, dtype=dtype, device=device, space=space), 1)


def full(
    shape: Integers,
    fill_value: Scalar,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
    space: str | None = None,
) -> Array:
    """An array of one value."""
    device = as_device(device)
    dtype = _chosen(dtype, device, _dtypes.scalar_dtype(fill_value))
    return _filled(empty(shape, dtype=dtype, device=device, space=space), fill_value)


def empty_like(x: Array, /, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None) -> Array:
    """An array with any contents, and otherwise like `x`."""
    device = as_device(device, check_array(x).device)
    return empty(x.shape, dtype=_chosen(dtype, device, x.dtype), device=device, space=x.space)


def full_like(
    x: Array, /, fill_value: Scalar, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None
) -> Array:
    """An array of one value, and otherwise like `x`."""
    return _filled(empty_like(x, dtype=dtype, device=device), fill_value)


def zeros_like(x: Array, /, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None) -> Array:
    """An array of 0, and otherwise like `x`."""
    return full_like(x, 0, dtype=dtype, device=device)


def ones_like(x: Array, /, *, dtype: DTypeLike | None = None, device: DeviceLike | None = None) -> Array:
    """An array of 1, and otherwise like `x`."""
    return full_like(x, 1, dtype=dtype, device=device)


def _integer_range(values: range, dtype: DType, device: Device) -> Array:
    limits = _dtypes.iinfo(dtype)
    for end in (*values[:1], *values[-1:]):
        if not limits.min <= end <= limits.max:
            raise OverflowError(f"Python integer {end} is out of bounds for {dtype}; use a wider dtype")
    wrapped_step = (values.step - limits.min) % (1 << limits.bits) + limits.min
    return _core.ramp(values.start if values else 0, wrapped_step, len(values), dtype._number, device)


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """The values from `start` on, `step` apart, that come before `stop`. One argument is `stop`."""
    if stop is None:
        start, stop = 0, start
    if step == 0:
        raise ZeroDivisionError("arange's step cannot be 0")
    device = as_device(device)
    are_whole = all(_dtypes.scalar_dtype(each).kind in "biu" for each in (start, stop, step))
    dtype = _chosen(dtype, device, _dtypes.int64 if are_whole else _dtypes.float64)
    if are_whole and dtype.kind in "iu":
        return _integer_range(range(int(start), int(stop), int(step)), dtype, device)
    steps = -((int(start) - int(stop)) // int(step)) if are_whole else (float(stop) - float(start)) / float(step)
    if not steps < 1 << 63:
        raise ValueError(f"there is no end of the steps of {step} from {start} to {stop}")
    working = dtype if dtype.kind == "f" else narrowed_for(device, _dtypes.float64)
    count = math.ceil(steps) if steps > 0 else 0
    return astype(_core.ramp(start, step, count, working._number, device), dtype, copy=False)


def _even_steps(start: float, stop: float, count: int, has_end: bool, device: Device) -> Array:
    parts = max(count - has_end, 1)
    step = (stop - start) / parts if math.isfinite(stop - start) else stop / parts - start / parts
    x = _core.ramp(start, step, count, narrowed_for(device, _dtypes.float64)._number, device)
    if has_end and count > 1:
        x[-1] = stop
    return x


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
    endpoint: bool = True,
) -> Array:
    """`num` evenly spaced values from `start` to `stop`, or without `endpoint` to one step before it."""
    device, count, first, last = as_device(device), operator.index(num), complex(start), complex(stop)
    x = _even_steps(first.real, last.real, count, endpoint, device)
    if "c" in (_dtypes.scalar_dtype(start).kind, _dtypes.scalar_dtype(stop).kind):
        x = astype(x, narrowed_for(device, _dtypes.complex128))
        _core.imag(x)[...] = _even_steps(first.imag, last.imag, count, endpoint, device)
    dtype = _chosen(dtype, device, x.dtype)
    return astype(_core.floor(x) if dtype.kind in "iu" else x, dtype, copy=False)


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
) -> Array:
    """A matrix of 0, with 1 on the diagonal that is `k` above the main one."""
    x = zeros((n_rows, n_rows if n_cols is None else n_cols), dtype=dtype, device=device)
    rows, columns = x.shape
    top, left = max(-k, 0), max(k, 0)
    reshape(x, -1)[top * columns + left :: columns + 1][: max(min(rows - top, columns - left), 0)] = 1
    return x


def _triangle(x: Array, k: int, is_lower: bool) -> Array:
    if check_array(x).ndim < 2:
        raise ValueError(f"a triangle is taken of matrices, and not of the shape {x.shape}")
    rows, columns = x.shape[-2:]
    k = max(min(k, columns), -rows)
    diagonal, column = arange(k, k + rows, device=x.device)[:, None], arange(columns, device=x.device)
    return _core.where(column <= diagonal if is_lower else column >= diagonal, x, False)


def tril(x: Array, /, *, k: int = 0) -> Array:
    """The matrices with 0 above the diagonal that is `k` above the main one."""
    return _triangle(x, k, True)


def triu(x: Array, /, *, k: int = 0) -> Array:
    """The matrices with 0 below the diagonal that is `k` above the main one."""
    return _triangle(x, k, False)


def meshgrid(*arrays: Array, indexing: str = "xy") -> tuple[Array, ...]:
    """A grid of each coordinate. With 'xy' the first two dimensions are swapped, and with 'ij' they are not."""
    axes = list(range(len(arrays)))
    if choose("indexing", indexing, ("ij", "xy")):
        axes[:2] = reversed(axes[:2])
    lines = (reshape(x, [-1 if d == axis else 1 for d in sorted(axes)]) for x, axis in zip(arrays, axes, strict=True))
    return tuple(moved(grid, grid.device, None, True) for grid in broadcast_arrays(*lines))
