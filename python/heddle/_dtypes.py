"""The dtypes, and the rules between them."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeAlias

from . import _core
from ._core import Array, Device

Scalar: TypeAlias = int | float | complex


class DType:
    """The type of an array's elements, such as `heddle.float32`."""

    __module__ = "heddle"
    __slots__ = ("_number", "itemsize", "kind", "name")

    def __init__(self, number: int, name: str, kind: str, itemsize: int) -> None:
        self._number = number
        self.name = name
        self.kind = kind  # NumPy's letter
        self.itemsize = itemsize

    def __repr__(self) -> str:
        return f"heddle.{self.name}"

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        return self.name


# In the order of hd_dtype.
ALL = tuple(
    DType(number, f"{prefix}{bits or ''}", prefix[0], bits // 8 or 1)
    for number, (prefix, bits) in enumerate(
        [("bool", 0)]
        + [(prefix, bits) for prefix in ("int", "uint") for bits in (8, 16, 32, 64)]
        + [("float", 32), ("float", 64), ("complex", 64), ("complex", 128)]
    )
)
bool_, int8, int16, int32, int64, uint8, uint16, uint32, uint64, float32, float64, complex64, complex128 = ALL

DTypeLike: TypeAlias = DType | str | type
_BY_NAME = {dtype.name: dtype for dtype in ALL} | {"int": int64, "float": float64, "complex": complex128}
_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}


def as_dtype(given: DTypeLike) -> DType:
    """Also from a name, or from the type of Python's or NumPy's that has that name."""
    if isinstance(given, DType):
        return given
    name = given.__name__ if isinstance(given, type) else str(given)
    try:
        return _BY_NAME[name.strip().lower()]
    except KeyError:
        raise TypeError(f"{given!r} is not a dtype; use one of {', '.join(map(str, ALL))}") from None


def narrowed_for(device: Device, dtype: DType) -> DType:
    return dtype if device.has_double else {float64: float32, complex128: complex64}.get(dtype, dtype)


def scalar_dtype(value: object) -> DType:
    for kind, dtype in ((bool, bool_), (int, int64), (float, float64), (complex, complex128)):
        if isinstance(value, kind):
            return dtype
    if not hasattr(value, "dtype"):
        raise TypeError(f"expected a number, and not {value!r}")
    return as_dtype(value.dtype)


def _dtype_of(given: Any) -> DType:
    return as_dtype(given if isinstance(given, type) else getattr(given, "dtype", given))


def _promote(a: DType, b: DType) -> DType:
    return ALL[_core.promote(a._number, b._number)]


def result_type(*arrays_and_dtypes: Array | DTypeLike | Scalar) -> DType:
    """The dtype of a result of these. A Python scalar counts only by its kind."""
    scalars = [each for each in arrays_and_dtypes if isinstance(each, Scalar)]
    dtypes = [_dtype_of(each) for each in arrays_and_dtypes if not isinstance(each, Scalar)]
    if not dtypes:
        raise ValueError("result_type needs at least one array or dtype")
    # From the highest kind down, or int8 with uint16 would take float32 up to float64.
    result = bool_
    for dtype in sorted(dtypes, key=lambda dtype: dtype.kind not in "fc"):
        result = _promote(result, dtype)
    for own in map(scalar_dtype, scalars):
        if own.kind == "c" and result.kind == "f":
            result = _promote(result, complex64)
        elif result.kind == "b" or (own.kind in "fc" and result.kind in "iu"):
            result = own
    for each in arrays_and_dtypes:
        if isinstance(each, Array):
            result = narrowed_for(each.device, result)
    return result


def can_cast(from_: DTypeLike | Array, to: DTypeLike, /) -> bool:
    """Whether promoting the two gives `to`."""
    return _promote(_dtype_of(from_), as_dtype(to)) is as_dtype(to)


def isdtype(dtype: DType, kind: DType | str | tuple[DType | str, ...]) -> bool:
    """Whether the dtype is that one, or of a kind such as 'integral', or any of a tuple of those."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, each) for each in kind)
    if isinstance(kind, DType):
        return as_dtype(dtype) is kind
    name = " ".join(kind.lower().split())
    if name not in _KINDS:
        raise ValueError(f"{kind!r} is not a kind of dtype; use one of {', '.join(map(repr, _KINDS))}")
    return as_dtype(dtype).kind in _KINDS[name]


class FloatLimits(NamedTuple):
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


class IntegerLimits(NamedTuple):
    bits: int
    max: int
    min: int
    dtype: DType


def finfo(type: DTypeLike | Array, /) -> FloatLimits:
    """The limits of a floating dtype, or of a complex one's parts."""
    dtype = _dtype_of(type)
    if dtype.kind not in "fc":
        raise ValueError(f"finfo takes a floating or complex dtype, and not {dtype}; use iinfo")
    part, digits, exponent = (float32, 23, 127) if dtype in (float32, complex64) else (float64, 52, 1023)
    greatest = (2 - 2.0**-digits) * 2.0**exponent
    return FloatLimits(8 * part.itemsize, 2.0**-digits, greatest, -greatest, 2.0 ** (1 - exponent), part)


def iinfo(type: DTypeLike | Array, /) -> IntegerLimits:
    """The limits of an integer dtype."""
    dtype = _dtype_of(type)
    if dtype.kind not in "iu":
        raise ValueError(f"iinfo takes an integer dtype, and not {dtype}; use finfo")
    bits = 8 * dtype.itemsize
    least = -(1 << bits - 1) if dtype.kind == "i" else 0
    return IntegerLimits(bits, least + (1 << bits) - 1, least, dtype)
