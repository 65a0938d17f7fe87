"""Users' own kernels, from a shared library that heddle-cc built."""

from __future__ import annotations

import functools
import math
import operator
import os
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import _core, _dtypes
from ._arguments import Integers, integers
from ._core import Array, Device
from ._devices import DeviceLike, as_device
from ._dtypes import DType

# As the compiler spells each type behind its typedefs, and struct's code for it.
_C_TYPES = {
    _dtypes.bool_: (["_Bool", "bool"], "?"),
    _dtypes.int8: (["signed char", "char"], "b"),
    _dtypes.int16: (["short"], "h"),
    _dtypes.int32: (["int"], "i"),
    _dtypes.int64: (["long", "long long"], "q"),
    _dtypes.uint8: (["unsigned char"], "B"),
    _dtypes.uint16: (["unsigned short"], "H"),
    _dtypes.uint32: (["unsigned int"], "I"),
    _dtypes.uint64: (["unsigned long", "unsigned long long"], "Q"),
    _dtypes.float32: (["float"], "f"),
    _dtypes.float64: (["double"], "d"),
    _dtypes.complex64: (["complex"], "2f"),
    _dtypes.complex128: (["complex"], "2d"),
}
_REDUCTION_KINDS = 8


@functools.cache
def _known_layouts() -> dict[int, tuple[DType | None, bool]]:
    """By a parameter's fingerprint: its dtype, which `void *` lacks, and whether it is a pointer."""
    known: dict[int, tuple[DType | None, bool]] = {_core.fingerprint("*void/0"): (None, True)}
    for dtype, (names, _) in _C_TYPES.items():
        for name in names:
            known[_core.fingerprint(f"{name}/{dtype.itemsize}")] = (dtype, False)
            known[_core.fingerprint(f"*{name}/{dtype.itemsize}")] = (dtype, True)
    return known


def _is_contiguous(x: Array) -> bool:
    steps = (x.itemsize * math.prod(x.shape[d + 1 :]) for d in range(x.ndim))
    return not x.size or all(n == 1 or own == step for n, own, step in zip(x.shape, x.strides, steps, strict=True))


class _Parameter(NamedTuple):
    name: str
    type: str
    fingerprint: int
    offset: int
    size: int
    result_bytes: int
    pointer_count: int

    def layout(self) -> tuple[DType | None, bool]:
        # The compiler adds a reduction's size and kind to the fingerprint.
        for kind in range(_REDUCTION_KINDS if self.result_bytes else 1):
            if found := _known_layouts().get((self.fingerprint - (self.result_bytes << 8) - kind) % (1 << 64)):
                return found
        return None, bool(self.result_bytes) or self.type.removesuffix("const").endswith("*")

    def pack(self, value: Any) -> bytes:
        dtype, is_pointer = self.layout()
        if is_pointer:
            return struct.pack("P", self._address(value, dtype))
        if dtype is None:
            return self._pack_struct(value)
        if isinstance(value, Array) or not hasattr(value, "real"):
            raise TypeError(f"it takes a number, and not {type(value)}")
        if dtype.kind in "iu" and not _dtypes.iinfo(dtype).min <= operator.index(value) <= _dtypes.iinfo(dtype).max:
            raise OverflowError(f"{value} does not fit")
        if dtype.kind == "c":
            return struct.pack(_C_TYPES[dtype][1], complex(value).real, complex(value).imag)
        return struct.pack(_C_TYPES[dtype][1], float(value) if dtype.kind == "f" else value)

    def _address(self, value: object, dtype: DType | None) -> int:
        if value is None and not self.result_bytes:
            return 0
        if not isinstance(value, Array):
            raise TypeError(f"it takes a heddle.Array, and not {type(value)}")
        if dtype not in (None, value.dtype):
            raise TypeError(f"it takes an array of {dtype}, and not of {value.dtype}; convert it with astype")
        if not _is_contiguous(value):
            raise ValueError("it takes an array that is contiguous in C's order; pass a copy")
        if not value.writeable and not self.type.startswith("const "):
            raise ValueError("the kernel may write there, and the array is read-only; pass a copy, or make it const")
        if value.nbytes < self.result_bytes:
            raise ValueError(f"its result has {self.result_bytes} bytes, and the array only {value.nbytes}")
        return value._address

    def _pack_struct(self, value: Any) -> bytes:
        if self.pointer_count:
            raise TypeError("Python cannot pass a struct that holds pointers; make each a parameter")
        if isinstance(value, int) and self.type.startswith("enum "):
            return value.to_bytes(self.size, "little", signed=value < 0)
        if isinstance(value, Array) or not _core.has_buffer(value) or memoryview(value).nbytes != self.size:
            raise TypeError(f"it takes {self.size} bytes, such as a ctypes.Structure, and not {value!r}")
        return memoryview(value).tobytes()


