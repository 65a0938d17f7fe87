"""The standard's extension for Fourier transforms, of any length.

`n` or `s` cuts the input short, or pads it with zeros. `norm` says which direction divides by the length: 'backward',
'forward', or with 'ortho' each by its square root.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence

from . import _core, _dtypes
from ._arguments import Integers, axes_or_all, check_array, check_axes, check_axis, choose, integers
from ._core import Array
from ._creation import arange, as_inexact, astype
from ._devices import DeviceLike
from ._dtypes import DTypeLike, result_type
from ._manipulation import roll

# fmt: off
__all__ = [
    "fft", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifftn", "ifftshift", "ihfft", "irfft", "irfftn", "rfft",
    "rfftfreq", "rfftn",
]
# fmt: on

_FORWARD, _INVERSE, _FROM_REAL, _TO_REAL = range(4)  # fourier_kind
_Plan = list[tuple[int, int]]  # each axis with its length


def _plan(x: Array, s: Sequence[int] | None, axes: Integers | None, ends_real: bool = False) -> _Plan:
    rank = check_array(x).ndim
    axes = check_axes(range(-rank if s is None else -len(integers(s)), 0) if axes is None else axes, rank)
    lengths = [x.shape[axis] for axis in axes]
    if s is not None:
        if len(integers(s)) != len(axes):
            raise ValueError(f"s and axes must be as long, and are {s} and {axes}")
        lengths = [own if given == -1 else given for own, given in zip(lengths, integers(s), strict=True)]
    elif ends_real and axes:
        lengths[-1] = 2 * (lengths[-1] - 1)
    if min(lengths, default=1) < 1:
        raise ValueError(f"a Fourier transform of the shape {x.shape} cannot have the lengths {tuple(lengths)}")
    return list(zip(axes, lengths, strict=True))


def _one_length(n: int | None) -> list[int] | None:
    if n is not None and operator.index(n) < 1:
        raise ValueError(f"a Fourier transform has at least 1 point, and not {n}")
    return None if n is None else [n]


def _line_plan(x: Array, n: int | None, axis: int, ends_real: bool = False) -> _Plan:
    """`_plan` for one axis. A GPU would idle during all of that one's checks."""
    axis = check_axis(axis, check_array(x).ndim)
    if n is None and not ends_real and x.shape[axis]:
        return [(axis, x.shape[axis])]
    return _plan(x, _one_length(n), axis, ends_real)


def _scale(plan: _Plan, norm: str | None, is_inverse: bool) -> float:
    choice = 0 if norm is None else choose("norm", norm, ("backward", "forward", "ortho"))
    if choice == is_inverse:
        return 1
    size = math.prod(length for _, length in plan)
    return 1 / math.sqrt(size) if choice == 2 else 1 / size


def _complex(kind: int, x: Array, plan: _Plan, scale: float) -> Array:
    if x.dtype.kind != "c":
        x = as_inexact(x)
        x = astype(x, result_type(x, 1j), copy=False)
    if not plan:
        return x
    axes, lengths = zip(*sorted(plan), strict=True)
    return _core.fourier(kind, x, axes, lengths, scale)


def _both_complex(kind: int, x: Array, plan: _Plan, norm: str | None) -> Array:
    result = _complex(kind, x, plan, _scale(plan, norm, kind == _INVERSE))
    return x.copy() if result is x else result


def _check_some_axis(plan: _Plan) -> None:
    if not plan:
        raise ValueError("a real Fourier transform needs at least one axis")


def _from_real(x: Array, plan: _Plan, scale: float) -> Array:
    _check_some_axis(plan)
    if x.dtype.kind == "c":
        raise TypeError(f"a real Fourier transform cannot take {x.dtype}; use fft, or take the real parts")
    return _complex(_FORWARD, _core.fourier(_FROM_REAL, as_inexact(x), *plan[-1], scale), plan[:-1], 1)


def _to_real(x: Array, plan: _Plan, scale: float) -> Array:
    _check_some_axis(plan)
    return _complex(_TO_REAL, _complex(_INVERSE, x, plan[:-1], 1), plan[-1:], scale)


