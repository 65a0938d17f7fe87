"""The methods of Array that only call the package's functions. `_core.pyi` declares them."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from . import _core, _exchange, _linear_algebra, _manipulation, _pickling, _printing, _searching, _statistics
from ._arguments import Integers, integers
from ._core import Array, Device
from ._creation import astype
from ._devices import DeviceLike, as_device
from ._dtypes import DTypeLike

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")


def _namespace(self: Array, /, *, api_version: str | None = None) -> ModuleType:
    if api_version not in (None, *API_VERSIONS):
        raise ValueError(f"Heddle has the versions {', '.join(API_VERSIONS)} of the Array API, and not {api_version!r}")
    return sys.modules["heddle"]


def _to_device(self: Array, device: DeviceLike, /, *, stream: None = None) -> Array:
    """This array if it is on that device, or else a copy there."""
    if stream is not None:
        raise ValueError("a Device has its own stream; pass one from new_queue, and no stream")
    return _exchange.moved(self, as_device(device), None, None)


def _copy(self: Array, /) -> Array:
    """A copy, with the last dimension along memory."""
    return _exchange.moved(self, self.device, None, True)


def _as_one(numbers: tuple[Any, ...]) -> Any:
    return numbers[0] if len(numbers) == 1 else numbers


def _reshape(self: Array, /, *shape: Integers, copy: bool | None = None) -> Array:
    """`heddle.reshape`. The extents may also be given one by one."""
    return _manipulation.reshape(self, _as_one(shape), copy=copy)


def _transpose(self: Array, /, *axes: Integers) -> Array:
    """A view with the dimensions in that order, or reversed."""
    return _manipulation.permute_dims(self, integers(_as_one(axes)) if axes else range(self.ndim)[::-1])


def _squeeze(self: Array, /, axis: Integers | None = None) -> Array:
    """A view without those dimensions, or without all whose extent is 1."""
    return _manipulation.squeeze(
        self, [d for d, extent in enumerate(self.shape) if extent == 1] if axis is None else axis
    )


def _cumsum(self: Array, /, axis: int | None = None, dtype: DTypeLike | None = None) -> Array:
    """The running sum along an axis, or in flattened order."""
    return _statistics.cumulative_sum(self.ravel() if axis is None else self, axis=axis, dtype=dtype)


def _with_axis_first(function: Callable[..., Array], usual_axis: int | None = None) -> Callable[..., Array]:
    def method(self: Array, /, axis: Integers | None = usual_axis, **options: object) -> Array:
        if "ddof" in options:
            options["correction"] = options.pop("ddof")
        # NumPy's own functions call these methods, and pass None for what their caller left out.
        return function(self, axis=axis, **{name: value for name, value in options.items() if value is not None})

    method.__name__, method.__doc__ = function.__name__, function.__doc__
    return method


def _iterate(self: Array, /) -> Iterator[Array]:
    return (self[i] for i in range(len(self)))


def _multiply_in_place(self: Array, other: Array, /) -> Array:
    product = self @ other
    if product.shape != self.shape:
        raise ValueError(f"an array of shape {self.shape} cannot take a result of shape {product.shape} in place")
    if "buifc".index(product.dtype.kind) > "buifc".index(self.dtype.kind):
        raise TypeError(f"matmul gives {product.dtype} here, which an array of {self.dtype} cannot take in place")
    self[...] = product
    return self


def _to_numpy(self: Array, dtype: object = None, copy: bool | None = None) -> object:
    if self.space == "device" and self.device.backend != "cpu":
        raise TypeError(f"NumPy cannot reach device memory on {self.device.id}; copy it with to_device('cpu')")
    return sys.modules["numpy"].asarray(memoryview(self), dtype=dtype, copy=copy)


_REDUCTIONS = ("all", "any", "argmax", "argmin", "max", "mean", "min", "prod", "std", "sum", "var")
_MEMBERS: dict[str, object] = {
    "T": property(_transpose, doc="A view with the dimensions reversed."),
    "mT": property(_manipulation.matrix_transpose),
    "real": property(_core.real),
    "imag": property(_core.imag),
    "itemsize": property(lambda self: self.dtype.itemsize, doc="The bytes of one element."),
    "nbytes": property(lambda self: self.size * self.dtype.itemsize, doc="The bytes of all elements."),
    "__cuda_array_interface__": property(_exchange.cuda_interface),
    "__array_priority__": 100,  # so that NumPy's operators defer to ours
    "__array__": _to_numpy,
    "__array_namespace__": _namespace,
    "__contains__": lambda self, value: bool((self == value).any()),
    "__copy__": _copy,
    "__deepcopy__": lambda self, memo: _copy(self),
    "__dlpack__": _exchange.to_dlpack,
    "__dlpack_device__": _exchange.dlpack_device,
    "__format__": lambda self, spec: format(self.item() if spec and not self.ndim else str(self), spec),
    "__imatmul__": _multiply_in_place,
    "__iter__": _iterate,
    "__reduce__": _pickling.reduce_array,
    "__repr__": _printing.as_repr,
    "__str__": _printing.as_str,
    "argsort": _with_axis_first(_searching.argsort, -1),
    "astype": astype,
    "clip": _statistics.clip,
    "conj": lambda self: _core.conj(self),
    "copy": _copy,
    "cumsum": _cumsum,
    "dot": _linear_algebra.dot,
    "flatten": lambda self: _manipulation.reshape(self, -1, copy=True),
    "nonzero": _searching.nonzero,
    "ravel": lambda self: _manipulation.reshape(self, -1),
    "reshape": _reshape,
    "squeeze": _squeeze,
    "to_device": _to_device,
    "transpose": _transpose,
    **{name: _with_axis_first(getattr(_statistics, name)) for name in _REDUCTIONS},
}


def add_methods() -> None:
    for name, member in _MEMBERS.items():
        setattr(Array, name, member)
    setattr(Device, "__reduce__", lambda self: (Device, (self.id,)))  # noqa: B010
    setattr(Device, "__deepcopy__", lambda self, memo: self)  # noqa: B010
