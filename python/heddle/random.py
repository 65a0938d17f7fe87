"""Seeded random numbers, which are the same on every device. They are not for cryptography."""

from __future__ import annotations

import _thread
import math
import operator
import os
from typing import Any

from . import _core, _dtypes, _pickling
from ._arguments import Integers, check_array, check_axis, integers
from ._core import Array, Device
from ._creation import as_inexact, asarray, astype
from ._devices import DeviceLike, as_device
from ._dtypes import DType, DTypeLike, as_dtype, narrowed_for
from ._manipulation import broadcast_shapes
from ._searching import argsort, searchsorted, take

__all__ = ["Generator", "default_rng"]

_UNIFORM, _NORMAL, _INTEGERS = range(3)  # distribution
_PICKLE_VERSION = 1
_WORD = (1 << 64) - 1
_streams_lock = _thread.allocate_lock()


def _shape_of(size: Integers | None, *parameters: float | Array) -> tuple[int, ...]:
    own = broadcast_shapes(*(each.shape for each in parameters if isinstance(each, Array)))
    shape = own if size is None else integers(size)
    if min(shape, default=0) < 0:
        raise ValueError(f"the size {size} has a negative extent")
    if broadcast_shapes(own, shape) != shape:
        raise ValueError(f"parameters of shape {own} do not fit the size {shape}")
    return shape