def fft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The discrete Fourier transform along an axis."""
    return _both_complex(_FORWARD, x, _line_plan(x, n, axis), norm)


def ifft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The inverse of `fft`."""
    return _both_complex(_INVERSE, x, _line_plan(x, n, axis), norm)


def fftn(
    x: Array, /, *, s: Sequence[int] | None = None, axes: Sequence[int] | None = None, norm: str = "backward"
) -> Array:
    """`fft` along those axes, or along all."""
    return _both_complex(_FORWARD, x, _plan(x, s, axes), norm)


def ifftn(
    x: Array, /, *, s: Sequence[int] | None = None, axes: Sequence[int] | None = None, norm: str = "backward"
) -> Array:
    """The inverse of `fftn`."""
    return _both_complex(_INVERSE, x, _plan(x, s, axes), norm)


def rfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The first `n // 2 + 1` results of the `fft` of real numbers. The others are their conjugates."""
    plan = _line_plan(x, n, axis)
    return _from_real(x, plan, _scale(plan, norm, False))


def irfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The inverse of `rfft`. `n` is the result's length, which is even unless given."""
    plan = _line_plan(x, n, axis, ends_real=True)
    return _to_real(x, plan, _scale(plan, norm, True))


def rfftn(
    x: Array, /, *, s: Sequence[int] | None = None, axes: Sequence[int] | None = None, norm: str = "backward"
) -> Array:
    """`rfft` along the last of the axes, and `fft` along the others."""
    plan = _plan(x, s, axes)
    return _from_real(x, plan, _scale(plan, norm, False))


def irfftn(
    x: Array, /, *, s: Sequence[int] | None = None, axes: Sequence[int] | None = None, norm: str = "backward"
) -> Array:
    """The inverse of `rfftn`. `s` has the result's lengths."""
    plan = _plan(x, s, axes, ends_real=True)
    return _to_real(x, plan, _scale(plan, norm, True))


def hfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The real `fft` of a Hermitian signal, of which `x` is the first half. `n` is the result's length."""
    plan = _line_plan(x, n, axis, ends_real=True)
    return _to_real(_core.conj(as_inexact(x)), plan, _scale(plan, norm, False))


def ihfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The inverse of `hfft`."""
    plan = _line_plan(x, n, axis)
    return _core.conj(_from_real(x, plan, _scale(plan, norm, True)))


def _frequencies(cycles: Array, n: int, d: float, dtype: DTypeLike | None) -> Array:
    if dtype is not None and _dtypes.as_dtype(dtype).kind != "f":
        raise TypeError(f"frequencies have a real floating dtype, and not {dtype}")
    frequencies = cycles * (1 / (n * float(d)))
    return frequencies if dtype is None else astype(frequencies, dtype, copy=False)


def fftfreq(n: int, /, *, d: float = 1.0, dtype: DTypeLike | None = None, device: DeviceLike | None = None) -> Array:
    """The frequency of each result of `fft`, for `n` samples that are `d` apart."""
    _one_length(n)
    return _frequencies(ifftshift(arange(-(n // 2), (n + 1) // 2, device=device)), n, d, dtype)


def rfftfreq(n: int, /, *, d: float = 1.0, dtype: DTypeLike | None = None, device: DeviceLike | None = None) -> Array:
    """The frequency of each result of `rfft`, for `n` samples that are `d` apart."""
    _one_length(n)
    return _frequencies(arange(n // 2 + 1, device=device), n, d, dtype)


def _shift(x: Array, axes: Integers | None, direction: int) -> Array:
    axes = axes_or_all(x, axes)
    return roll(x, [direction * (x.shape[axis] // 2) for axis in axes], axis=axes)


def fftshift(x: Array, /, *, axes: Integers | None = None) -> Array:
    """Moves the frequency 0 to the middle of those axes, or of all."""
    return _shift(x, axes, 1)


def ifftshift(x: Array, /, *, axes: Integers | None = None) -> Array:
    """The inverse of `fftshift`."""
    return _shift(x, axes, -1)