def _three(name: str, given: Integers) -> tuple[int, ...]:
    sizes = integers(given)
    if not 1 <= len(sizes) <= 3 or min(sizes) < 0:
        raise ValueError(f"a {name} has from 1 to 3 sizes, none negative, and not {given}")
    return (*sizes, 1, 1)[:3]


class Kernel:
    """Call it with a range, whose first dimension varies fastest, and then the kernel's arguments."""

    def __init__(self, handle: object, name: str, argument_bytes: int, parameters: list[tuple[Any, ...]]) -> None:
        self._handle = handle
        self.name = name
        self._argument_bytes = argument_bytes
        self._parameters = [_Parameter(*parameter) for parameter in parameters]

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(f'{each.type} {each.name}'.replace('* ', '*') for each in self._parameters)})"

    def _device(self, arguments: tuple[object, ...], given: DeviceLike | None) -> Device:
        homes = {each.device for each in arguments if isinstance(each, Array)}
        device = as_device(given, next(iter(homes), None))
        if homes - {device}:
            raise ValueError(f"{self!r} has arguments on {' and '.join(map(repr, homes | {device}))}; move them to one")
        return device

    def __call__(
        self,
        size: Integers,
        /,
        *arguments: object,
        group: Integers | None = None,
        local_bytes: int = 0,
        device: DeviceLike | None = None,
    ) -> None:
        """Queues the kernel where its arrays are. `group` and `local_bytes` are hd_groups' and hd_with_local's."""
        if len(arguments) != len(self._parameters):
            raise TypeError(
                f"{self!r} takes {len(self._parameters)} arguments after the range, and not {len(arguments)}"
            )
        packed = bytearray(self._argument_bytes)
        for parameter, value in zip(self._parameters, arguments, strict=True):
            try:
                packed[parameter.offset : parameter.offset + parameter.size] = parameter.pack(value)
            except (TypeError, ValueError, OverflowError) as error:
                raise type(error)(f"argument '{parameter.name}' of {self!r}: {error}") from None
        groups = (0, 0, 0) if group is None else _three("group", group)
        _core.launch(
            self._handle, self._device(arguments, device), _three("range", size), groups, local_bytes, bytes(packed)
        )


class Kernels:
    """A library's kernels, as attributes. Iterating gives their names."""

    def __init__(self, path: str, kernels: list[Kernel]) -> None:
        self._path = path
        self._kernels = kernels

    def __getattr__(self, name: str) -> Kernel:
        found = [kernel for kernel in self._kernels if kernel.name == name]
        if len(found) > 1:
            raise AttributeError(f"{self._path} has {len(found)} static kernels named '{name}'; rename all but one")
        if not found:
            raise AttributeError(f"{self._path} has no kernel '{name}'; it has {', '.join(self)}")
        return found[0]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(kernel.name for kernel in self._kernels))


def load_kernels(path: str | os.PathLike[str], /) -> Kernels:
    """The kernels of a library from `heddle-cc -shared -fPIC`. It stays loaded, so a rebuilt one needs a new name."""
    whole = os.path.abspath(path)
    kernels = [Kernel(*described) for described in _core.kernels_in(os.fsencode(whole))]
    if not kernels:
        raise ValueError(
            f"{whole} has no kernels that this Heddle reads; mark them HD_KERNEL, and build with heddle-cc"
        )
    return Kernels(whole, kernels)