class Generator:
    """Makes arrays on a device. They depend only on the seed, on how many calls came before, and on the arguments."""

    def __init__(self, seed: int | None = None, *, device: DeviceLike | None = None) -> None:
        self.seed: int = int.from_bytes(os.urandom(8)) if seed is None else operator.index(seed)
        if not 0 <= self.seed <= _WORD:
            raise ValueError(f"a seed is from 0 to 2**64 - 1, and not {seed}")
        self.device: Device = as_device(device)
        self._streams = 0

    def __repr__(self) -> str:
        return f"Generator({self.seed}, device={self.device.id!r})"

    def __getstate__(self) -> tuple[object, ...]:
        return _PICKLE_VERSION, self.seed, self._streams, self.device.id

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        _pickling.check_version("generator", state[0], _PICKLE_VERSION)
        _, self.seed, self._streams, device = state
        self.device = _pickling.device_or_default(device)

    def _draw(self, of: int, shape: tuple[int, ...], dtype: DType, greatest: int = _WORD) -> Array:
        if math.prod(shape) >> 60:
            raise ValueError(f"an array of shape {shape} is too big")
        with _streams_lock:
            stream, self._streams = self._streams, self._streams + 1
        return _core.draw(self.device, of, dtype._number, math.prod(shape), self.seed, stream, greatest).reshape(shape)

    def _reals(self, of: int, shape: tuple[int, ...], dtype: DTypeLike | None) -> Array:
        dtype = narrowed_for(self.device, _dtypes.float64) if dtype is None else as_dtype(dtype)
        if dtype.kind != "f":
            raise TypeError(f"these numbers are float32 or float64, and not {dtype}")
        return self._draw(of, shape, dtype)

    def random(self, size: Integers | None = None, dtype: DTypeLike | None = None) -> Array:
        """Uniform between 0 and 1, and never either."""
        return self._reals(_UNIFORM, _shape_of(size), dtype)

    def standard_normal(self, size: Integers | None = None, dtype: DTypeLike | None = None) -> Array:
        """Normal, with a mean of 0 and a deviation of 1."""
        return self._reals(_NORMAL, _shape_of(size), dtype)

    def uniform(
        self,
        low: float | Array = 0.0,
        high: float | Array = 1.0,
        size: Integers | None = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """Uniform from `low` to `high`, which are broadcast. Rounding may give either."""
        width = high - low
        if not isinstance(width, Array) and not 0 <= width < math.inf:
            raise ValueError(f"the range from {low} to {high} must be finite, and must not descend")
        return _stretched(self.random(_shape_of(size, width), dtype), width, low)

    def normal(
        self,
        loc: float | Array = 0.0,
        scale: float | Array = 1.0,
        size: Integers | None = None,
        *,
        dtype: DTypeLike | None = None,
    ) -> Array:
        """Normal, with the mean `loc` and the deviation `scale`, which are broadcast."""
        if (scale < 0).any() if isinstance(scale, Array) else scale < 0:
            raise ValueError("a deviation cannot be negative")
        return _stretched(self.standard_normal(_shape_of(size, loc, scale), dtype), scale, loc)

    def integers(
        self,
        low: int,
        high: int | None = None,
        size: Integers | None = None,
        dtype: DTypeLike = _dtypes.int64,
        endpoint: bool = False,
    ) -> Array:
        """Uniform from `low` to before `high`, or with `endpoint` to `high` itself. One bound is `high`."""
        least, end = (0, operator.index(low)) if high is None else (operator.index(low), operator.index(high))
        greatest, dtype = end - (not endpoint), as_dtype(dtype)
        if dtype.kind not in "biu":
            raise TypeError(f"these numbers have an integer dtype or bool, and not {dtype}")
        if greatest < least:
            raise ValueError(f"there is no integer from {least} to {greatest}")
        floor, ceiling = (0, 1) if dtype.kind == "b" else (_dtypes.iinfo(dtype).min, _dtypes.iinfo(dtype).max)
        if least < floor or greatest > ceiling:
            raise ValueError(f"the integers from {least} to {greatest} do not fit {dtype}; use a wider dtype")
        drawn = self._draw(_INTEGERS, _shape_of(size), _dtypes.uint64, greatest - least)
        if least:
            drawn += least & _WORD
        return astype(drawn, dtype, copy=False)

    def _order(self, count: int) -> Array:
        return argsort(self._draw(_INTEGERS, _shape_of(count), _dtypes.uint64))

    def _population(self, given: int | Array, axis: int) -> tuple[Array | None, int]:
        if hasattr(given, "__index__") and not getattr(given, "ndim", 0):
            return None, operator.index(given)
        x = given if isinstance(given, Array) else asarray(given, device=self.device)
        return x, x.shape[check_axis(axis, check_array(x).ndim)]

    def permutation(self, x: int | Array, axis: int = 0) -> Array:
        """A copy of `x` that is shuffled along the axis. An integer stands for its `arange`."""
        population, count = self._population(x, axis)
        return self._order(count) if population is None else take(population, self._order(count), axis=axis)

    def _weights(self, p: Array, count: int) -> Array:
        weights = as_inexact(p if isinstance(p, Array) else asarray(p, device=self.device))
        if weights.shape != (count,):
            raise ValueError(f"p needs the shape {(count,)}, and has {weights.shape}")
        if not (weights >= 0).all() or abs(float(weights.sum()) - 1) > math.sqrt(_dtypes.finfo(weights).eps):
            raise ValueError("probabilities cannot be negative or NaN, and must add up to 1; divide them by their sum")
        return weights

    def _weighted(self, weights: Array, shape: tuple[int, ...], replace: bool) -> Array:
        if replace:  # in integers, since a running floating sum differs between devices
            ends = astype(weights * 2.0**62, _dtypes.int64).cumsum()
            return searchsorted(ends, self.integers(int(ends[-1]), size=shape), side="right")
        if math.prod(shape) > int((weights > 0).sum()):
            raise ValueError(
                f"fewer than {math.prod(shape)} probabilities are above 0; draw fewer, or with replacement"
            )
        # Each arrives after an exponential time, whose rate is its weight.
        arrivals = _core.log(-_core.log(self.random(weights.shape, weights.dtype))) - _core.log(weights)
        return argsort(arrivals)[: math.prod(shape)].reshape(shape, copy=True)

    def choice(
        self, a: int | Array, size: Integers | None = None, replace: bool = True, p: Array | None = None, axis: int = 0
    ) -> Array:
        """A sample along an axis of `a`, by the probabilities `p` or evenly. An integer stands for its `arange`."""
        (population, count), shape = self._population(a, axis), _shape_of(size)
        if count < (min(math.prod(shape), 1) if replace else math.prod(shape)):
            raise ValueError(
                f"{math.prod(shape)} cannot be drawn from {count}{'' if replace else ' without replacement'}"
            )
        if p is not None:
            indices = self._weighted(self._weights(p, count), shape, replace)
        elif replace:
            indices = self.integers(max(count, 1), size=shape)
        else:
            indices = self._order(count)[: math.prod(shape)].reshape(shape, copy=True)
        return indices if population is None else take(population, indices, axis=axis)


def _stretched(x: Array, factor: float | Array, offset: float | Array) -> Array:
    if isinstance(factor, Array) or factor != 1:
        x *= factor
    if isinstance(offset, Array) or offset != 0:
        x += offset
    return x


def default_rng(seed: int | Generator | None = None, *, device: DeviceLike | None = None) -> Generator:
    """A new Generator, with a seed from the system unless one is given. A Generator is given back as it is."""
    return seed if isinstance(seed, Generator) else Generator(seed, device=device)
